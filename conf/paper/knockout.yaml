summary: "Marginal causality: the genes downstream of one knock-out"
citation: >-
  Monneret, Jaffrézic, Rau, Zerjal and Nuel (2017). Identification of marginal causal relationships
  in gene networks from observational and interventional expression data. PLoS ONE 12(3): e0171142.
caveat: >-
  The paper's intercepts, noise variances and single-pair effect are unpublished, so its numbers
  cannot be matched exactly. We draw the graph's anew for each of 1,000 runs; the paper made 100.
items:
  figure3: {_target_: harness.experiments.knockout.figure3, summary: "Figure 3: single pairs"}
  figure5: {_target_: harness.experiments.knockout.figure5, summary: "Figure 5: each gene of the graph"}
  table1: {_target_: harness.experiments.knockout.table1, summary: "Table 1: total effects"}
  figure6: {_target_: harness.experiments.knockout.figure6, summary: "Figure 6: ranking against limma"}
  figure7: {_target_: harness.experiments.knockout.figure7, summary: "Figure 7: calls against GIES"}
