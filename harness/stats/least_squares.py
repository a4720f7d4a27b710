"""Least squares from a matrix of cross-products, covariances or correlations.

A regression is given as the first `size` entries of `nodes`. `work` is scratch space of at least
size + 1 rows and columns, in which these kernels keep the predictors' Cholesky factor, its diagonal
inverted. A predictor that is constant, or a function of earlier ones, is dropped, as R's lm does.
"""

import math

import numpy as np

from harness.stats.correlation import ALIASED
from harness.stats.jit import inline_kernel, kernel, lean_kernel

TINY = 1e-300


def cross_products(variables: np.ndarray) -> np.ndarray:
    """Centred sums of products between rows. A constant row's are exactly 0."""
    centred = variables - variables[:, :1]
    centred -= centred.mean(axis=1, keepdims=True)
    return centred @ centred.T


@inline_kernel
def extend(matrix: np.ndarray, node: int, nodes: np.ndarray, size: int, work: np.ndarray) -> float:
    """Add `node` to a factor of `size` predictors, and return its residual sum of squares (RSS).

    The RSS is on the matrix's scale, and never quite 0, so that its logarithm is finite.
    """
    rss = matrix[node, node]
    floor = ALIASED * rss + TINY
    for i in range(size):
        value = matrix[nodes[i], node]
        for j in range(i):
            value -= work[i, j] * work[size, j]
        value *= work[i, i]
        work[size, i] = value
        rss -= value * value
    work[size, size] = 1 / math.sqrt(rss) if rss > floor else 0.0
    return max(rss, floor)


@inline_kernel
def extend_all(factor: np.ndarray, size: int, own: np.ndarray, scale: float, width: int) -> None:
    """`extend` for `width` candidates at once, which vectorises. Each has a column of `factor`.

    Row `size` comes in as their products with a new predictor, and leaves as their entries in the
    factor. `own` holds that predictor's own entries, and `scale` is its inverted diagonal.
    """
    for j in range(size):
        weight = own[j]
        for c in range(width):
            factor[size, c] -= weight * factor[j, c]
    for c in range(width):
        factor[size, c] *= scale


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
    """Factor the predictors, and return y's RSS on them."""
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


@inline_kernel
def partial_correlation(
    matrix: np.ndarray, x: int, y: int, nodes: np.ndarray, size: int, work: np.ndarray
) -> float:
    """Of x and y given the predictors; 0 where undefined. `work` needs size + 2 rows."""
    for i in range(size):
        extend(matrix, nodes[i], nodes, i, work)
    extend(matrix, x, nodes, size, work)
    for i in range(size + 1):
        work[size + 1, i] = work[size, i]
    extend(matrix, y, nodes, size, work)
    covariance = matrix[x, y]
    for i in range(size):
        covariance -= work[size, i] * work[size + 1, i]
    return covariance * work[size, size] * work[size + 1, size]


@inline_kernel
def inverse_column(work: np.ndarray, size: int, j: int, column: np.ndarray) -> float:
    """Write column j of the factor's inverse. Returns entry (j, j) of the products' inverse."""
    total = 0.0
    for i in range(j, size):
        value = 1.0 if i == j else 0.0
        for k in range(j, i):
            value -= work[i, k] * column[k]
        column[i] = value * work[i, i]
        total += column[i] ** 2
    return total


@kernel
def forward_select(
    matrix: np.ndarray, y: int, pool: np.ndarray, given: int, ratios: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Regress y on the first `given` of `pool`, and then add the best of the others in turn.

    The k-th is added only if it divides the RSS by more than `ratios[k]`. Returns those added, and
    the share of the final RSS that each member of the pool would still explain.
    """
    width, most = len(pool), min(given + len(ratios), len(pool))
    factor, added = np.empty((most + 3, width)), np.empty(most - given, np.int64)
    variances, covariances, shares = factor[-3], factor[-2], factor[-1]  # given the predictors
    for c in range(width):
        variances[c], covariances[c] = matrix[pool[c], pool[c]], matrix[y, pool[c]]
    floor = ALIASED * matrix[y, y] + TINY
    rss = max(matrix[y, y], floor)
    for size in range(most + 1):
        best, least = size, np.inf
        for c in range(width):
            if variances[c] <= ALIASED * matrix[pool[c], pool[c]] + TINY:
                variances[c] = np.inf  # so that it explains nothing
            trial = max(rss - covariances[c] ** 2 / variances[c], floor)
            shares[c] = 1 - trial / rss
            if size >= given and trial < least:
                best, least = c, trial
        if size >= given:
            if size == most or not rss > ratios[size - given] * least:
                break
            added[size - given] = pool[best]
        for c in range(width):
            factor[size, c] = matrix[pool[best], pool[c]]
        scale = 1 / math.sqrt(variances[best])
        extend_all(factor, size, factor[:, best], scale, width)
        slope = covariances[best] * scale
        rss = max(rss - slope**2, floor)
        for c in range(width):
            variances[c] -= factor[size, c] ** 2
            covariances[c] -= slope * factor[size, c]
    return added[: size - given], shares
