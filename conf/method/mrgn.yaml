_target_: harness.methods.instrumental.mrgn.mrgn
summary: Five t-tests classify each trio of a variant, its cis gene and another gene, as in the MRGN package
citation: [kvamme_mrgn]
task: network
colour: wine
effects: total
pair_bytes: 120
needs: [phenotypes, genotypes, instruments]
tolerates: [constant, duplicate]
example: [topology=random, topology.genes=8]
options:
  alpha: {default: 0.01, above: 0, below: 1, help: "each test's level, with no correction"}
  least_f: {default: 10.0, min: 0, help: a listed variant is an instrument if its F statistic on its gene exceeds this}
  select: {default: given, choices: [given, listed], help: "start from all the listed variants, or fine-map among them as mrggi does"}
