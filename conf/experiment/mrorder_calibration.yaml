summary: "How often mrorder's edges are right, against the probability that it gave them"
report: experiments.mrorder.report_calibration
topology: [random, scale_free]
data.n: [50, 100, 200, 500]
method: mrorder
replicates: 100
seed: 1000
