_target_: harness.methods.markers.univariate.univariate
summary: "Baseline: the top variants of an ordinary association scan"
citation: [mendelbench]
task: markers
colour: green
needs: [group]
needs_one_of: [genotypes, phenotypes]
uses: [covariates]
tolerates: [missing, constant, duplicate]
discrete_genotypes: true
options:
  top: {default: 10, min: 1, help: how many variants to select}
  test: {default: trend, choices: [trend, g2], help: "Cochran-Armitage's test of the allele count, or G² over the genotypes; without QC always G²"}
  qc: {default: true, help: "quality control of SNPs, by the options below; false for other discrete variables"}
  call_rate: {default: 0.95, min: 0, below: 1, help: keep a SNP that is called in more than this share of samples}
  maf: {default: 0.01, min: 0, below: 0.5, help: keep a SNP whose minor allele is more frequent than this}
  hwe: {default: 1.0e-5, min: 0, max: 1, help: keep a SNP whose exact Hardy-Weinberg p-value is at least this}
  hwe_samples: {default: controls, choices: [controls, all], help: the samples of that test}
  missing: {default: test, choices: [test, drop, keep], help: "of SNPs with missing calls, drop those where cases and controls differ in them (FDR 0.05); all, as the paper does; or none"}
