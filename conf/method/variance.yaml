_target_: harness.methods.trivial.variance
summary: "Trivial baseline: ranks each pair by its target's variance, whatever the regulator"
citation: [mendelbench]
task: network
colour: sand
needs: [phenotypes]
tolerates: [missing, constant, duplicate]
