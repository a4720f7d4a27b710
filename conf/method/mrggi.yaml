_target_: harness.methods.mrggi.mrggi
check: harness.methods.mrggi.check
summary: Mendelian randomisation between every two genes, robust to confounding (Oh, Jung & Joo 2024)
citation: [oh2024]
task: network
colour: indigo
effects: total
pair_bytes: 2
needs: [phenotypes, genotypes]
uses: [instruments, positions]
tolerates: [constant, duplicate, missing_genotypes]
options:
  test: {default: clr, choices: [clr, joint, paper, package], help: "the conditional likelihood ratio, which holds its level; or a Wald test, from the joint regression, as in the paper, or as in its R package"}
  alpha: {default: 0.05, tune: [0.0001, 0.5], above: 0, max: 1, help: an edge's adjusted p-value is below this}
  correction: {default: bonferroni, choices: [bonferroni, holm, fdr, none, package], help: "over all directed tests; package is Holm's within each exposure's earlier and later columns"}
  correlation: {default: 0.0, min: 0, below: 1, help: test only the pairs whose absolute correlation exceeds this}
  cis_effect: {default: 0.0, min: 0, below: 1, help: drop an instrument whose absolute correlation with its gene is below this}
  shared: {default: drop, choices: [drop, keep], help: whether to test a pair of genes that share an instrument}
  linked: {default: auto, choices: [auto, group, keep], help: "give linked sources that explain one signal a single edge, or keep every edge; auto keeps them only with the paper's or the package's test, or shared=keep"}
  select: {default: auto, choices: [auto, given, listed, cis, anywhere, unchecked], help: "take the given instruments; or fine-map among those listed, in cis windows, anywhere with checks, or anywhere without"}
  window: {default: 1000000, min: 0, max: 1000000000, help: base pairs on either side of a gene that count as cis}
  fallback: {default: false, help: "give a gene without a credible set its best variant, as the R package does"}
  standardize: {default: false, help: report effects in standard deviations}
  decimals: {default: null, type: int, min: 0, max: 15, help: "round the results before calling edges; the R package keeps 3"}
  keep: {default: null, type: int, min: 1, help: "how many of the best pairs keep their scores beside the edges; by default all up to 7,000 genes, and a million past that"}
