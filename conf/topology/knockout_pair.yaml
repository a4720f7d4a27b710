_target_: harness.generators.topologies.knockout.pair
summary: "The knock-out paper's single pair: a knocked-out gene G, and X downstream or upstream of it"
citation: [monneret2017]
data: knockout
options:
  relation: {default: downstream, choices: [downstream, upstream], help: "where X lies; upstream is the paper's correlated model too"}
  variance: {default: low, choices: [low, high], help: "the SDs of G and of X given G: 0.09 and 0.15, or 0.3 and 0.5"}
  effect: {default: 0.5, min: -100, max: 100, help: the slope of X on G in the wild type}
