_target_: harness.generators.topologies.random.random_graph
check: harness.generators.topologies.random.check
summary: A new acyclic network with hub regulators for each replicate
data: linear
args: {hubs: true}
options:
  genes: {default: 30, min: 2, max: 20000, help: the number of genes}
  parents: {default: 1.5, min: 0, help: "parents a gene, on average"}
  instrumented: {default: 0.7, min: 0, max: 1, help: the share of genes with 1 to 3 acting cis variants}
  null_variants: {default: 1, min: 0, max: 100, help: "cis variants without effect, for every gene"}
