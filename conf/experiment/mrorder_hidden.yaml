summary: "mrorder where there are hidden factors, and where regulators act through their activity"
report: experiments.mrorder.report_hidden
metrics: harness.metrics.calls:call_counts
rank_by: aupr
method: mrorder
replicates: 20
seed: 3000
grids:
  - data: eqtl
    data.preset: [human, cross]
    method: [mrorder, mrggi, findr, correlation]
  - data: eqtl
    data.preset: compendium
    method: [mrorder, correlation]
  - data: eqtl
    data.preset: [human, cross, compendium]
    topology.parents: 0
  - topology: random
    data.confounders: 3
    data.n: [150, 500, 2000]
