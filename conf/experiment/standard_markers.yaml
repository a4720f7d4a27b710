summary: "Every baseline for the markers of an outcome, over 13 designs"
method: [tie, hiton, univariate]
replicates: 20
grids:
  - data: cohort
    data.snps: [500, 5000]
    data.n: [1000, 2000]
    data.effect: [0.6, 1]
  - data: cohort
    data.snps: 5000
    data.n: 2000
    data.case_share: 0.15
    data.decoys: 0.1
  - data: equivalent
    data.n: [750, 3000]
    data.noise: [12, 200]
