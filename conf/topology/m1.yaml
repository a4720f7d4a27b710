_target_: harness.generators.topologies.fixed.listed
summary: "Mediation: V1 → T1 → T2"
citation: [badsha2019]
data: linear
args:
  variants: [V1]
  genes: [T1, T2]
  edges: [V1 -> T1, T1 -> T2]
