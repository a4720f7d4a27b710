_target_: harness.methods.instrumental.mvmr.mvmr
summary: Multivariable Mendelian randomisation of each gene on all the others that have instruments
citation: [sanderson2019]
task: network
colour: magenta
pair_bytes: 80
needs: [phenotypes, genotypes, instruments]
uses: [prior]
tolerates: [constant, duplicate_genotypes]
example: [topology=random, topology.genes=8]
options:
  alpha: {default: 0.05, tune: [0.0001, 0.5], above: 0, max: 1, help: an edge's adjusted p-value is below this}
  correction: {default: fdr, choices: [fdr, bonferroni, holm, none], help: "over all the tested pairs; fdr is Benjamini and Hochberg's"}
  least_f: {default: 10.0, min: 0, help: a listed variant is an instrument if its F statistic on its gene exceeds this}
  select: {default: given, choices: [given, listed], help: "start from all the listed variants, or fine-map among them as mrggi does"}
