_target_: harness.generators.topologies.fixed.listed
summary: "A gene with a variant regulates four others"
citation: [badsha2019]
data: linear
args:
  variants: [V1]
  genes: [T1, T2, T3, T4, T5]
  edges: [V1 -> T1, T1 -> T2, T1 -> T3, T1 -> T4, T1 -> T5]
