summary: How each network method degrades as its assumptions break, one at a time
report: experiments.robustness.add_figures
topology: random
topology.genes: 10
method: [mrorder, mrpc, pc, mmhc, qpso, findr, cit, mrggi, neo, qdg, sortnregress, correlation, random]
pc.variants_first: true
mmhc.variants_first: true
mrpc.beta: [0, 0.005]
mmhc.beta: [0, 0.005]
replicates: 100
grids:
  - data.confounders: [0, 1, 2, 4]
  - data.outliers: [0, 1, 2, 5]
  - data.measurement_error: [0, 0.1, 0.3, 0.5]
  - data.heavy_tails: [0, 0.2, 0.33, 0.45]
  - data.skew: [0, 1, 2, 4]
  - data.nonlinearity: [0, 0.3, 0.6, 0.9]
  - data.pleiotropy: [0, 0.2, 0.5, 1]
  - data.linkage: [0, 0.5, 0.8, 0.95]
  - data.stratification: [0, 0.05, 0.15, 0.3]
  - data.missing: [0, 0.01, 0.03, 0.05]
