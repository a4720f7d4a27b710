_target_: harness.methods.assembly.assembly
summary: One large network from the votes of Bayesian networks on pairs of gene modules and their eQTLs
citation: [peng2014]
task: network
colour: red
needs: [phenotypes]
needs_one_of: [interactome, modules]
uses: [genotypes, group, positions, instruments]
tolerates: [missing_genotypes, constant, duplicate]
report: harness.methods.assembly.figures.add_assembly
example: [topology=pathway, topology.genes=30, topology.modules=5, data.n=200, data.noise_genes=100, data.false_interactions=300]
options:
  rule: {default: majority, choices: [majority, ranking], help: "direct each link by its own votes, or by a random-field ranking of all genes"}
  support: {default: 0.9, tune: [0.3, 1], min: 0, max: 1, help: "the share of subnetworks that must join a pair; 0 keeps every pair with a vote, as the paper does"}
  eqtls: {default: true, help: put each module's eQTLs into its subnetworks}
  by_group: {default: false, help: "also assemble each group of samples alone, and list the differences"}
  top: {default: null, type: int, min: 1, help: "keep only this many modules, the most discriminative"}
  bonding: {default: 0.9, min: 0, max: 1, help: the percentile above which an interaction can grow a module}
  alpha: {default: 0.05, above: 0, below: 1, help: "the level of Hotelling's test, which a module must pass to grow"}
  size: {default: 10, min: 2, max: 50, help: the most genes in a module}
  window: {default: 1000000, min: 0, max: 1000000000, help: base pairs around a gene in which to look for eQTLs}
  block: {default: 500000, min: 0, max: 1000000000, help: "base pairs in a linkage block, which keeps one eQTL"}
  score: {default: deal, choices: [deal, bge], help: the Bayesian networks' score}
  restarts: {default: 10, min: 0, max: 1000, help: further hill climbs for each subnetwork}
  draws: {default: 100, min: 1, max: 10000, help: draws of the random field that the ranking averages}
