"""The bound on conditioning sets, without which a hub with k neighbours costs 2^k tests."""

import math

import numpy as np

from harness.stats.jit import lean_kernel

USUAL_SUBSETS = 1024  # for the methods that start from a skeleton and have no option for it


def widest_pool(subsets: int) -> int:
    """The most candidates that have no more than this many subsets of any one size."""
    count = 1
    while math.comb(count + 1, (count + 1) // 2) <= subsets:
        count += 1
    return count


@lean_kernel
def too_many(count: int, size: int, subsets: int) -> bool:
    """Whether `count` candidates have more than `subsets` subsets of a size from 2 to `size`."""
    ways = float(count)
    for k in range(2, min(size, count // 2) + 1):
        ways = ways * (count - k + 1) / k
        if ways > subsets:
            return True
    return False


@lean_kernel
def put_closest_first(
    candidates: np.ndarray, wanted: int, of_x: np.ndarray, of_y: np.ndarray
) -> None:
    """Move to the front those that explain most of a pair's correlation, given each end's own."""
    for place in range(wanted):
        best, most = place, -1.0
        for other in range(place, len(candidates)):
            explained = abs(of_x[candidates[other]] * of_y[candidates[other]])
            if explained > most:
                best, most = other, explained
        candidates[place], candidates[best] = candidates[best], candidates[place]
