"""Baselines that any real method should beat."""

from typing import Any

import numpy as np
from scipy.special import stdtrit

from harness.association.correlation import correlation_of
from harness.model import Dataset, Network
from harness.stats.tails import correlation_p

MOST_LOGGED = 500  # with more genes, the log keeps only the significant pairs


def correlation(data: Dataset, *, alpha: float, beta: float) -> Network:
    """Join each pair of phenotypes whose correlation is significant by Bonferroni's rule."""
    strength = abs(correlation_of(data, variants=False, beta=beta))
    np.fill_diagonal(strength, 0)
    count, df = len(strength), data.effective_n - 2
    level = alpha / max(count * (count - 1) / 2, 1)
    t = stdtrit(df, level / 2)
    calls = strength >= abs(t) / np.sqrt(df + t * t)

    def log() -> dict[str, Any]:
        x, y = np.nonzero(np.triu(calls | (count <= MOST_LOGGED), 1))
        p = correlation_p(strength[x, y] ** 2, df)
        names = np.array(data.phenotype_names, dtype=object)
        pairs = {"test": np.arange(len(p)) + 1, "x": names[x], "y": names[y], "given": ""}
        return pairs | {"p": p, "level": level, "dependent": calls[x, y]}

    return Network(data.phenotype_names, calls, strength, extras={"tests": log})


def random(data: Dataset, rng: np.random.Generator, *, parents: float) -> Network:
    """Score ordered pairs by chance, and call about `parents` edges a gene."""
    count = len(data.phenotype_names)
    scores = rng.random((count, count))
    np.fill_diagonal(scores, 0)
    share = min(2 * parents / max(count - 1, 1), 0.5)  # of the pairs; each takes its better score
    calls = (scores > scores.T) & (scores > np.sqrt(1 - share))
    return Network(data.phenotype_names, calls, scores)


def variance(data: Dataset) -> Network:
    """Variable genes have more documented regulators, so a real reference rewards this guess."""
    count = len(data.phenotype_names)
    scores = np.tile(np.nanvar(data.phenotypes, axis=0), (count, 1))
    np.fill_diagonal(scores, 0)
    return Network(data.phenotype_names, None, scores)
