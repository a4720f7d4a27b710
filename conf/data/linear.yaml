_target_: generators.linear.linear
check: generators.linear.check
summary: Linear effects and normal noise on Hardy-Weinberg genotypes, as in the MRPC paper
task: network
topology: m1
options:
  n: {default: 500, min: 5, max: 10000000, help: samples}
  signal: {default: 0.5, words: [mixed], min: -100, max: 100, help: "each edge's effect; mixed draws it from 0.2, 0.5 and 1"}
  maf: {default: 0.45, range: true, above: 0, below: 1, help: "the counted allele's frequency, or a range [low,high] to draw it from"}
  genotypes: {default: null, type: file, help: "draw the variants from this cohort, in place of maf"}
  confounders: {default: 0, min: 0, max: 1000, help: hidden factors}
  confounder_strength: {default: 0.3, min: 0, below: 1, help: the share of a reached gene's noise variance that the factors supply}
  confounder_reach: {default: 0.5, min: 0, max: 1, help: "the share of genes that each factor reaches, two at least"}
  outliers: {default: 0, min: 0, help: "samples whose phenotypes are replaced by U(80, 100)"}
  standardize: {default: false, help: scale each phenotype to mean 0 and variance 1}
