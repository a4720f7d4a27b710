"""Find the columns that break or fool a method."""

import math
from functools import lru_cache

import numpy as np

from harness.stats.correlation import pearson
from harness.stats.jit import kernel, vector_kernel

SOUND, INCOMPLETE, CONSTANT = -1, -2, -3
TOLERANCE = 1e-10


def column_flaws(variables: np.ndarray) -> np.ndarray | None:
    """For each row SOUND, INCOMPLETE, CONSTANT, or the index of an earlier row that it repeats.

    A rescaled or negated copy is a repeat. Returns None if every row is sound.
    """
    flaws, found = _flaws(variables, _probe(variables.shape[1]))
    return flaws if found else None


def collinear_set(variables: np.ndarray) -> np.ndarray:
    """The first rows found to be an exact linear function of each other; constants are ignored."""
    correlation = pearson(variables)
    varying = np.flatnonzero(correlation.diagonal())
    values, vectors = np.linalg.eigh(correlation[np.ix_(varying, varying)])
    if not len(values) or values[0] > TOLERANCE:
        return varying[:0]
    return varying[abs(vectors[:, 0]) > 1e-4]


@lru_cache(maxsize=8)
def _probe(n: int) -> np.ndarray:
    """A fixed direction with mean zero. Repeats have the same projection on it."""
    probe = np.random.default_rng(0).standard_normal(n)
    return probe - probe.mean()


@vector_kernel
def _moments(variables: np.ndarray, row: int, other: np.ndarray) -> tuple[float, float]:
    """A row's centred sum of squares, and its centred cross-product with another vector."""
    n = len(other)
    first, other_first = variables[row, 0], other[0]
    total = other_total = squares = product = 0.0
    for i in range(n):
        value, other_value = variables[row, i] - first, other[i] - other_first
        total += value
        other_total += other_value
        squares += value * value
        product += value * other_value
    return squares - total * total / n, product - total * other_total / n


@kernel
def _flaws(variables: np.ndarray, probe: np.ndarray) -> tuple[np.ndarray, bool]:
    count = len(variables)
    flaws = np.full(count, SOUND)
    squares, projections = np.empty(count), np.full(count, np.inf)
    found = False
    for row in range(count):
        squares[row], product = _moments(variables, row, probe)
        if 0 < squares[row] < np.inf:
            projections[row] = abs(product) / math.sqrt(squares[row])
        else:
            flaws[row] = CONSTANT if squares[row] <= 0 else INCOMPLETE
            found = True
    order = np.argsort(projections, kind="mergesort")
    for i in range(count):
        for j in range(i + 1, count):
            if not projections[order[j]] - projections[order[i]] < 1e-4:
                break
            a, b = min(order[i], order[j]), max(order[i], order[j])
            if flaws[b] == SOUND:
                product = _moments(variables, a, variables[b])[1]
                if product**2 > (1 - TOLERANCE) * squares[a] * squares[b]:
                    flaws[b], found = a, True
    return flaws, found
