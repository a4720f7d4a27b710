"""Gaussian scores of a node given its parents, as natural logarithms. Larger is better.

Each is built from `least_squares.cross_products` of n samples. A constant variable takes no arcs.
"""

import math
from typing import NamedTuple

import numpy as np

from harness.stats.jit import inner_kernel, kernel, lean_kernel
from harness.stats.least_squares import log_determinant, residual


class Score(NamedTuple):
    """The form that the scores share. For node y with k parents P, it is

    offsets[y] + constants[k] − weights[k]·ln(y's residual on P) − volume·ln|P's block|.
    """

    matrix: np.ndarray
    offsets: np.ndarray
    constants: np.ndarray  # one longer than the most parents that a node may have
    weights: np.ndarray
    volume: float


@kernel
def bic_score(products: np.ndarray, n: int) -> Score:
    """The log-likelihood, less ½ ln n for each slope, the intercept and the variance.

    As in bnlearn, the likelihood is taken at the unbiased estimate of the variance.
    """
    sizes = max(min(len(products), n - 1), 1)
    constants = np.empty(sizes)
    for k in range(sizes):
        df = n - k - 1
        constants[k] = -(n * math.log(2 * math.pi / df) + df + (k + 2) * math.log(n)) / 2
    return Score(products, np.zeros(len(products)), constants, np.full(sizes, n / 2), 0.0)


@kernel
def bge_score(products: np.ndarray, n: int, mean_size: float, precision_size: float) -> Score:
    """bnlearn's BGe, for iss.mu and iss.w − variables + 1, whose defaults there are 1 and 3."""
    prior = mean_size * (precision_size - 2) / (mean_size + 1)
    return _marginal_likelihood(
        products, n, mean_size, precision_size, np.full(len(products), prior)
    )


@kernel
def deal_score(products: np.ndarray, n: int, prior_size: float) -> Score:
    """deal's score, with the empty network as a prior worth `prior_size` samples."""
    prior = np.empty(len(products))
    for y in range(len(products)):
        prior[y] = (prior_size - 1) * products[y, y] / n
    return _marginal_likelihood(products, n, prior_size, prior_size, prior)


@lean_kernel
def family_score(score: Score, y: int, parents: np.ndarray, size: int, work: np.ndarray) -> float:
    """Of y given the first `size` of `parents`. `work` is left as `residual` leaves it."""
    rss = residual(score.matrix, y, parents, size, work)
    value = score.offsets[y] + score.constants[size] - score.weights[size] * math.log(rss)
    return value - score.volume * log_determinant(work, size) if score.volume else value


@inner_kernel
def _marginal_likelihood(
    products: np.ndarray, n: int, mean_size: float, precision_size: float, prior: np.ndarray
) -> Score:
    """Under a normal-Wishart prior with diagonal `prior`, in units that make that the identity."""
    count = len(products)
    matrix, offsets = np.zeros((count, count)), np.zeros(count)
    constants, weights = np.empty(count), np.empty(count)
    shared = (math.log(mean_size / (mean_size + n)) - n * math.log(math.pi)) / 2
    for k in range(count):
        weights[k] = (n + precision_size + k) / 2
        constants[k] = shared + math.lgamma(weights[k]) - math.lgamma(weights[k] - n / 2)
    for y in range(count):
        if products[y, y] > 0:
            offsets[y] = -n / 2 * math.log(prior[y])
            for x in range(count):
                if products[x, x] > 0:
                    matrix[y, x] = products[y, x] / math.sqrt(prior[x] * prior[y]) + (x == y)
    return Score(matrix, offsets, constants, weights, 0.5)
