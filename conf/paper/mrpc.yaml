summary: "MRPC: causal networks by Mendelian randomisation"
citation: >-
  Badsha and Fu (2019). Learning causal biological networks with the principle of Mendelian
  randomization. Frontiers in Genetics 10: 460.
caveat: >-
  QPSO's code is unpublished, so QPSO-like is our reconstruction. Columns that start with "R" are
  not the paper's figures but a rerun of MRPC 3.2.0, pcalg 2.7-12 and bnlearn 4.8.3, on 200 data
  sets a cell.
items:
  figure4: {_target_: harness.experiments.mrpc.accuracy.figure4, summary: "Figure 4: recall and precision"}
  table_s2: {_target_: harness.experiments.mrpc.accuracy.table_s2, summary: "Table S2: recall in each cell"}
  table_s3: {_target_: harness.experiments.mrpc.accuracy.table_s3, summary: "Table S3: precision in each cell"}
  table_s4: {_target_: harness.experiments.mrpc.costs.table_s4, summary: "Table S4: type I error"}
  table_s5: {_target_: harness.experiments.mrpc.costs.table_s5, summary: "Table S5: run times"}
  mixed_signal: {_target_: harness.experiments.mrpc.variations.mixed_signal, summary: "Figure S3: mixed signal"}
  outliers: {_target_: harness.experiments.mrpc.variations.outliers, summary: "Figure S8: outliers"}
  known_skeleton: {_target_: harness.experiments.mrpc.variations.known_skeleton, summary: "Figures S9 and S10: a known skeleton"}
  column_order: {_target_: harness.experiments.mrpc.order.column_order, summary: "Figure S7: variation, and the order of the columns"}
  cohorts: {_target_: harness.experiments.mrpc.cohorts.cohorts, summary: "Figure 5 and Tables S6 to S11: GEUVADIS and GTEx"}
