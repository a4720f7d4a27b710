_target_: harness.metrics.targets.score
summary: Which genes lie downstream of a knocked-out gene?
accepts: [targets, network]
methods: [marginal_ko, limma]
headline: [recall, fdr, f1, auroc]
rank_by: f1
error_rate: fdr
example: [data=knockout]
read_truth: harness.files.targets.read_truth
read_result: harness.files.targets.read_targets
report: harness.report.targets.ranked_genes
metrics:
  recall: {label: Recall, help: downstream genes that are called}
  precision: {label: Precision, help: "called genes that are downstream; 0 if none is called"}
  f1: {label: F1, help: the harmonic mean of recall and precision}
  fpr: {label: False-positive rate, better: lower, help: other genes that are called}
  fdr: {label: False discovery rate, better: lower, help: "called genes that are not downstream; 0 if none is called"}
  complement_f1: {label: F1 (not downstream), help: F1 with the other genes as the positive class}
  auroc: {label: AUROC, help: area under the ROC curve of the genes' scores}
  aupr: {label: AUPR, help: average precision of the genes' scores}
  effect_error: {label: Effect error, better: lower, rate: false, help: the mean absolute error of the downstream genes' total effects}
  tested: {label: Genes tested, help: the share of genes that the method could test}
