"""The area under a ROC curve, with DeLong's variance. An area below a half is never flipped."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri


@dataclass(frozen=True, eq=False)
class Area:
    """For each case, the share of controls that it outscores; and the reverse. A tie is a half."""

    of_cases: np.ndarray
    of_controls: np.ndarray

    @classmethod
    def of(cls, scores: np.ndarray, labels: np.ndarray, weights: np.ndarray | None = None) -> Area:
        """A sample's weight scales how far its share lies from the area, and so its influence."""
        cases, controls = scores[labels], scores[~labels]
        if weights is None:
            return cls(_share_below(cases, controls), 1 - _share_below(controls, cases))
        u, v = (weights[kind] / weights[kind].mean() for kind in (labels, ~labels))
        above, below = _share_below(cases, controls, v), 1 - _share_below(controls, cases, u)
        auc = np.mean(u * above)
        return cls(auc + u * (above - auc), auc + v * (below - auc))

    @property
    def auc(self) -> float:
        return float(self.of_cases.mean())

    @property
    def variance(self) -> float:
        parts = (self.of_cases, self.of_controls)
        return sum(part.var(ddof=1) / len(part) if len(part) > 1 else math.nan for part in parts)

    @property
    def interval(self) -> tuple[float, float]:
        """At 95%."""
        margin = ndtri(0.975) * math.sqrt(self.variance)
        low, high = np.clip([self.auc - margin, self.auc + margin], 0, 1).tolist()
        return low, high

    def compare(self, other: Area) -> tuple[float, float]:
        """z and the two-sided p for this area less another over the same samples."""
        difference = Area(self.of_cases - other.of_cases, self.of_controls - other.of_controls)
        if abs(difference.auc) < 1e-14:
            return 0.0, 1.0
        z = difference.auc / math.sqrt(max(difference.variance, 1e-300))
        return z, float(2 * ndtr(-abs(z)))


def roc_curve(
    scores: np.ndarray, labels: np.ndarray, weights: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """False- and true-positive rates at each distinct score, from (0, 0) to (1, 1)."""
    distinct, ranks = np.unique(-scores, return_inverse=True)
    weights = np.ones(len(scores)) if weights is None else weights
    false, true = (
        np.bincount(ranks[kind] + 1, weights[kind], len(distinct) + 1).cumsum()
        for kind in (~labels, labels)
    )
    return false / false[-1], true / true[-1]


def _share_below(
    scores: np.ndarray, others: np.ndarray, weights: np.ndarray | None = None
) -> np.ndarray:
    order = np.argsort(others)
    totals = (
        np.arange(len(others) + 1) if weights is None else np.append(0, weights[order].cumsum())
    )
    low, high = (totals[others[order].searchsorted(scores, side)] for side in ("left", "right"))
    return (low + high) / (2 * totals[-1])
