summary: "A first look: five methods on four small graphs, and then on a realistic study"
topology: [m3, star, layered, complex]
data.n: [50, 200, 500, 1000]
method: [mrorder, mrpc, pc, correlation, random]
pc.variants_first: true
replicates: 50
grids:
  - {}
  - {topology: regulome, topology.genes: 60, data: eqtl, data.preset: cross, data.n: [200, 500], replicates: 3}
