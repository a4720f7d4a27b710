_target_: harness.generators.files.files
check: harness.generators.files.check
summary: Your own data and a reference network, subsampled for error bars
citation: [mendelbench]
task: network
raw: true
options:
  phenotypes: {default: null, type: file, required: true, help: expression or other traits}
  truth: {default: null, type: file, required: true, help: the reference network}
  genotypes: {default: null, type: file, help: "variants: a table, PLINK files or VCF"}
  instruments: {default: null, type: file, help: "a table gene,variant"}
  positions: {default: null, type: file, many: true, help: "where genes and variants lie; several files as [a,b]"}
  covariates: {default: null, type: file, help: regressed out of each subsample}
  interactome: {default: null, type: file, help: pairs of genes whose products interact}
  candidate_regulators: {default: null, type: file, help: "prior knowledge for the methods: the only genes that may regulate others"}
  forbidden: {default: null, type: file, help: "prior knowledge: edges that cannot exist"}
  required: {default: null, type: file, help: "prior knowledge: edges that are known to exist"}
  samples: {default: null, type: file, help: a sample sheet}
  group: {default: null, type: str, help: "the column that tells cases from controls"}
  variants: {default: null, type: str, many: true, help: "the phenotype file's variants, as [A,B]"}
  only: {default: null, type: str, many: true, help: "use these columns, as [A,B,C]"}
  samples_in: {default: null, type: str, choices: [rows, columns], help: where a file leaves it in doubt}
  genes: {default: null, type: int, min: 2, help: "keep this many: regulators, up to half, and then the most variable"}
  partial: {default: auto, type: bool, words: [auto], help: "score only pairs that start at one of the reference's regulators"}
  effects: {default: direct, choices: [direct, total], help: "what the reference lists; the responses to knock-outs are total effects"}
  regulators: {default: all, choices: [all, instrumented], help: "which of the reference's regulators to score"}
  operons: {default: null, type: file, help: "a table operon,gene, whose genes count as neighbours"}
  name: {default: null, type: str, help: a label for this data set in reports}
  shuffle: {default: false, help: "shuffle the genotypes against the samples, as a negative control"}
  half: {default: null, type: int, min: 1, help: "use one half of the samples, in place of share: halves 1 and 2 make up one split, 3 and 4 the next"}
  share: {default: 0.8, above: 0, max: 1, help: the share of the samples in each replicate}
  n: {default: null, type: int, min: 5, help: "samples in each replicate, in place of share"}
  scale: {default: auto, choices: [auto, counts, linear, log], help: "what the phenotypes are; auto decides from the values"}
  inverse_normal: {default: false, preparation: true, help: turn phenotypes into normal quantiles}
  all_variants: {default: false, preparation: true, help: "keep every variant, and not only instruments or lead cis variants"}
  cis_window: {default: 1000000, preparation: true, min: 0, help: "bases around a gene in which to find its lead variant"}
  ancestry: {default: auto, type: int, words: [auto, none], min: 0, max: 100, preparation: true, help: "principal components of the genotypes to adjust for; auto takes the significant ones"}
