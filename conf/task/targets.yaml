_target_: harness.metrics.counts.targets.count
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
metrics: harness.metrics.targets.METRICS
