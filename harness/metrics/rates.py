"""Rates that every task shares. An undefined rate is NaN, never zero."""

import numpy as np

from harness.stats.jit import kernel


@kernel
def share(part: float, whole: float) -> float:
    return part / whole if whole > 0 else np.nan


@kernel
def precision(hits: float, called: float, true: float) -> float:
    """As in the MRPC paper, calling nothing where there is something to find earns 0."""
    return 0.0 if called == 0 and true > 0 else share(hits, called)


@kernel
def f_score(hits: float, called: float, true: float) -> float:
    return 2 * hits / (called + true) if true > 0 else np.nan
