_target_: harness.methods.trios.findr.findr
summary: Five likelihood-ratio tests of a gene, its best eQTL and each target (Wang & Michoel 2017)
citation: [wang2017]
task: network
effects: total
colour: olive
pair_bytes: 2
needs: [phenotypes, genotypes]
uses: [instruments]
tolerates: [constant, duplicate_genotypes]
discrete_genotypes: true
options:
  rule: {default: auto, choices: [auto, pvalues, posterior], help: "how edges are called; auto takes posteriors from 56 genes on"}
  alpha: {default: 0.05, tune: [0.0001, 0.5], above: 0, below: 1, help: "p-values: the family-wise error rate (Bonferroni)"}
  union: {default: false, help: "p-values: call mediation even where a model without the edge fits too"}
  threshold: {default: 0.8, min: 0, max: 1, help: "posteriors: the least score of an edge"}
  traditional: {default: false, help: "posteriors: score by P2·P3, and not (P2·P5 + P4)/2"}
  use_instruments: {default: true, help: "false tries the only variant as every gene's eQTL, as the MRPC paper does"}
  pairs: {default: null, type: str, many: true, help: "test only these, as [REGULATOR:TARGET,...]"}
  keep: {default: null, type: int, min: 1, help: "how many of the best pairs keep their scores beside the edges; by default all up to 7,000 genes, and a million past that"}
