summary: "Does the default call of marginal_ko hold its false discovery rate, with heavy tails too?"
data: knockout
method: marginal_ko
data.n: [5, 10, 24]
data.tails: [normal, 5, 3]
grids:
  - {topology: knockout13, replicates: 4000}
  - {topology: knockout_array, data.mean: 3, replicates: 1000}
  - {topology: knockout_array, topology.downstream: 0, replicates: 2000}
