_target_: harness.metrics.network.score
summary: Which gene regulates which?
read_truth: harness.files.networks.read_truth
read_result: harness.files.networks.read_network
accepts: [network]
methods: [mrpc, pc]
example: [topology=layered]
headline: [recall, precision, fpr, auroc]
for_paths: [ancestor_precision, ancestor_recall, tested]
rank_by: directed_f1
metrics:
  recall: {label: Recall, help: "true edges found, with half credit for a wrong or missing direction"}
  precision: {label: Precision, help: "inferred edges that are true, with the same half credit; 0 if none is inferred"}
  f1: {label: F1, help: the harmonic mean of recall and precision}
  directed_f1: {label: Directed F1, help: "as f1, but a reversed edge earns nothing"}
  ashd: {label: aSHD, better: lower, rate: false, help: "over all edges: 1 for each missing or extra one, 0.5 for a wrong direction"}
  recall_all: {label: Recall (all edges), help: recall with the variants' edges}
  precision_all: {label: Precision (all edges), help: precision with the variants' edges}
  strict_recall: {label: Strict recall, help: "over ordered pairs, where an undirected edge calls both: power"}
  strict_precision: {label: Strict precision, help: precision over ordered pairs}
  strict_f1: {label: Strict F1, help: F1 over ordered pairs}
  strict_fpr: {label: Strict false-positive rate, better: lower, help: false ordered pairs that are called}
  ancestor_precision: {label: Ancestor precision, help: called ordered pairs that a true directed path joins}
  ancestor_recall: {label: Ancestor recall, help: pairs joined by a true directed path that are called}
  fpr: {label: False-positive rate, better: lower, help: truly unjoined pairs that are joined}
  auroc: {label: AUROC, help: "area under the ROC curve of the scores, over ordered pairs"}
  aupr: {label: AUPR, help: "average precision of the scores, over ordered pairs"}
  skeleton_f1: {label: Skeleton F1, help: F1 ignoring direction}
  skeleton_aupr: {label: Skeleton AUPR, help: "average precision ignoring direction, from each pair's larger score"}
  concordance: {label: Concordance, help: "of the directed edges that the truth also directs, the share that agree"}
  concordance_edges: {label: Edges compared, rate: false, help: the denominator of concordance}
  empty: {label: Empty results, better: lower, help: 1 if no edge between phenotypes is inferred}
  tested: {label: Pairs tested, help: the share of ordered pairs that the method could test}
