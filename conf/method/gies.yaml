_target_: harness.methods.knockout.gies.gies
summary: "Greedy interventional equivalence search, as in pcalg: the knock-out's descendants in a whole graph"
citation: [hauser2012]
task: targets
colour: green
needs: [phenotypes, group, knockout]
tolerates: [constant]
options:
  penalty: {default: 1.0, tune: [0.25, 8], above: 0, help: a factor on BIC's cost of an edge; raise it when genes outnumber samples}
  functional: {default: false, help: "the gene is expressed but cannot work: take it as zero in the knock-outs"}
