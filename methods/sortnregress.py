"""Sort the genes by variance, and regress each on those before it (Reisach et al. 2021).

It knows nothing of causes, so it does well only where a simulation's variances give them away.
"""

import numpy as np

from harness.association.correlation import correlation_of
from harness.model import Dataset, Network
from harness.stats.jit import integer, kernel
from harness.stats.least_squares import forward_select, residual


def sortnregress(data: Dataset, *, most_parents: int) -> Network:
    variants, n = len(data.variant_names), data.effective_n
    order = np.argsort(data.phenotypes.var(axis=0), kind="stable") + variants
    order = np.concatenate([np.arange(variants), order])
    calls, scores = _regress(correlation_of(data), order, variants, n, min(most_parents, n // 2))
    return Network(data.names, calls, scores, variants)


@kernel
def _regress(
    correlation: np.ndarray, order: np.ndarray, variants: int, n: int, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """Stepwise selection on BIC. A score is a squared partial correlation, plus 1 for a parent."""
    count = len(order)
    calls, scores = np.zeros((count, count), np.bool_), np.zeros((count, count))
    least = 1 - n ** (-1 / n)  # the share of the residual that pays for one more slope
    parents, work = np.empty(most + 1, np.int64), np.empty((most + 2, most + 2))
    ratios = np.full(most, 1 / (1 - least))
    for place in range(variants, count):
        y = order[place]
        added, shares = forward_select(correlation, y, order[:place], integer(0), ratios)
        size = len(added)
        for i in range(place):
            scores[order[i], y] = shares[i]
        for i in range(size):
            parents[i], calls[added[i], y] = added[i], True
        while size:
            rss, worst, bottom = residual(correlation, y, parents, size, work), -1, least
            for i in range(size):
                x, parents[i] = parents[i], parents[size - 1]
                share = 1 - rss / residual(correlation, y, parents, size - 1, work)
                parents[i], scores[x, y] = x, 1 + share
                if share < bottom:
                    worst, bottom = i, share
            if worst < 0:
                break
            size -= 1
            calls[parents[worst], y], scores[parents[worst], y] = False, bottom
            parents[worst] = parents[size]
    return calls, scores
