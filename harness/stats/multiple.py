"""Corrections for multiple testing."""

import numpy as np

CORRECTIONS = ("bonferroni", "holm", "fdr", "none")


def adjust(p: np.ndarray, correction: str, tests: int | None = None) -> np.ndarray:
    """Adjusted p-values of any shape; `fdr` is Benjamini-Hochberg. NaN marks a test not made.

    If `p` holds only the smallest p-values, `tests` says how many there were in all.
    """
    if correction == "bonferroni":
        factor = np.count_nonzero(~np.isnan(p)) if tests is None else tests
        return np.minimum(np.multiply(p, factor), 1.0)
    adjusted = np.array(p, dtype=float)
    made = ~np.isnan(adjusted)
    values = adjusted[made]
    given = len(values)
    count = given if tests is None else tests
    if correction == "holm":
        order = np.argsort(values)
        values[order] = np.maximum.accumulate(values[order] * (count - np.arange(given)))
    elif correction == "fdr":
        order = np.argsort(-values)
        values[order] = np.minimum.accumulate(values[order] * count / np.arange(given, 0, -1))
    elif correction != "none":
        raise ValueError(f"correction must be one of {CORRECTIONS}, not {correction!r}")
    adjusted[made] = np.minimum(values, 1)
    return adjusted
