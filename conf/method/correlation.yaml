_target_: harness.methods.trivial.correlation
summary: "Trivial baseline: an undirected edge for every significant correlation"
citation: [mendelbench]
task: network
colour: black
needs: [phenotypes]
dense: true
tolerates: [constant, duplicate]
options:
  alpha: {default: 0.05, tune: [0.0001, 0.5], above: 0, below: 1, help: the family-wise error rate (Bonferroni)}
  beta: {default: 0.0, min: 0, max: 1, help: "robust correlation's tuning: 0 is Pearson's, and 0.005 withstands outliers"}
  impute: {default: false, preparation: true, help: "fill in missing values by chained equations, and keep their samples"}
