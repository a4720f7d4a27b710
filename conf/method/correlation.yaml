_target_: methods.trivial.correlation
summary: "Trivial baseline: an undirected edge for every significant correlation"
task: network
colour: black
needs: [phenotypes]
dense: true
tolerates: [constant, duplicate]
options:
  alpha: {default: 0.05, above: 0, below: 1, help: the family-wise error rate (Bonferroni)}
