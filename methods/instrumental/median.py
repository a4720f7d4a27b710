"""The weighted median of ratio estimates (Bowden et al. 2016), for many draws at once."""

import math

import numpy as np

from harness.stats.jit import kernel, lean_kernel

BLOCK = 256  # draws that are worked on together, so that they stay in the processor's cache


@kernel
def bootstrap_medians(
    exposure: np.ndarray,
    outcomes: np.ndarray,
    errors: np.ndarray,
    noise: np.ndarray,
    weights: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """For each outcome, the first draw's median and the standard deviation of the other draws'.

    `exposure` and `noise` are variants by draws, `outcomes` and `errors` variants by outcomes,
    and `weights` outcomes by variants.
    """
    variants, draws = exposure.shape
    effects, spreads = np.empty(len(weights)), np.empty(len(weights))
    ratios, work = np.empty((variants, BLOCK)), np.empty((5, BLOCK))
    for y in range(len(weights)):
        total = squares = 0.0
        for first in range(0, draws, BLOCK):
            width = min(BLOCK, draws - first)
            for k in range(variants):
                slope, error = outcomes[k, y], errors[k, y]
                shifts, divisors, row = noise[k, first:], exposure[k, first:], ratios[k]
                for d in range(width):
                    row[d] = (slope + error * shifts[d]) / divisors[d]
            _medians(ratios, weights[y], width, work)
            if first == 0:
                effects[y] = work[0, 0]
            for d in range(width):
                gap = work[0, d] - effects[y]
                total += gap
                squares += gap * gap
        spreads[y] = math.sqrt((squares - total * total / (draws - 1)) / (draws - 2))
    return effects, spreads


@lean_kernel
def _medians(ratios: np.ndarray, weights: np.ndarray, width: int, work: np.ndarray) -> None:
    """Write each column's median to `work[0]`. Comparing all pairs vectorises; sorting does not.

    A ratio stands at the weight of those below it plus half its own. The median lies between the
    two that stand nearest to ½.
    """
    place, low, low_place, high, high_place = work[0], work[1], work[2], work[3], work[4]
    for d in range(width):
        low[d], low_place[d], high[d], high_place[d] = np.nan, -1.0, np.nan, 2.0
    for k in range(len(weights)):
        own = ratios[k]
        for d in range(width):
            place[d] = weights[k] / 2
        for j in range(len(weights)):
            other, weight = ratios[j], weights[j]
            tied = weight if j < k else 0.0
            for d in range(width):
                place[d] += weight if other[d] < own[d] else tied if other[d] == own[d] else 0.0
        for d in range(width):
            nearer = (place[d] < 0.5) & (place[d] > low_place[d])
            low[d] = own[d] if nearer else low[d]
            low_place[d] = place[d] if nearer else low_place[d]
        for d in range(width):
            nearer = (place[d] >= 0.5) & (place[d] < high_place[d])
            high[d] = own[d] if nearer else high[d]
            high_place[d] = place[d] if nearer else high_place[d]
    for d in range(width):
        share = (0.5 - low_place[d]) / (high_place[d] - low_place[d])
        place[d] = low[d] + share * (high[d] - low[d])
