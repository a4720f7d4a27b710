"""How strongly one node is tied to each of the others."""

import numpy as np

from harness.stats.jit import kernel


@kernel
def widest_paths(widths: np.ndarray, source: int) -> np.ndarray:
    """For each node, the narrowest arc on the best path to it; −inf if there is no path.

    widths[x, y] belongs to the arc x→y, and is −inf or NaN where there is none.
    """
    count = len(widths)
    best, settled = np.full(count, -np.inf), np.zeros(count, np.bool_)
    best[source] = np.inf
    node = source
    while node >= 0:
        settled[node] = True
        following, widest = -1, -np.inf
        for other in range(count):
            if not settled[other]:
                if widths[node, other] > best[other]:
                    best[other] = min(best[node], widths[node, other])
                if best[other] > widest:
                    following, widest = other, best[other]
        node = following
    return best
