_target_: harness.generators.knockout.knockout
check: harness.generators.knockout.check
summary: Wild-type samples, and samples in which one gene is knocked out, as in Monneret et al.
citation: [monneret2017]
task: targets
topology: knockout13
options:
  n: {default: 24, min: 3, max: 10000000, help: wild-type samples}
  n_knockout: {default: same, type: int, words: [same], min: 1, max: 10000000, help: knock-out samples}
  knockout: {default: auto, help: "the knocked-out gene; auto is the topology's own, or else the gene with the most children"}
  signal: {default: 0.5, min: -100, max: 100, help: the effect of each edge that has none of its own}
  noise: {default: 1.0, above: 0, max: 1000, help: a factor on every gene's noise SD}
  tails: {default: normal, type: float, words: [normal], above: 2, help: "the degrees of freedom of t-distributed noise, which keeps its variance"}
  mean: {default: 0.0, min: -1000, max: 1000, help: "the mean of the genes' intercepts, whose SD is 2"}
  leak: {default: 0.1, min: 0, max: 1000, help: the SD of the knocked-out gene around zero}
