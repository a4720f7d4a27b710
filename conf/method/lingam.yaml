_target_: harness.methods.structure.lingam.lingam
summary: DirectLiNGAM, which finds the causal order from noise that is not normal (Shimizu et al. 2011)
citation: [shimizu2011, hyvarinen2013]
task: network
slow: true
colour: pink
needs: [phenotypes]
uses: [prior]
dense: true
options:
  most_genes: {default: 500, min: 1, help: refuse more genes than this}
  impute: {default: false, preparation: true, help: "fill in missing values by chained equations, and keep their samples"}
