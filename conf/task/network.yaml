_target_: harness.metrics.counts.network.count
summary: Which gene regulates which?
read_truth: harness.files.networks.read_truth
read_result: harness.files.networks.read_network
accepts: [network]
methods: [mrpc, pc]
example: [topology=layered]
headline: [recall, precision, fpr, auroc]
for_estimates: [bias, rmse, coverage, type1, power]
for_paths: [ancestor_precision, ancestor_recall, tested]
rank_by: directed_f1
metrics: harness.metrics.network.METRICS
