_target_: harness.methods.trivial.random
summary: "Trivial baseline: random edges and scores, which show what chance earns"
citation: [mendelbench]
task: network
colour: grey
needs: [phenotypes]
tolerates: [missing, constant, duplicate]
options:
  parents: {default: 1.5, min: 0, help: "edges a gene on average, up to half of all pairs"}
