summary: "mrorder against MR-GGI on two confounded genes"
report: experiments.mrorder.report_pair
topology: pair
topology.rho: [-0.9, -0.5, -0.2, 0, 0.2, 0.5, 0.9]
data.n: 200
method: [mrorder, mrggi]
seed: 1000
grids:
  - {topology.effect: 0, replicates: 2000}
  - {topology.effect: [0.15, 0.3, 0.5, 0.7], replicates: 500}
