summary: "A first look: MRPC against PC and two trivial baselines, on four of the MRPC paper's graphs"
topology: [m3, star, layered, complex]
data.n: [50, 200, 500, 1000]
method: [mrpc, pc, correlation, random]
pc.variants_first: true
replicates: 200
