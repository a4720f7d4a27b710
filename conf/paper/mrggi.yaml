summary: "MR-GGI: Mendelian randomisation between every two genes"
citation: >-
  Oh, Jung and Joo (2024). MR-GGI: accurate inference of gene–gene interactions using Mendelian
  randomization. BMC Bioinformatics. doi:10.1186/s12859-024-05808-4.
caveat: >-
  The paper omits its sample size, so we take its R package's 200, and that package's generator and
  test. Figure 5 is on DREAM5-like simulations, and not on DREAM5's own data.
items:
  figure2: {_target_: harness.experiments.mrggi.two_genes.figure2, summary: "Figure 2: false positives by the number and strength of instruments"}
  table1: {_target_: harness.experiments.mrggi.two_genes.table1, summary: "Table 1: false positives under confounding"}
  figure3: {_target_: harness.experiments.mrggi.two_genes.figure3, summary: "Figure 3: power under confounding"}
  figure4: {_target_: harness.experiments.mrggi.two_genes.figure4, summary: "Figure 4: power by the number of instruments"}
  reverse: {_target_: harness.experiments.mrggi.two_genes.reverse, summary: "Beyond the paper: false reverse edges"}
  figure5: {_target_: harness.experiments.mrggi.networks.figure5, summary: "Figure 5: networks of 1,000 genes"}
