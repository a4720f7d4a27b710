summary: "mrorder against MR-GGI and findr on DREAM5-like networks of 1,000 genes"
report: experiments.mrorder.report_dream
topology: dream
topology.density: [1, 3, 5]
data.n: [300, 999]
method: [mrorder, mrggi, findr]
replicates: 2
seed: 1000
