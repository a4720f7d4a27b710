summary: "The MRPC paper's grid: 108 cells of 1,000 data sets"
topology: [m0, m1, m2, m3, m4, multiparent, star, layered, complex]
data.signal: [0.2, 0.5, 1]
data.n: [50, 200, 500, 1000]
method: [mrpc, pc, pc_conservative]
replicates: 1000
