_target_: harness.generators.topologies.fixed.listed
summary: "A collider: V1 → T1 ← T2"
citation: [badsha2019]
data: linear
args:
  variants: [V1]
  genes: [T1, T2]
  edges: [V1 -> T1, T2 -> T1]
