_target_: harness.methods.constraint.pc.pc
summary: PC that directs a collider only if every separating set agrees
citation: [ramsey2006, colombo2014]
task: network
colour: sand
needs: [phenotypes]
uses: [genotypes]
dense: true
tolerates: [constant]
args: {conservative: true}
options:
  alpha: {default: 0.05, tune: [0.0001, 0.5], above: 0, below: 1, help: each test's level}
  variants_first: {default: false, help: forbid arcs into variants}
  subsets: {default: 1024, min: 6, max: 1000000000, help: "the most conditioning sets of one size for a pair; past it, only the closest neighbours are used"}
  beta: {default: 0.0, min: 0, max: 1, help: "robust correlation's tuning: 0 is Pearson's, and 0.005 withstands outliers"}
  impute: {default: false, preparation: true, help: "fill in missing values by chained equations, and keep their samples"}
