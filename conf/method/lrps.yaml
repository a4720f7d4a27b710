_target_: harness.methods.structure.lrps.lrps
summary: Removes hidden factors by a low-rank plus sparse split, and then searches as boss does (Frot et al. 2019)
citation: [frot2019, andrews2023]
task: network
slow: true
colour: wine
needs: [phenotypes]
uses: [genotypes, instruments, prior]
dense: true
tolerates: [constant, duplicate_genotypes]
options:
  tuning: {default: fixed, choices: [fixed, cv], help: "take the two penalties below, or cross-validate around them as the authors do, which takes 90 fits"}
  sparsity: {default: 0.01, above: 0, max: 10, help: "the penalty on direct links at 500 samples; it shrinks with the root of the sample size"}
  low_rank: {default: 0.1, above: 0, max: 100, help: "the penalty on hidden factors at 500 samples and 70 columns; it follows the root of columns over samples"}
  least_f: {default: 10.0, min: 0, help: "where cis variants are listed, only those whose F statistic exceeds this are used"}
  most_genes: {default: 1000, min: 1, help: refuse more genes than this}
  penalty: {default: 2.0, above: 0, max: 1000, help: "each edge costs this many times its usual BIC penalty; raise it for fewer edges"}
  restarts: {default: 20, min: 0, max: 100000, help: further searches from disturbed copies of the best order}
  most_parents: {default: 50, min: 1, max: 1000, help: "for one gene, and at most about a fifth of the samples"}
  impute: {default: false, preparation: true, help: "fill in missing values by chained equations, and keep their samples"}
