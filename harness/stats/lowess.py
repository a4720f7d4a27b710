"""Robust locally weighted regression (Cleveland 1979)."""

import numpy as np

from harness.stats.jit import kernel, vector_kernel

ROBUST_ROUNDS = 3
SPACING = 0.01  # of the range of x, between the points at which a line is fitted


def lowess(x: np.ndarray, y: np.ndarray, span: float) -> tuple[np.ndarray, np.ndarray]:
    """Points of the curve, in rising order. Each is fitted to the nearest `span` of the data."""
    order = np.argsort(x)
    x, y = x[order], y[order]
    knots, weights = x[_knots(x)], np.ones(len(x))
    neighbours = max(int(span * len(x)), 2)
    curve = _local_lines(x, y, weights, knots, neighbours)
    for _ in range(ROBUST_ROUNDS):
        errors = abs(y - np.interp(x, knots, curve))
        if not (limit := 6 * np.median(errors)):
            break
        weights = (1 - np.minimum(errors / limit, 1) ** 2) ** 2
        curve = _local_lines(x, y, weights, knots, neighbours)
    return knots, curve


@kernel
def _knots(x: np.ndarray) -> np.ndarray:
    """Flags for the two ends, and for the last point within reach of the knot before it."""
    chosen, reach, last = np.zeros(len(x), np.bool_), SPACING * (x[-1] - x[0]), x[0]
    chosen[0] = True
    for i in range(1, len(x)):
        if x[i] > last and (i == len(x) - 1 or x[i + 1] > last + reach):
            chosen[i], last = True, x[i]
    return chosen


@vector_kernel
def _local_lines(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray, knots: np.ndarray, neighbours: int
) -> np.ndarray:
    curve, first = np.empty(len(knots)), 0
    for k in range(len(knots)):
        knot = knots[k]
        while first + neighbours < len(x) and knot - x[first] > x[first + neighbours] - knot:
            first += 1
        near = slice(first, first + neighbours)
        own_x, own_y, own_weights = x[near], y[near], weights[near]
        inverse = 1 / max(knot - own_x[0], own_x[-1] - knot, 1e-300)
        total = sum_x = sum_y = xx = xy = 0.0
        for i in range(len(own_x)):
            offset = (own_x[i] - knot) * inverse
            closeness = 1 - abs(offset) * offset * offset
            weight = own_weights[i] * closeness * closeness * closeness + 1e-300
            total += weight
            sum_x += weight * offset
            sum_y += weight * own_y[i]
            xx += weight * offset * offset
            xy += weight * offset * own_y[i]
        mean_x, mean_y = sum_x / total, sum_y / total
        variance = xx / total - mean_x * mean_x
        slope = (xy / total - mean_x * mean_y) / variance if variance > 1e-12 else 0.0
        curve[k] = mean_y - slope * mean_x
    return curve
