format: 1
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
    --no-report --out format-1 --jobs 1
  finished: true
  seed: 3
  tasks: [network]
  methods:
    mrpc:
      name: mrpc
      source: mrpc
      options: {fdr: 0.05, control: lond}
      inputs: [genotypes, phenotypes]
      own: false
      added: false
    pc:
      name: pc
      source: pc
      options: {alpha: 0.05, variants_first: false}
      inputs: [genotypes, phenotypes]
      own: false
      added: false
    flaky:
      name: flaky
      source: ./flaky.py:flaky
      options: {}
      inputs: []
      own: true
      added: false
  versions: {python: 3.11.7, mendelbench: 0.1.0, numpy: 2.4.6, scipy: 1.17.1, numba: 0.68.1, pandas: 3.1.2,
    pyarrow: 26.0.1}
