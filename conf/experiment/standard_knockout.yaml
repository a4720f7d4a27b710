summary: "Every baseline for the targets of a knock-out, over 15 designs"
data: knockout
method: [marginal_ko, limma, gies, random]
replicates: 200
grids:
  - topology: knockout13
    data.n: [5, 10, 24]
    data.tails: [normal, 5]
  - topology: [random, scale_free]
    topology.genes: 20
    topology.instrumented: 0
    topology.null_variants: 0
    data.signal: 1
    data.n: [5, 10, 24]
  - topology: knockout_array
    topology.genes: 30
    topology.downstream: 0.3
    data.n: [5, 10, 24]
