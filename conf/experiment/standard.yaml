summary: Every network baseline over a spread of designs, with standardised phenotypes
method: [mrorder, mrpc, pc, mmhc, qpso, neo, qdg, mrggi, findr, cit, sortnregress, correlation, random]
pc.variants_first: true
mmhc.variants_first: true
data.standardize: true
replicates: 100
grids:
  - topology: [m1, m2, m3, multiparent, star, layered]
    data.n: [100, 500]
  - topology: [random, scale_free]
    topology.genes: 15
    data.n: [100, 500]
    data.confounders: [0, 2]
  - topology: random
    topology.genes: 15
    data.n: 500
    data.outliers: 5
  - topology: dream
    topology.genes: 40
    data.n: 300
    replicates: 30
