_target_: harness.methods.orientation.qpso.qpso
summary: QPSO-like orientation of MRPC's skeleton by local likelihoods (after Wang & van Eeuwijk 2014)
citation: [wang2014]
task: network
colour: pink
needs: [phenotypes]
uses: [genotypes]
dense: true
tolerates: [constant]
options:
  fdr: {default: 0.05, tune: [0.001, 0.5], above: 0, below: 1, help: the skeleton's false discovery rate}
  restarts: {default: 10, min: 1, help: "searches, of which the one with the least BIC is kept"}
  beta: {default: 0.0, min: 0, max: 1, help: "robust correlation's tuning: 0 is Pearson's, and 0.005 withstands outliers"}
  impute: {default: false, preparation: true, help: "fill in missing values by chained equations, and keep their samples"}
