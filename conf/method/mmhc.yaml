_target_: harness.methods.mmhc.mmhc
summary: Max-min hill climbing on Gaussian BIC, as in bnlearn (Tsamardinos et al. 2006)
citation: [tsamardinos2006]
task: network
colour: green
needs: [phenotypes]
uses: [genotypes, prior]
dense: true
tolerates: [constant]
options:
  alpha: {default: 0.05, tune: [0.0001, 0.5], above: 0, below: 1, help: each test's level}
  variants_first: {default: false, help: forbid arcs into variants}
  subsets: {default: 1024, min: 1, max: 1000000000, help: "the most conditioning sets tried for each new neighbour, smallest first"}
  restarts: {default: 0, min: 0, help: further climbs from disturbed copies of the best graph}
  beta: {default: 0.0, min: 0, max: 1, help: "robust correlation's tuning: 0 is Pearson's, and 0.005 withstands outliers"}
  impute: {default: false, preparation: true, help: "fill in missing values by chained equations, and keep their samples"}
