_target_: harness.generators.topologies.pair.pair
check: harness.generators.topologies.pair.check
summary: "Two confounded genes, each with its own instruments, as in the MR-GGI paper: T1 → T2"
citation: [oh2024]
data: linear
options:
  effect: {default: 0.3, min: -100, max: 100, help: of T1 on T2; 0 is no edge}
  rho: {default: 0.0, min: -1, max: 1, help: the correlation of the two genes' hidden inputs}
  cis: {default: [0.55, 0.4, 0.25], many: true, min: -100, max: 100, help: the effects of each gene's variants}
  instruments: {default: null, type: int, min: 1, help: "show methods only this many of each gene's variants, the strongest"}
  confounder: {default: package, choices: [package, paper], help: "package adds the hidden inputs last, and only if rho is not 0; in the paper T1 passes its own on to T2"}
  standardize: {default: true, help: "cis effects are per standard deviation, as in the R package, and not per allele, as in the paper"}
  maf: {default: 0.3, above: 0, below: 1, help: the counted allele's frequency}
