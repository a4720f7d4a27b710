"""Kernel ridge regression of a binary outcome, tuned by cross-validation on its own samples.

Samples with the same genotypes are merged into one weighted point, which is exact. Every fold's
predictions follow from one inverse over all the points, so no fold is refitted.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dtrmm
from scipy.linalg.lapack import dlauum, dpotrf, dpotrs, dtrtri

from harness.stats.jit import kernel, vector_kernel
from harness.stats.ranking import ranking_areas

WIDTHS = (0.01, 0.1, 1, 10)  # γ, times the number of variables
PENALTIES = (1, 1e-2, 1e-4, 1e-6, 1e-8, 1e-10)  # λ
FOLDS = 10
SMALL_TRIANGLE = 64


class Fit(NamedTuple):
    gamma: float
    penalty: float
    weights: np.ndarray  # per point
    auc: float  # the mean over the folds
    out_of_fold: np.ndarray  # each sample's score from the other folds

    def scores(self, distances: np.ndarray) -> np.ndarray:
        """From squared distances to the points, a row for each new sample."""
        return np.exp(-self.gamma * distances) @ self.weights


def tuned_fit(distances: np.ndarray, points: np.ndarray, labels: np.ndarray, variables: int) -> Fit:
    """The best fit on the grid; of equals, the most penalised and then the smoothest.

    `distances` are squared, between distinct points, and `points` gives each sample's.
    """
    folds = deal_folds(labels)
    fits = (
        fit
        for width in WIDTHS
        for fit in cross_validated(distances, points, labels, folds, width / max(variables, 1))
    )
    return max(fits, key=lambda fit: (round(np.nan_to_num(fit.auc), 12), fit.penalty, -fit.gamma))


def deal_folds(labels: np.ndarray) -> np.ndarray:
    """Each sample's fold. They are stratified, and the same whenever the labels are."""
    order = np.random.default_rng(0).permutation(len(labels))
    count = min(FOLDS, max(min(labels.sum(), (~labels).sum()), 2))
    folds = np.empty(len(labels), np.int64)
    folds[order[labels[order].argsort(kind="stable")]] = np.arange(len(labels)) % count
    return folds


def cross_validated(
    distances: np.ndarray, points: np.ndarray, labels: np.ndarray, folds: np.ndarray, gamma: float
) -> list[Fit]:
    """A fit for each penalty, but any too small to outweigh the kernel's rounding errors."""
    counts = np.bincount(points).astype(float)
    means = np.bincount(points, 2.0 * labels - 1) / counts
    similarity, fits = np.exp(-gamma * distances), []
    for penalty in PENALTIES:
        system = similarity.copy()
        system.flat[:: len(system) + 1] += penalty / counts
        factor, failed = dpotrf(system.T, lower=True, overwrite_a=True, clean=False)
        if not failed:
            weights = dpotrs(factor, means, lower=True)[0]
            inverse = dlauum(_inverted(factor), lower=True, overwrite_c=True)[0].T
            auc, scores = _folds(inverse, weights, penalty, points, labels, folds)
            fits.append(Fit(gamma, penalty, weights, auc, scores))
    return fits


def _inverted(lower: np.ndarray) -> np.ndarray:
    """A lower triangle's inverse, in its place. By halves, it is quicker than LAPACK's own."""
    if len(lower) <= SMALL_TRIANGLE:
        lower[:] = dtrtri(lower, lower=True)[0]
    else:
        half = len(lower) // 2
        first, second = _inverted(lower[:half, :half]), _inverted(lower[half:, half:])
        corner = dtrmm(-1, first, lower[half:, :half], side=True, lower=True)
        lower[half:, :half] = dtrmm(1, second, corner, lower=True, overwrite_b=True)
    return lower


@kernel
def _folds(
    inverse: np.ndarray,
    weights: np.ndarray,
    penalty: float,
    points: np.ndarray,
    labels: np.ndarray,
    folds: np.ndarray,
) -> tuple[float, np.ndarray]:
    """With B the inverse over unmerged samples, a fold f's residuals solve B[f, f] r = (B y)[f].

    Here that system is merged by point too. Only the upper triangle of `inverse` is read.
    """
    n, size, count = len(points), len(weights), folds.max() + 1
    held, sums = np.zeros((2, count + 1, size))  # the last row is over all folds
    for i in range(n):
        for fold in (folds[i], count):
            held[fold, points[i]] += 1
            sums[fold, points[i]] += 2.0 * labels[i] - 1
    counts = held[count]
    scores, predicted, members = np.empty(n), np.empty(size), np.empty(size, np.int64)
    fold_scores, fold_labels, total = np.empty(n), np.empty(n, np.bool_), 0.0
    for fold in range(count):
        k = 0
        for point in range(size):
            members[k] = point
            k += held[fold, point] > 0
        system = np.empty((k + 1, k))
        for a in range(k):
            p = members[a]
            for b in range(a, k):
                system[b, a] = inverse[p, members[b]] / (counts[p] * counts[members[b]])
            system[a, a] += (1 / held[fold, p] - 1 / counts[p]) / penalty
            surplus = sums[fold, p] / held[fold, p] - sums[count, p] / counts[p]
            system[k, a] = weights[p] / counts[p] + surplus / penalty
        _solve(system)
        for a in range(k):
            p = members[a]
            predicted[p] = (sums[fold, p] - system[k, a]) / held[fold, p]
        k = 0
        for i in range(n):
            if folds[i] == fold:  # rounded, or noise that depends on the label would break ties
                scores[i] = fold_scores[k] = np.rint(predicted[points[i]] * 1e9) / 1e9
                fold_labels[k] = labels[i]
                k += 1
        total += ranking_areas(fold_scores[:k], fold_labels[:k])[0]
    return total / count, scores


@vector_kernel
def _solve(system: np.ndarray) -> None:
    """Solve for the last row in place, from the lower triangle of a positive matrix above it.

    With `least_squares` instead, tuning takes 1.8 times as long on four SNPs.
    """
    k = system.shape[1]
    ratios, pivots = np.empty(k), np.empty(k)
    for b in range(k):
        for c in range(b):
            ratios[c] = system[b, c] / pivots[c]
        for a in range(np.uint64(b), np.uint64(k + 1)):
            known = 0.0
            for c in range(b):
                known += system[a, c] * ratios[c]
            system[a, b] -= known
        pivots[b] = system[b, b]
    for b in range(k - 1, -1, -1):
        value = system[k, b] = system[k, b] / pivots[b]
        for c in range(b):
            system[k, c] -= value * system[b, c]
