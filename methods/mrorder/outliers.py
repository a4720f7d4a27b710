"""Samples that are extreme in most genes, which ranks would turn into a false correlation."""

import numpy as np

OUTLYING = 9  # median absolute deviations, or six standard deviations of normal data
FEW_OUTLIERS = 10  # more may be a skewed tail, unless a gap sets them apart
GAP = 1.5  # as a ratio of successive distances from the median


def outlying_samples(genes: np.ndarray) -> np.ndarray:
    """A skewed tail stays, as cutting off its joint extremes would make the genes correlate."""
    distance = abs(genes - np.median(genes, axis=1, keepdims=True))
    usual = np.median(distance, axis=1, keepdims=True)
    limit = np.where(usual > 0, OUTLYING * usual, np.inf)
    outlying = (distance > limit).mean(axis=0) > 0.5
    if outlying.sum() <= FEW_OUTLIERS:
        return outlying
    ranked = np.sort(distance, axis=1)
    apart = ranked[:, 1:] > np.maximum(limit, GAP * ranked[:, :-1])
    nearest = ranked[:, 1:].min(axis=1, keepdims=True, where=apart, initial=np.inf)
    return (distance >= nearest).mean(axis=0) > 0.5
