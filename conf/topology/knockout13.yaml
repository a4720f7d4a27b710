_target_: harness.generators.topologies.knockout.hinted
summary: "The knock-out paper's 13 genes: four upstream of g6, three correlated and five downstream"
citation: [monneret2017]
data: knockout
args:
  genes: [g1, g2, g3, g4, g5, g6, g7, g8, g9, g10, g11, g12, g13]
  edges: [g1 -> g3 0.1, g2 -> g3 -1.55, g2 -> g4 0.4, g2 -> g7 -1.1, g3 -> g6 1.5, g5 -> g6 -0.9,
    g5 -> g8 -2.2, g6 -> g9 3, g6 -> g10 -1.3, g7 -> g10 -0.2, g9 -> g11 -0.005, g9 -> g12 1,
    g11 -> g12 0.1, g10 -> g13 1]
  hints:
    knockout: g6
    variances: {g1: 100, g8: 100, g13: 100}
