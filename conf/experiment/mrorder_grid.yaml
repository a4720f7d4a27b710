summary: "mrorder against MRPC on the MRPC paper's grid, with and without the list of cis variants"
report: experiments.mrorder.report_grid
topology: [m0, m1, m2, m3, m4, multiparent, star, layered, complex]
data.signal: [0.2, 0.5, 1]
data.n: [50, 200, 500, 1000]
method: [mrorder, mrpc]
mrorder.instruments: [true, false]
replicates: 150
seed: 1000
