_target_: harness.methods.orientation.neo.neo
summary: Network edge orienting, by structural equation models of each pair (Aten et al. 2008)
citation: [aten2008]
task: network
colour: sky
needs: [phenotypes, genotypes]
uses: [instruments, interactome]
dense: true
tolerates: [constant, duplicate_genotypes]
options:
  pairs: {default: correlated, choices: [correlated, pc, interactome], help: which pairs are scored}
  correlation: {default: 0.2, min: 0, max: 1, help: the least absolute correlation of a correlated pair}
  oca: {default: 0.3, tune: [0.03, 3], help: the LEO.NB.OCA score that calls a direction}
  cpa: {default: 0.8, help: the LEO.NB.CPA score that calls a direction}
  fit: {default: 0.05, min: 0, below: 1, help: the p-value that the causal model must exceed}
  undecided: {default: drop, choices: [drop, undirected, force], help: what becomes of a pair that reaches neither score}
  model_df: {default: false, help: "test each CPA model on its own degrees of freedom, not on 1 as the authors' script does"}
  beta: {default: 0.0, min: 0, max: 1, help: "robust correlation's tuning: 0 is Pearson's, and 0.005 withstands outliers"}
  impute: {default: false, preparation: true, help: "fill in missing values by chained equations, and keep their samples"}
