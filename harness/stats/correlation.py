"""Correlations and Fisher's z."""

import math

import numpy as np

from harness.stats.jit import inline_kernel, vector_kernel

ALIASED = 1e-12  # a variable with less of its variance left is a function of the others
LARGEST_R = 0.9999999


def pearson(variables: np.ndarray) -> np.ndarray:
    """Correlations between rows. A constant row correlates 0 with everything, itself too."""
    units = standardised(variables)
    return units @ units.T


@vector_kernel
def standardised(variables: np.ndarray) -> np.ndarray:
    """Centre each row and scale it to length 1; a constant row becomes zeros."""
    count, n = variables.shape
    units = np.empty((count, n))
    for row in range(count):
        first = variables[row, 0]
        total = 0.0
        for i in range(n):
            total += variables[row, i] - first
        mean = first + total / n
        squares = 0.0
        for i in range(n):
            squares += (variables[row, i] - mean) ** 2
        scale = 1 / math.sqrt(squares) if squares > 0 else 0.0
        for i in range(n):
            units[row, i] = (variables[row, i] - mean) * scale
    return units


@inline_kernel
def fisher_z(r: float, n: int, given: int) -> float:
    """|z| for a partial correlation from n samples, given that many variables."""
    size = min(abs(r), LARGEST_R)
    return 0.5 * math.sqrt(max(n - given - 3, 0)) * math.log((1 + size) / (1 - size))


@inline_kernel
def two_sided_p(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))
