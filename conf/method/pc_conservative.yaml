_target_: methods.constraint.pc.pc
summary: PC that directs a collider only if every separating set agrees
task: network
colour: sand
needs: [phenotypes]
uses: [genotypes]
dense: true
tolerates: [constant]
args: {conservative: true}
options:
  alpha: {default: 0.05, above: 0, below: 1, help: each test's level}
  variants_first: {default: false, help: forbid arcs into variants}
