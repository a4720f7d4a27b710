"""Logistic regression, and score tests of variables that are held as bit sets."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from harness.stats.jit import inline_kernel, inner_kernel, integer, kernel, vector_kernel
from harness.stats.tails import log_chi2_tail

MOST_STEPS, LONGEST_STEP = 40, 5.0  # the latter in any sample's log odds
SETTLED = 1e-5  # the deviance that a further step would gain
SUREST = 30.0  # log odds
EXPLAINED = 2e-5  # what is left of a column that earlier ones determine, in single precision
# Each byte's bits as eight floats, which are copied two at a time.
OCTET_FLAGS = (np.arange(256)[:, None] >> np.arange(8) & 1).astype(np.float32).view(np.uint64)


class Fit(NamedTuple):
    """Its columns are the predictors, and then the working residual."""

    log_odds: np.ndarray
    weighted: np.ndarray  # a row per column, times the samples' weights
    rooted: np.ndarray  # the same with the roots of the weights
    products: np.ndarray  # the columns' weighted sums of squares and products: the upper triangle
    slope: float  # of the last predictor
    information: float  # about that slope

    def deviance(self, outcome: np.ndarray, included: np.ndarray) -> float:
        return 2 * float(np.logaddexp(0, np.where(outcome, -1, 1) * self.log_odds) @ included)


def fit(design: np.ndarray, outcome: np.ndarray, included: np.ndarray, start: np.ndarray) -> Fit:
    """On the `included` samples, from the log odds `start`, which the design must be able to give.

    The design has a row per predictor. One that repeats earlier ones is passed over.
    """
    outcome, included = np.array(outcome, bool), np.array(included, bool)  # of the compiled type
    return Fit(*_newton(np.ascontiguousarray(design, float), outcome, included, start.copy()))


@vector_kernel
def _newton(
    design: np.ndarray, outcome: np.ndarray, included: np.ndarray, log_odds: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, float, float]:
    k, n = design.shape
    roots, change, step = np.empty(n), np.empty(n), np.empty(k)
    rooted, products = np.empty((k + 1, n)), np.zeros((k + 1, k + 1))
    slope = information = 0.0
    for steps in range(MOST_STEPS + 1):
        for i in range(n):
            roots[i] = rooted[k, i] = 0.0
            if included[i]:
                half = math.exp(min(max(log_odds[i], -SUREST), SUREST) / 2)
                roots[i] = half / (1 + half * half)
                rooted[k, i] = 1 / half if outcome[i] else -half
        for a in range(k):
            for i in range(n):
                rooted[a, i] = design[a, i] * roots[i]
        for a in range(k + 1):
            for b in range(a, k + 1):
                total = 0.0
                for i in range(n):
                    total += rooted[a, i] * rooted[b, i]
                products[a, b] = total
        gain, information = _solve(products, step)
        if gain < SETTLED or steps == MOST_STEPS:
            break
        change[:] = 0
        for a in range(k):
            for i in range(n):
                change[i] += step[a] * design[a, i]
        longest = LONGEST_STEP
        for i in range(n):
            longest = max(longest, abs(change[i]) * included[i])
        for i in range(n):
            log_odds[i] += LONGEST_STEP / longest * change[i]
        slope += LONGEST_STEP / longest * step[-1]
    return log_odds, _scaled(rooted, roots), rooted, products, slope + step[-1], information


@inner_kernel
def _scaled(rows: np.ndarray, factors: np.ndarray) -> np.ndarray:
    scaled = np.empty(rows.shape, np.float32)
    for a in range(len(rows)):
        for i in range(len(factors)):
            scaled[a, i] = rows[a, i] * factors[i]
    return scaled


@inner_kernel
def _solve(products: np.ndarray, step: np.ndarray) -> tuple[float, float]:
    """Regress the last column on the others. Returns the sum explained, and the last pivot."""
    matrix, k = products.copy(), len(step)
    for a in range(k):
        if matrix[a, a] > 1e-10 * products[a, a]:
            _sweep(matrix, a)
        else:
            matrix[a, a] = 0.0
    for a in range(k - 1, -1, -1):
        total = matrix[a, k]
        for b in range(a + 1, k):
            total -= matrix[a, b] * step[b]
        step[a] = total / matrix[a, a] if matrix[a, a] > 0 else 0.0
    return products[k, k] - matrix[k, k], matrix[k - 1, k - 1]


class Scores(NamedTuple):
    """Of each variable: as a count of alleles, and then as a factor."""

    score: np.ndarray
    information: np.ndarray
    statistic: np.ndarray
    df: np.ndarray


def score_tests(planes: np.ndarray, null: Fit, members: np.ndarray) -> Scores:
    """Rao's test of adding each variable to a model, on the samples that have that variable.

    The model's first predictor is 1. Its samples are the bits of a bit set, such as `members`,
    which holds those that were included.
    """
    sums = level_sums(planes, null.weighted)
    return Scores(*_score_tests(planes, sums, members, null.rooted, null.products))


@kernel
def log_chi2_tails(statistics: np.ndarray, df: np.ndarray) -> np.ndarray:
    tails = np.empty(len(statistics))
    for k in range(len(statistics)):
        tails[k] = log_chi2_tail(statistics[k], integer(df[k]))
    return tails


@vector_kernel
def level_sums(planes: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """By variable, level after the first, and row of `columns`: the sum over those samples."""
    count, levels, words = planes.shape
    octets = planes.reshape(count * levels, words).view(np.uint8)
    flags = np.empty((levels - 1, 64 * words), np.float32)
    pairs = flags.view(np.uint64)
    sums = np.empty((count, levels - 1, len(columns)))
    for row in range(count):
        for level in range(levels - 1):
            for byte in range(8 * words):
                octet, first = (
                    octets[np.uint64(row * levels + level + 1), byte],
                    np.uint64(4 * byte),
                )
                for pair in range(4):
                    pairs[level, first + np.uint64(pair)] = OCTET_FLAGS[octet, pair]
        for column in range(len(columns)):
            for level in range(levels - 1):
                total = np.float32(0)
                for i in range(64 * words):
                    total += flags[level, i] * columns[column, i]
                sums[row, level, column] = total
    return sums


@kernel
def _score_tests(
    planes: np.ndarray,
    sums: np.ndarray,
    members: np.ndarray,
    rooted: np.ndarray,
    products: np.ndarray,
) -> tuple[np.ndarray, ...]:
    """The predictors are swept out of a matrix of products, of which the upper triangle is kept.

    Its rows are the predictors, each level's indicator, the count of alleles and the residual.
    """
    count, levels, width = sums.shape
    k = width - 1
    allele, residual = k + levels, k + levels + 1
    score, information, statistic = np.zeros(count), np.zeros(count), np.zeros(count)
    df = np.zeros(count, np.int32)
    matrix, called = np.empty((residual + 1, residual + 1)), np.empty((width, width))
    for row in range(count):
        _products_where_called(planes, row, members, rooted, products, called)
        matrix[:] = 0
        for a in range(k):
            for b in range(a, k):
                matrix[a, b] = called[a, b]
            matrix[a, residual] = called[a, k]
        for level in range(levels):
            for a in range(k):
                matrix[a, k + level] = sums[row, level, a]
                matrix[a, allele] += (level + 1) * sums[row, level, a]
            matrix[k + level, k + level] = sums[row, level, 0]
            matrix[k + level, residual] = sums[row, level, k]
            matrix[allele, allele] += (level + 1) ** 2 * sums[row, level, 0]
            matrix[allele, residual] += (level + 1) * sums[row, level, k]
        before = matrix[allele, allele]
        for a in range(k):
            if matrix[a, a] > EXPLAINED * products[a, a]:
                _sweep(matrix, a)
        if matrix[allele, allele] > EXPLAINED * before:
            score[row], information[row] = matrix[allele, residual], matrix[allele, allele]
        for a in range(k, allele):
            if matrix[a, a] > EXPLAINED * sums[row, a - k, 0]:
                statistic[row] += matrix[a, residual] ** 2 / matrix[a, a]
                df[row] += 1
                _sweep(matrix, a)
    return score, information, statistic, df


@inline_kernel
def _products_where_called(
    planes: np.ndarray,
    row: int,
    members: np.ndarray,
    rooted: np.ndarray,
    products: np.ndarray,
    out: np.ndarray,
) -> None:
    for a in range(len(out)):
        for b in range(a, len(out)):
            out[a, b] = products[a, b]
    for word in range(len(members)):
        missing = members[word]
        for level in range(planes.shape[1]):
            missing &= ~planes[row, level, word]
        while missing:
            rest = missing & (missing - np.uint64(1))
            i = 64 * word + int(np.log2(float(missing ^ rest)) + 0.5)
            missing = rest
            for a in range(len(out)):
                for b in range(a, len(out)):
                    out[a, b] -= rooted[a, i] * rooted[b, i]


@inline_kernel
def _sweep(matrix: np.ndarray, pivot: int) -> None:
    for a in range(pivot + 1, len(matrix)):
        slope = matrix[pivot, a] / matrix[pivot, pivot]
        for b in range(a, len(matrix)):
            matrix[a, b] -= slope * matrix[pivot, b]
