_target_: harness.methods.instrumental.twostage.twostage
summary: "2SPLS: ridge fits of the genes on the variants, then an adaptive lasso for each target (Chen et al. 2018)"
citation: [chen2018]
task: network
slow: true
colour: sand
pair_bytes: 72
needs: [phenotypes, genotypes, instruments]
uses: [prior]
tolerates: [constant, duplicate]
example: [topology=random, topology.genes=8]
options:
  tuning: {default: cv, choices: [cv, bic], help: "how each lasso's penalty is chosen; bic is faster and calls fewer edges"}
  folds: {default: 10, min: 2, max: 100, help: for cross-validation}
  ridge: {default: auto, choices: [auto, package, wide], help: "the first stage's penalties; auto takes the wide range once the instruments outnumber a quarter of the samples"}
  least_f: {default: 10.0, min: 0, help: a listed variant is an instrument if its F statistic on its gene exceeds this}
  select: {default: given, choices: [given, listed], help: "start from all the listed variants, or fine-map among them as mrggi does"}
