_target_: harness.generators.modules.modules
check: harness.generators.modules.check
summary: Two groups of samples, rewired arcs, SNPs in linkage blocks and a noisy interactome, for subnetwork assembly
citation: [peng2014]
task: network
topology: pathway
headline: [concordance, concordance_edges]
options:
  n: {default: 57, min: 9, max: 1000000, help: "samples, of which two thirds are cases"}
  given: {default: interactome, choices: [interactome, modules, eqtls], help: "what every method starts from: all genes and the interactome; the true modules and their genes; or those with only the eQTLs that assembly maps"}
  shift: {default: 1.0, min: -100, max: 100, help: "added in the cases to each module's first gene, in noise SDs"}
  rewired: {default: 0.1, min: 0, max: 1, help: the share of arcs between genes that vanish in the cases}
  snps: {default: 40, min: 1, max: 10000, help: "SNPs in the 2 Mb around each gene of the topology, in linkage blocks of 10"}
  coverage: {default: 0.9, min: 0, max: 1, help: the share of true arcs that the interactome lists}
  false_interactions: {default: 2000, min: 0, max: 5000000, help: random pairs that it lists too}
  noise_genes: {default: 850, min: 0, max: 50000, help: "independent genes, without SNPs, among which those pairs also fall"}
