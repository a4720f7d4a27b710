"""A whole network's score, against which the searches are checked."""

import numpy as np

from harness.stats.family_scores import family_score
from harness.stats.jit import kernel


@kernel
def network_score(score, dag):
    count = len(dag)
    parents, work = np.empty(count, np.int64), np.empty((count, count))
    total = 0.0
    for y in range(count):
        size = 0
        for x in range(count):
            parents[size] = x
            size += dag[x, y]
        total += family_score(score, y, parents, size, work)
    return total
