_target_: harness.generators.topologies.fixed.listed
summary: "A gene with a variant and two other parents"
citation: [badsha2019]
data: linear
args:
  variants: [V1]
  genes: [T1, T2, T3]
  edges: [V1 -> T1, T2 -> T1, T3 -> T1]
