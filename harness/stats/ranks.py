"""Rank-based normalisation."""

from functools import lru_cache

import numpy as np
from scipy.special import ndtri

from harness.stats.jit import kernel


def normal_scores(variables: np.ndarray) -> np.ndarray:
    """Replace each row's values by Φ⁻¹(rank / (n + 1)).

    Ties share their mean score: breaking them in sample order would make any two genes with many
    zeros correlate.
    """
    return _placed(variables, variables.argsort(axis=1), _quantiles(variables.shape[1]))


@lru_cache(maxsize=8)
def _quantiles(n: int) -> np.ndarray:
    return ndtri(np.arange(1, n + 1) / (n + 1))


@kernel
def _placed(variables: np.ndarray, order: np.ndarray, quantiles: np.ndarray) -> np.ndarray:
    count, n = variables.shape
    scores = np.empty((count, n))
    for row in range(count):
        start, total = 0, 0.0
        for rank in range(n):
            total += quantiles[rank]
            if (
                rank == n - 1
                or variables[row, order[row, rank + 1]] != variables[row, order[row, rank]]
            ):
                mean = total if start == rank else total / (rank + 1 - start)
                for tied in range(start, rank + 1):
                    scores[row, order[row, tied]] = mean
                start, total = rank + 1, 0.0
    return scores
