"""causal-learn's PC as a plug-in."""

import numpy as np
from causallearn.search.ConstraintBased.PC import pc


def learn_pc(data, alpha=0.05):
    samples = np.hstack([data.genotypes, data.phenotypes])
    ends = pc(samples, alpha, show_progress=False).G.graph
    return ends == -1  # a tail at the row's end: it causes the column, or the edge is undirected
