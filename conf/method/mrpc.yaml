_target_: harness.methods.constraint.mrpc.mrpc
summary: PC with online FDR control, oriented from the variants (Badsha & Fu 2019)
citation: [badsha2019]
task: network
colour: blue
needs: [phenotypes]
uses: [genotypes]
dense: true
tolerates: [constant]
options:
  fdr: {default: 0.05, tune: [0.001, 0.5], above: 0, below: 1, help: "the false discovery rate, or with control=none each test's level"}
  control: {default: lond, choices: [lond, addis, none], help: how each test's level is set}
  subsets: {default: 1024, min: 6, max: 1000000000, help: "the most conditioning sets of one size for a pair; past it, only the closest neighbours are used"}
  beta: {default: 0.0, min: 0, max: 1, help: "robust correlation's tuning: 0 is Pearson's, and 0.005 withstands outliers"}
  impute: {default: false, preparation: true, help: "fill in missing values by chained equations, and keep their samples"}
