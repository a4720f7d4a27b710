_target_: harness.methods.orientation.qdg.qdg
summary: PC's skeleton, directed by LOD scores from each trait's QTLs (Chaibub Neto et al. 2008)
citation: [chaibubneto2008]
task: network
colour: olive
needs: [phenotypes]
uses: [genotypes, instruments]
tolerates: [constant, duplicate_genotypes]
options:
  alpha: {default: 0.005, tune: [0.0001, 0.5], above: 0, below: 1, help: the level of the skeleton's tests}
  runs: {default: 10, min: 1, help: orders in which the edges are swept}
  coding: {default: factor, choices: [factor, additive], help: how a genotype enters a regression}
  most_markers: {default: 5, min: 1, max: 1000, help: "a trait with more instruments has its QTLs mapped among them"}
  lod: {default: 3.0, min: 0, help: the LOD score that a mapped QTL must add}
