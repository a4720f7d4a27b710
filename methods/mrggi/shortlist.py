"""On a whole transcriptome, keep the best tests, and all that the correction might call."""

import math

import numpy as np

from harness.model.pairs import Shortlist

from .estimators import LOG_P


class Significant(Shortlist):
    """Scores are −ln p."""

    def __init__(self, most: int, alpha: float, correction: str) -> None:
        super().__init__(most, -math.log(alpha))
        self.alpha, self.familywise = alpha, correction in ("bonferroni", "holm")
        self.tests = 0

    def take(self, keys: np.ndarray, values: np.ndarray) -> None:
        self.add(keys, -values[:, LOG_P], values)
        self.tests += len(keys)
        if self.familywise:  # a p-value is multiplied at least by the number of larger ones
            larger = max(self.tests - self.held, 1)
            self.called = max(self.called, -math.log(self.alpha / larger))

    @property
    def least_ratio(self) -> float:
        """Below this a test cannot be kept, since its p is at least that of χ² with one degree."""
        from scipy.special import chdtri

        return float(chdtri(1, math.exp(-min(max(self.floor, 0), 700))))
