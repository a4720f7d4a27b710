format: 2
summary: ''
report: null
grids:
- replicates: [4]
  seed: [3]
  method: [mrpc, pc, './flaky.py:flaky']
  data.n: [50, 200]
record:
  name: sweep
  command: mendelbench run data.n=50,200 method=mrpc,pc,flaky.py:flaky replicates=4 seed=3 --no-tracking
    --no-report --out format-2 --jobs 1
  finished: true
  seed: 3
  tasks: [network]
  rank_by: null
  shown: []
  metrics: {}
  tuning: null
  methods:
    mrpc:
      name: mrpc
      source: mrpc
      options: {fdr: 0.05, control: lond, beta: 0.0, impute: false}
      inputs: [genotypes, phenotypes]
      effects: direct
      own: false
      added: false
    pc:
      name: pc
      source: pc
      options: {alpha: 0.05, variants_first: false, beta: 0.0, impute: false}
      inputs: [genotypes, phenotypes]
      effects: direct
      own: false
      added: false
    flaky:
      name: flaky
      source: ./flaky.py:flaky
      options: {effects: direct}
      inputs: []
      effects: direct
      own: true
      added: false
  versions: {python: 3.11.7, mendelbench: 0.1.0, numpy: 2.4.6, scipy: 1.17.1, numba: 0.68.1, pandas: 3.1.2,
    pyarrow: 26.0.1}
