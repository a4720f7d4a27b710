"""How far a variable is taken up by one value. Variables are in rows, and may have gaps."""

import numpy as np

from harness.stats.jit import kernel


@kernel
def majority_values(variables: np.ndarray) -> np.ndarray:
    """The value that over half of each row holds, or NaN: Boyer and Moore's majority vote."""
    majority = np.full(len(variables), np.nan)
    for row in range(len(variables)):
        candidate, lead = np.nan, 0
        for value in variables[row]:
            if value == value:
                candidate = value if lead == 0 else candidate
                lead += 1 if value == candidate else -1
        lead = 0
        for value in variables[row]:
            lead += 2 * (value == candidate) - (value == value)
        if lead > 0:
            majority[row] = candidate
    return majority


def carriers(calls: np.ndarray) -> np.ndarray:
    """The samples outside each variant's commonest genotype, whatever the coding.

    A dosage counts as the nearest of the row's lowest value, its highest and their midpoint.
    """
    low, high = np.fmin.reduce(calls, axis=1), np.fmax.reduce(calls, axis=1)
    margin = (high - low) / 4
    called = (calls == calls).sum(axis=1)
    lows = (calls < (low + margin)[:, None]).sum(axis=1)
    highs = (calls > (high - margin)[:, None]).sum(axis=1)
    return called - np.maximum(np.maximum(lows, highs), called - lows - highs)
