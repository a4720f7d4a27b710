summary: "TIE*: every Markov boundary of a disease, on a simulated cohort"
citation: >-
  Alekseyenko et al. (2011). Causal graph-based analysis of genome-wide association data in
  rheumatoid arthritis.
caveat: >-
  Every number here is from simulated data. The paper's cohorts, NARAC and EIRA, are closed, and
  ours were designed to its sizes, its accuracy and its pattern of missing calls. Agreement shows
  that the analysis works as described; it confirms nothing about rheumatoid arthritis.
items:
  analysis: {_target_: harness.experiments.tie.analysis, summary: "The paper's analysis, on a simulated cohort of its size"}
  scaling: {_target_: harness.experiments.tie.scaling, summary: "Beyond the paper: sample size and SNP count"}
