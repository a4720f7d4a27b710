_target_: harness.methods.structure.dagma.dagma
summary: Continuous optimisation of least squares, with a barrier against cycles (Bello et al. 2022)
citation: [bello2022]
task: network
slow: true
colour: olive
needs: [phenotypes]
uses: [genotypes, instruments, prior]
dense: true
tolerates: [constant, duplicate_genotypes]
options:
  l1: {default: 0.03, min: 0, max: 1, help: the penalty on the size of each standardised weight}
  threshold: {default: 0.3, above: 0, help: the least standardised weight of an edge}
  variants: {default: true, help: let the variants explain the genes too}
  least_f: {default: 10.0, min: 0, help: "where cis variants are listed, only those whose F statistic exceeds this are used"}
  most_genes: {default: 1000, min: 1, help: refuse more genes than this}
  impute: {default: false, preparation: true, help: "fill in missing values by chained equations, and keep their samples"}
