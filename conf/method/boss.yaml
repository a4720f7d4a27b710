_target_: harness.methods.structure.boss.boss
summary: Best order score search on Gaussian BIC, with the variants first (Andrews et al. 2023)
citation: [andrews2023, wienobst2026]
task: network
slow: true
colour: teal
needs: [phenotypes]
uses: [genotypes, prior]
dense: true
tolerates: [constant, duplicate_genotypes]
options:
  penalty: {default: 2.0, above: 0, max: 1000, help: "each edge costs this many times its usual BIC penalty; raise it for fewer edges"}
  restarts: {default: 20, min: 0, max: 100000, help: further searches from disturbed copies of the best order}
  most_parents: {default: 50, min: 1, max: 1000, help: "for one gene, and at most about a fifth of the samples"}
  impute: {default: false, preparation: true, help: "fill in missing values by chained equations, and keep their samples"}
