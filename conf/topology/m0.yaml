_target_: harness.generators.topologies.fixed.listed
summary: "One variant and its gene, beside an unrelated gene"
citation: [badsha2019]
data: linear
args:
  variants: [V1]
  genes: [T1, T2]
  edges: [V1 -> T1]
