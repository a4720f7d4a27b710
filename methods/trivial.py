"""Baselines that any real method should beat."""

import numpy as np
from scipy.special import stdtrit

from harness.model import Dataset, Network
from harness.stats.correlation import correlation_of


def correlation(data: Dataset, *, alpha: float) -> Network:
    """Join each pair of phenotypes whose correlation is significant by Bonferroni's rule."""
    strength = abs(correlation_of(data, variants=False))
    np.fill_diagonal(strength, 0)
    count, df = len(strength), data.effective_n - 2
    t = stdtrit(df, alpha / max(count * (count - 1), 2))
    return Network(data.phenotype_names, strength >= abs(t) / np.sqrt(df + t * t), strength)


def random(data: Dataset, rng: np.random.Generator, *, parents: float) -> Network:
    """Score ordered pairs by chance, and call about `parents` edges a gene."""
    count = len(data.phenotype_names)
    scores = rng.random((count, count))
    np.fill_diagonal(scores, 0)
    share = min(2 * parents / max(count - 1, 1), 0.5)  # of the pairs; each takes its better score
    calls = (scores > scores.T) & (scores > np.sqrt(1 - share))
    return Network(data.phenotype_names, calls, scores)
