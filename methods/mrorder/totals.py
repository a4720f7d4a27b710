"""Evidence for an effect along any path, which need not be one that the network has found.

A path through a hidden factor leaves no edge, and a regulator with very many targets may be
mistaken for a factor. Each pair is therefore also weighed on its own.
"""

import numpy as np
from scipy.special import logit

from harness.stats.correlation import standardised

from .attribution import log_bayes_factor
from .chain import unit

CLIPPED = 4.0  # standard deviations. Ranks would flatten the large effects that matter most here
REACH = (0.02, 25.0)  # the share of the genes that a regulator moves, and its weight in genes
MOVES_FACTORS = 0.2  # variants that move this share of the genes are taken to act through factors
DISCOUNT = 3.0  # a pair on its own is open to confounding, so its samples count this much less
LONGEST_PATH = 5
UNSEEN_PATH = 0.01  # the probability of a path that the network lacks


def pair_log_odds(expression: np.ndarray, predicted: np.ndarray, n: int) -> np.ndarray:
    """[source, target]: log odds of an effect, from the source's level and cis prediction."""
    limit = CLIPPED / np.sqrt(expression.shape[1])
    levels = standardised(standardised(expression).clip(-limit, limit)).astype(np.float32)
    activities = unit(levels + predicted)
    targets = unit(levels - predicted * np.vecdot(levels, predicted)[:, None])

    share = np.full((len(levels), 1), REACH[0])
    weight, has_variants = np.zeros_like(share), predicted.any(axis=1)
    share[has_variants] = _share_moved(predicted[has_variants] @ targets.T, n)
    weight[has_variants] = np.minimum(share[has_variants] / MOVES_FACTORS, 1)

    vectors, shrinkage = _leading_components(targets, n)
    sources, rest = (unit(x - (x @ vectors.T * shrinkage) @ vectors) for x in (activities, targets))
    correlations = (1 - weight) * (sources @ rest.T) + weight * (activities @ targets.T)
    return np.asarray(log_bayes_factor(correlations, 2 + (n - 2) / DISCOUNT) + logit(share))


def total_scores(edges: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
    """Join each pair's own evidence with the probability of a path in the network."""
    edges = paths = edges.astype(np.float32)
    for _ in range(LONGEST_PATH - 1):
        paths = edges + (1 - edges) * np.minimum(paths @ edges, 1)
    return np.asarray(log_odds + np.log(paths + UNSEEN_PATH))


def _share_moved(correlations: np.ndarray, n: int) -> np.ndarray:
    """The share of the genes that each row's variants move, by EM. Confounding cannot raise it."""
    factors = np.exp(np.minimum(log_bayes_factor(correlations, n), 30)).astype(np.float32)
    share = np.full((len(factors), 1), REACH[0], np.float32)
    for _ in range(15):
        count = (factors / (factors + (1 - share) / share)).sum(axis=1, keepdims=True)
        share = (count + REACH[0] * REACH[1]) / (factors.shape[1] + REACH[1])
    return share


def _leading_components(rows: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Those above the noise, and the share of each to remove so that it is level with the noise."""
    _, values, vectors = np.linalg.svd(rows, full_matrices=False)
    shrinkage = 1 - (1 + np.sqrt(len(rows) / n)) / np.maximum(values, 1e-9)
    return vectors[shrinkage > 0], shrinkage[shrinkage > 0].astype(np.float32)
