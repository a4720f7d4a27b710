_target_: harness.methods.sortnregress.sortnregress
summary: "Trivial baseline: take the order of the variances for the causal order, and regress"
citation: [reisach2021]
task: network
colour: sky
needs: [phenotypes]
uses: [genotypes]
dense: true
tolerates: [constant, duplicate_genotypes]
options:
  most_parents: {default: 20, min: 1, max: 1000, help: for one gene}
