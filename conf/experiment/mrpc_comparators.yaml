summary: "The MRPC paper's grid with all of its comparators, set as the paper set them"
data.signal: [0.2, 0.5, 1]
data.n: [50, 200, 500, 1000]
replicates: 1000
grids:
  - topology: [m0, m1, m2, m3, m4, multiparent, star, layered]
    method: [mrpc, mmhc, qpso, pc, pc_conservative, findr, cit]
    findr.use_instruments: false
    cit: {use_instruments: false, skip_above: 0}
  - topology: complex
    method: [mrpc, mmhc, qpso, pc, pc_conservative]
