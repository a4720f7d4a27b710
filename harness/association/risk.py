"""What covariates, ancestry and sex say about a case-control outcome without any marker."""

from __future__ import annotations

from functools import cached_property, lru_cache

import numpy as np
from scipy.special import expit

from harness.association.sex import X, on_chromosomes, sex_indicators
from harness.model import Dataset
from harness.stats.basis import centred_basis
from harness.stats.delong import Area
from harness.stats.logistic import SUREST, fit

FEWEST_MATCHED = 6  # cases, and controls


class Confounders:
    """A design has a row of ones, and then uncorrelated rows of variance 1."""

    def __init__(self, data: Dataset) -> None:
        self.group = data.group
        covariates = np.empty((data.n, 0)) if data.covariates is None else data.covariates
        self.design = self.design_with_sex = _design(covariates)
        self.on_x = on_chromosomes(data, X)
        if self.on_x.any():
            self.design_with_sex = _design(np.hstack([covariates, sex_indicators(data, self.on_x)]))

    def __bool__(self) -> bool:
        return len(self.design_with_sex) > 1

    @cached_property
    def risks(self) -> np.ndarray:
        """Each sample's chance of being a case, from the confounders alone."""
        assert self.group is not None
        n = len(self.group)
        model = fit(self.design_with_sex, self.group, np.ones(n, bool), np.zeros(n))
        return expit(model.log_odds.clip(-SUREST, SUREST))

    @property
    def weights(self) -> np.ndarray | None:
        """Overlap weights (Li, Morgan & Zaslavsky 2018), which make cases and controls alike."""
        return abs(self.group - self.risks) if self else None

    @cached_property
    def matched(self) -> np.ndarray:
        """A mask of as many samples as can be kept with cases and controls alike in risk."""
        assert self.group is not None
        group, everyone = self.group, np.ones(len(self.group), bool)
        if not self:
            return everyone
        surplus = self.risks / (1 - self.risks) * (~group).sum() / group.sum()  # of cases
        kept = np.random.default_rng(0).random(len(group)) < np.where(group, 1 / surplus, surplus)
        enough = min(np.sum(kept & group), np.sum(kept & ~group)) >= FEWEST_MATCHED
        return kept if enough else everyone


confounders_of = lru_cache(maxsize=2)(Confounders)  # a training set's and a test set's


def adjusted_area(scores: np.ndarray, data: Dataset) -> Area:
    """The area under the ROC curve, which is a half for scores that show only the confounders."""
    assert data.group is not None
    return Area.of(scores, data.group, confounders_of(data).weights)


def _design(covariates: np.ndarray) -> np.ndarray:
    n = len(covariates)
    basis = centred_basis(covariates).T if covariates.size else covariates.T
    return np.vstack([np.ones(n), np.sqrt(n) * basis])
