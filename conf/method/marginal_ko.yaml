_target_: harness.methods.knockout.marginal.marginal_ko
summary: "Marginal causality: is each gene downstream of the knocked-out one, and how strongly?"
citation: [monneret2017]
task: targets
colour: blue
needs: [phenotypes, group, knockout]
tolerates: [missing, constant, duplicate]
report: harness.methods.knockout.figures.against_limma
options:
  fdr: {default: 0.05, tune: [0.001, 0.5], above: 0, below: 1, help: the false discovery rate of the call}
  cut: {default: null, type: float, help: "call by log10_bayes_factor below this instead, with no error control; the paper uses -0.5"}
  share_variance: {default: true, help: "moderate each gene's variance by the others' in the test of means, as limma does"}
  functional: {default: false, help: "the gene is expressed but cannot work: take it as zero in the knock-outs"}
