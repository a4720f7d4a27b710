"""Least squares from a matrix of cross-products, covariances or correlations.

A regression is given as the first `size` entries of `nodes`. `work` is scratch space of at least
size + 1 rows and columns, in which these kernels keep the predictors' Cholesky factor, its diagonal
inverted. A predictor that is constant, or a function of earlier ones, is dropped, as R's lm does.
"""

import math

import numpy as np

from harness.stats.correlation import ALIASED
from harness.stats.jit import inline_kernel, lean_kernel

TINY = 1e-300


def cross_products(variables: np.ndarray) -> np.ndarray:
    """Centred sums of products between rows. A constant row's are exactly 0."""
    centred = variables - variables[:, :1]
    centred -= centred.mean(axis=1, keepdims=True)
    return centred @ centred.T


@inline_kernel
def extend(matrix: np.ndarray, node: int, nodes: np.ndarray, size: int, work: np.ndarray) -> float:
    """Add `node` to a factor of `size` predictors, and return its residual on them.

    The residual is on the matrix's scale, and never quite 0, so that its logarithm is finite.
    """
    left = matrix[node, node]
    floor = ALIASED * left + TINY
    for i in range(size):
        value = matrix[nodes[i], node]
        for j in range(i):
            value -= work[i, j] * work[size, j]
        value *= work[i, i]
        work[size, i] = value
        left -= value * value
    work[size, size] = 1 / math.sqrt(left) if left > floor else 0.0
    return max(left, floor)


@lean_kernel
def factorise(matrix: np.ndarray, nodes: np.ndarray, size: int, work: np.ndarray) -> int:
    """Factor the predictors, and return how many were kept."""
    rank = 0
    for i in range(size):
        extend(matrix, nodes[i], nodes, i, work)
        rank += work[i, i] > 0
    return rank


@lean_kernel
def residual(matrix: np.ndarray, y: int, nodes: np.ndarray, size: int, work: np.ndarray) -> float:
    """What the predictors leave of y: its residual sum of squares, if given cross-products."""
    factorise(matrix, nodes, size, work)
    return extend(matrix, y, nodes, size, work)


@lean_kernel
def log_determinant(work: np.ndarray, size: int) -> float:
    """Of the kept predictors' block, after `factorise` or `residual`."""
    total = 0.0
    for i in range(size):
        if work[i, i] > 0:
            total -= 2 * math.log(work[i, i])
    return total


@lean_kernel
def coefficients(work: np.ndarray, size: int, out: np.ndarray) -> None:
    """Write the slopes of the last `residual` to `out`; 0 for a dropped predictor."""
    for i in range(size - 1, -1, -1):
        value = work[size, i]
        for j in range(i + 1, size):
            value -= work[j, i] * out[j]
        out[i] = value * work[i, i]
