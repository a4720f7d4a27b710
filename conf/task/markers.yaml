_target_: harness.metrics.counts.markers.count
summary: Which variants predict the outcome?
accepts: [markers]
methods: [tie, hiton, univariate]
headline: [recall, precision, boundary_recall, test_auc]
rank_by: f1
example: [data=cohort, data.snps=300, data.n=1000]
read_truth: harness.files.markers.read_truth
read_result: harness.files.markers.read_markers
report: harness.report.markers.report_markers
metrics: harness.metrics.markers.METRICS
