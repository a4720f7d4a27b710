_target_: harness.methods.coexpression.clr
summary: Scores each correlation against the others of its two genes (Faith et al. 2007)
citation: [faith2007]
task: network
colour: sand
needs: [phenotypes]
dense: true
tolerates: [constant, duplicate]
options:
  beta: {default: 0.0, min: 0, max: 1, help: "robust correlation's tuning: 0 is Pearson's, and 0.005 withstands outliers"}
  impute: {default: false, preparation: true, help: "fill in missing values by chained equations, and keep their samples"}
