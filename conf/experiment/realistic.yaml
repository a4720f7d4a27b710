summary: Network methods on simulated studies that resemble real ones, with and without edges
report: experiments.realistic.add_figures
rank_by: aupr
metrics: harness.metrics.calls:call_counts
topology: regulome
data: eqtl
# boss, lrps, twostage, lingam, genie3 and dagma would take many minutes: give them with --add.
method: [mrorder, mrpc, pc, mmhc, qpso, neo, qdg, mrggi, findr, cit, mr, mvmr, mrgn, clr, pcor, sortnregress, correlation, variance, random]
pc.variants_first: true
mmhc.variants_first: true
replicates: 10
grids:
  - data.preset: [human, cross]
  - data.preset: [human, cross]
    topology.parents: 0
    replicates: 3
  - data.preset: compendium
    method: &without_genotypes [mrorder, mrpc, pc, mmhc, qpso, qdg, clr, pcor, sortnregress, correlation, variance, random]
  - data.preset: compendium
    method: *without_genotypes
    topology.parents: 0
    replicates: 3
