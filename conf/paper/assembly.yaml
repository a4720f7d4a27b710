summary: "Subnetwork assembly: a large causal network from many small ones"
citation: >-
  Causal inference of gene regulation with subnetwork assembly from genetical genomics data.
  Nucleic Acids Research.
caveat: >-
  All data here are simulated, at the size of the paper's 57 tumours and 147 genes and at larger
  sample sizes; the paper scored real data against KEGG. The ranking formula is reconstructed from
  the paper's prose. Agreement and disagreement are therefore only illustrative.
items:
  table3: {_target_: harness.experiments.assembly.table3, summary: "Table 3, on simulated data"}
  eqtls: {_target_: harness.experiments.assembly.eqtls, summary: "With and without eQTLs"}
  pipeline: {_target_: harness.experiments.assembly.pipeline, summary: "From the interactome, with modules that it finds"}
  groups: {_target_: harness.experiments.assembly.groups, summary: "Each group of samples alone"}
