_target_: harness.generators.cohort.cohort
check: harness.generators.cohort.check
summary: A case-control study of linked SNPs, with four causes, a perfect proxy and batch missingness
citation: [alekseyenko2011]
task: markers
options:
  n: {default: 2044, min: 10, max: 1000000, help: samples}
  case_share: {default: 0.4222, above: 0, below: 1, help: the share of them that are cases}
  snps: {default: 490000, min: 41, max: 20000000, help: "SNPs, of which the first 41 are the causal locus"}
  effect: {default: 1.0, min: 0, max: 5, help: "a factor on the causes' log odds ratios of 1.1, 0.8, 0.65 and 0.55"}
  missingness: {default: true, help: "69% of SNPs lose some calls, and 3.5% lose more in a batch that holds most cases"}
  decoys: {default: 0.0, min: 0, max: 1, help: "the share of SNPs that QC should remove: poorly called, rare or out of equilibrium"}
  held_out: {default: 678, min: 0, max: 1000000, help: "further samples, which only test_auc sees"}
