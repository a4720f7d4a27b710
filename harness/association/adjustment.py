"""Tests of discrete variables against a binary outcome, given covariates, and given sex on X.

Where there is something to adjust for, logistic regression takes the place of a test on counts.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from harness.association.discrete import Variables, masks
from harness.association.risk import Confounders
from harness.stats.basis import centred_basis
from harness.stats.g_test import Tests
from harness.stats.logistic import Fit, Scores, fit, level_sums, log_chi2_tails, score_tests

PROMISING = math.log(1e-3)  # a score test beyond this is too bold for rare genotypes
MOST_REFITS, REFITTED_ODDS = 5000, 1000
LEAST_INFORMATION = 1e-3  # below this, a log odds ratio has no finite estimate


class Adjustment:
    def __init__(self, confounders: Confounders, variables: Variables, outcome: np.ndarray) -> None:
        self.confounders, self.variables, self.outcome = confounders, variables, outcome

    def marginal(self, tests: Tests, eligible: np.ndarray, additive: bool = False) -> Tests:
        """Adjust the tests of all the variables, as counts of alleles or else as factors."""
        if not self.confounders:
            return tests
        for model, chosen in self._models_for(self.confounders.on_x):
            if model.adjusts and len(rows := np.flatnonzero(chosen & eligible)):
                scores = model.scan(rows)
                statistic, df = _trend(scores) if additive else (scores.statistic, scores.df)
                log_p = log_chi2_tails(statistic, df)
                best = _strongest(log_p, 0)
                statistic[best] = [model.likelihood_ratio(row, additive) for row in rows[best]]
                log_p[best] = log_chi2_tails(statistic[best], df[best])
                tests.statistic[rows], tests.df[rows], tests.log_p[rows] = statistic, df, log_p
        return tests

    def conditional(
        self,
        tests: Tests,
        rows: np.ndarray,
        planes: np.ndarray,
        tested: np.ndarray,
        given: np.ndarray,
    ) -> Tests:
        """Adjust the tests of some of `planes` given others. `rows` are the planes' variables."""
        if not self.confounders:
            return tests
        on_x = self.confounders.on_x
        for model, chosen in self._models_for(on_x[rows[tested]] | on_x[rows[given]].any()):
            if model.adjusts and chosen.any():
                scores = model.given(planes[tested[chosen]], planes[given])
                tests.statistic[chosen], tests.df[chosen] = scores.statistic, scores.df
                tests.log_p[chosen] = log_chi2_tails(scores.statistic, scores.df)
        return tests

    def log_odds_ratios(self, eligible: np.ndarray) -> np.ndarray:
        """Two rows: each variant's, for one copy of the counted allele, and its standard error.

        The strongest are fitted in full. For the rest, Newton's first step is close enough.
        """
        slopes, information = np.zeros((2, len(eligible)))
        for model, chosen in self._models_for(self.confounders.on_x):
            if len(rows := np.flatnonzero(chosen & eligible)):
                scores = model.scan(rows)
                information[rows] = scores.information
                slopes[rows] = scores.score / np.maximum(scores.information, LEAST_INFORMATION)
                for row in rows[_strongest(log_chi2_tails(*_trend(scores)), REFITTED_ODDS)]:
                    slopes[row], information[row] = model.slope(row)
        known = information > LEAST_INFORMATION
        return np.where(known, [slopes, np.where(known, information, 1) ** -0.5], np.nan)

    def _models_for(self, on_x: np.ndarray) -> Iterator[tuple[Regression, np.ndarray]]:
        return zip(self._models, (~on_x, on_x))

    @cached_property
    def _models(self) -> list[Regression]:
        designs = self.confounders.design, self.confounders.design_with_sex
        return [Regression(self.variables, self.outcome, design) for design in designs]


class Regression:
    """The outcome on a design, to which variables are added. Samples are in the order of bits."""

    def __init__(self, variables: Variables, outcome: np.ndarray, design: np.ndarray) -> None:
        self.variables, self.adjusts = variables, len(design) > 1
        self.design, self.outcome = variables.by_bit(design), variables.by_bit(outcome)
        self.everyone = variables.classes(np.ones(len(outcome), bool))[0]
        self.null = fit(self.design, self.outcome, masks(self.everyone), 0 * self.design[0])
        self.latest: tuple[np.ndarray, Scores] | None = None  # the odds ratios repeat the scan

    def scan(self, rows: np.ndarray) -> Scores:
        if self.latest is None or not np.array_equal(self.latest[0], rows):
            chunks = self.variables.chunks(rows)
            parts = [score_tests(planes, self.null, self.everyone) for _, planes in chunks]
            self.latest = rows, Scores(*map(np.concatenate, zip(*parts)))
        return Scores(*map(np.copy, self.latest[1]))

    def given(self, planes: np.ndarray, others: np.ndarray) -> Scores:
        """The tests of these variables with the others, as factors, in the model."""
        members = self.everyone & np.bitwise_and.reduce(np.bitwise_or.reduce(others, axis=1))
        return score_tests(planes, self._with(masks(others[:, 1:]), masks(members)), members)

    def likelihood_ratio(self, row: int, additive: bool) -> float:
        predictors, called = self._predictors(row, additive)
        fits = (self._with(predictors[:count], called) for count in (0, len(predictors)))
        before, after = (each.deviance(self.outcome, called) for each in fits)
        return max(before - after, 0)

    def slope(self, row: int) -> tuple[float, float]:
        """On the count of alleles, with its information."""
        full = self._with(*self._predictors(row, additive=True))
        return full.slope, full.information

    def _predictors(self, row: int, additive: bool) -> tuple[np.ndarray, np.ndarray]:
        """A variable's, and a mask of the samples that have it."""
        levels = masks(self.variables.planes(np.array([row]))[0])
        predictors = np.arange(len(levels), dtype=float)[None] @ levels if additive else levels[1:]
        return predictors, np.logical_or.reduce(levels)

    def _with(self, predictors: np.ndarray, included: np.ndarray) -> Fit:
        design = np.concatenate([self.design, predictors.reshape(-1, len(included))])
        return fit(design, self.outcome, included, self.null.log_odds)


def equilibrium_given(
    design: np.ndarray,
    variables: Variables,
    samples: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
) -> np.ndarray:
    """ln p of Hardy-Weinberg equilibrium, with allele frequencies that follow the covariates.

    A mixture of ancestries lacks heterozygotes, by half the variance that ancestry explains.
    `counts` holds these rows' three genotypes among the masked samples.
    """
    basis = np.zeros((len(design) - 1, len(samples)), np.float32)
    own = centred_basis(design[1:, samples].T).T
    basis[: len(own), samples] = own
    basis = variables.by_bit(basis)
    # The first level is repeated, since `level_sums` passes over it.
    sums = np.concatenate(
        [level_sums(planes[:, [0, 0, 1, 2]].copy(), basis) for _, planes in variables.chunks(rows)]
    )
    called = np.maximum(counts.sum(axis=1), 1)
    means = counts @ np.arange(3) / called
    explained = np.sum(np.einsum("vl,vlk->vk", np.arange(3) - means[:, None], sums) ** 2, axis=1)
    expected = np.maximum(called * means * (1 - means / 2) - explained / 2, 1e-9)
    return log_chi2_tails(called * (1 - counts[:, 1] / expected) ** 2, np.ones(len(rows), np.int32))


def _trend(scores: Scores) -> tuple[np.ndarray, np.ndarray]:
    varies = scores.information > 0
    return scores.score**2 / np.where(varies, scores.information, 1), varies.astype(np.int32)


def _strongest(log_p: np.ndarray, fewest: int) -> np.ndarray:
    """The promising tests, and the `fewest` best in any case."""
    count = min(max(int(np.sum(log_p <= PROMISING)), fewest), MOST_REFITS, len(log_p))
    return np.argpartition(log_p, count - 1)[:count]
