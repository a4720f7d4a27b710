_target_: harness.methods.coexpression.pcor
summary: Scores pairs by their shrunken partial correlation, as in GeneNet (Schäfer & Strimmer 2005)
citation: [schafer2005]
task: network
colour: pink
needs: [phenotypes]
dense: true
tolerates: [constant, duplicate]
options:
  shrinkage: {default: null, type: float, above: 0, max: 1, help: "the share by which correlations are shrunk; estimated from the data unless you set it"}
  impute: {default: false, preparation: true, help: "fill in missing values by chained equations, and keep their samples"}
