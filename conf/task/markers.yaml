_target_: harness.metrics.markers.score
summary: Which variants predict the outcome?
accepts: [markers]
methods: [tie, hiton, univariate]
headline: [recall, precision, boundary_recall, test_auc]
rank_by: f1
example: [data=cohort, data.snps=300, data.n=1000]
read_truth: harness.files.markers.read_truth
read_result: harness.files.markers.read_markers
study: harness.analysis.markers.study
report: harness.report.markers.report_markers
metrics:
  recall: {label: Recall, help: "causes that are in some set, themselves or by a perfect proxy"}
  precision: {label: Precision, help: "selected variants that are causes, with a cause and its proxies counted once; 0 if none is selected"}
  f1: {label: F1, help: the harmonic mean of recall and precision}
  fpr: {label: False-positive rate, better: lower, help: other variants that are selected}
  auroc: {label: AUROC, help: "area under the ROC curve of the variants' scores"}
  aupr: {label: AUPR, help: "average precision of the variants' scores"}
  boundary_recall: {label: Boundary recall, help: true boundaries that are returned exactly}
  boundary_precision: {label: Boundary precision, help: returned sets that are exactly a true boundary}
  test_auc: {label: Test AUC, help: "on held-out samples, of the method's predictor or else of kernel ridge on its first set"}
  boundaries: {label: Sets, rate: false, help: how many sets are returned}
  size: {label: Size, better: lower, rate: false, help: variants in the first set}
  false_variants: {label: False variants, better: lower, rate: false, help: "selected variants that are neither causes nor their perfect proxies"}
