_target_: harness.generators.topologies.fixed.listed
summary: "Fourteen linked variants and eight genes"
citation: [badsha2019]
data: linear
args:
  variants: [V9, V10, V11, V12, V13, V14, V4, V15, V5, V3, V2, V16, V17, V1]
  genes: [T1, T2, T3, T4, T5, T6, T7, T8]
  edges: [V9 -> V10, V10 -> V3, V11 -> V12, V12 -> V13, V13 -> V4, V14 -> V4, V15 -> V5, V5 -> V3,
    V16 -> V17, V16 -> V1, V17 -- V1,
    V1 -> T1, V2 -> T2, V3 -> T3, V4 -> T4, V5 -> T5,
    T1 -> T2, T1 -> T3, T6 -> T3, T6 -> T4, T7 -> T4, T7 -> T8, T8 -> T5]
