"""Predict the outcome from a set of variables."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from harness.association.risk import confounders_of
from harness.errors import InputError, listing
from harness.model import Dataset
from harness.model.alleles import matched, values_of
from harness.stats.kernel_ridge import tuned_fit

CODING = ("variant_names", "phenotype_names", "alleles")  # the parts of one data set share these
MOST_POINTS = 2000  # distinct genotypes to fit, at a cost that grows with their cube


class Classifier:
    """A kernel ridge model on these of `data.names`, which is fitted when it is first used.

    A missing value counts as the commonest in training, so it never stands out as missing.
    Cases and controls are matched in their covariates first, so that it does not learn those.
    """

    def __init__(self, data: Dataset, rows: Sequence[int] | np.ndarray) -> None:
        self.data, self.rows = data, np.array(rows, np.int64)

    def __call__(self, other: Dataset) -> np.ndarray:
        """A score for each sample, higher for a likely case. Names and alleles are matched."""
        if all(getattr(other, key) is getattr(self.data, key) for key in CODING):
            return self.scores(values_of(other, self.rows))
        values, problems = matched(self.data, self.rows, other)
        if problems:
            reasons = listing(f"{name} ({reason})" for name, reason in problems.items())
            raise InputError(f"The model cannot be applied to these data: {reasons}.")
        return self.scores(values)

    def scores(self, values: np.ndarray) -> np.ndarray:
        """From a row of values for each variable, coded as in training."""
        return self.model.scores(values) if len(self.rows) else np.zeros(values.shape[1])

    @property
    def out_of_fold(self) -> np.ndarray:
        """Each training sample's score from a model that did not see it."""
        scores = self.scores(values_of(self.data, self.rows))
        scores[self.model.samples] = self.model.fit.out_of_fold
        return scores

    @cached_property
    def model(self) -> Model:
        return _model(self.data, tuple(self.rows))


class Model:
    """The same model on a matrix with a row for each variable, fitted on a mask of its samples."""

    def __init__(
        self, values: np.ndarray, labels: np.ndarray, training: np.ndarray | None = None
    ) -> None:
        training = np.ones(len(labels), bool) if training is None else training
        self.samples = np.flatnonzero(training)
        self.usual = np.array([[_commonest(row)] for row in values[:, training]])
        self.points, places = self._distinct(values[:, training])
        if len(self.points) > MOST_POINTS:  # keep as many samples, in random order, as that admits
            order = np.random.default_rng(0).permutation(len(self.samples))
            arrivals = np.sort(np.unique(places[order], return_index=True)[1])
            self.samples = self.samples[order[: arrivals[MOST_POINTS]]]
            self.points, places = self._distinct(values[:, self.samples])
        distances = _distances(self.points, self.points)
        self.fit = tuned_fit(distances, places, labels[self.samples], len(values))

    def scores(self, values: np.ndarray) -> np.ndarray:
        new, places = self._distinct(values)
        parts = np.array_split(new, 1 + len(new) // MOST_POINTS)
        scores = [self.fit.scores(_distances(part, self.points)) for part in parts]
        return np.concatenate(scores)[places]

    def _distinct(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The distinct samples, one a row, and which of them each sample is."""
        values = np.where(np.isnan(values), self.usual, values)
        order = np.lexsort(values)
        ordered = values[:, order]
        new = np.concatenate([[True], (ordered[:, 1:] != ordered[:, :-1]).any(axis=0)])
        places = np.empty(len(order), np.int64)
        places[order] = new.cumsum() - 1
        return ordered.T[new], places


@lru_cache(maxsize=2)  # methods that are compared often select the same variables
def _model(data: Dataset, rows: tuple[int, ...]) -> Model:
    assert data.group is not None
    values = values_of(data, np.array(rows, np.int64))
    return Model(values, data.group, confounders_of(data).matched)


def _commonest(row: np.ndarray) -> float:
    distinct, counts = np.unique(row[~np.isnan(row)], return_counts=True)
    return distinct[counts.argmax()] if len(counts) else 0.0


def _distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (a * a).sum(axis=1)[:, None] + (b * b).sum(axis=1) - 2 * a @ b.T
