summary: Estimators for Mendelian randomisation, as one feature of the design changes at a time
report: experiments.standard_mr.add_figures
data: instrumental
method: [mr@tsls, mr@ivw, mr@egger, mr@median, mrggi]
# Every estimator gets all the instruments, since choosing them by F would bias it.
tsls: {least_f: 0}
ivw: {estimator: ivw, least_f: 0}
egger: {estimator: egger, least_f: 0}
median: {estimator: median, least_f: 0, draws: 1000}
metrics: [type1, power, bias, rmse, coverage]
rank_by: power
replicates: 300
data.effect: [0, 0.15]
grids:
  - data.effect: [0, 0.05, 0.1, 0.15, 0.2, 0.3]
  - data.f: [3, 10, 100]
  - data.instruments: [3, 30]
  - data.confounding: [0, 0.6, 0.9]
  - data.pleiotropy: [balanced, directional, correlated]
    data.invalid: [0.2, 0.4]
  - data.n: [250, 4000, 16000]
    data.effect: 0.15
    replicates: 100
