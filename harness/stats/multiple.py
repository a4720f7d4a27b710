"""Corrections for multiple testing."""

import numpy as np

CORRECTIONS = ("bonferroni", "holm", "fdr", "none")


def adjust(p: np.ndarray, correction: str) -> np.ndarray:
    """Adjusted p-values of any shape; `fdr` is Benjamini-Hochberg. NaN marks a test not made."""
    adjusted = np.array(p, dtype=float)
    made = ~np.isnan(adjusted)
    values = adjusted[made]
    count = len(values)
    if correction == "bonferroni":
        values *= count
    elif correction == "holm":
        order = np.argsort(values)
        values[order] = np.maximum.accumulate(values[order] * np.arange(count, 0, -1))
    elif correction == "fdr":
        order = np.argsort(-values)
        values[order] = np.minimum.accumulate(values[order] * count / np.arange(count, 0, -1))
    elif correction != "none":
        raise ValueError(f"correction must be one of {CORRECTIONS}, not {correction!r}")
    adjusted[made] = np.minimum(values, 1)
    return adjusted
