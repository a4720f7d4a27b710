"""Quality control of SNPs, from their counts by class (controls, cases) and genotype."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from harness.association.sex import HAPLOID, on_chromosomes
from harness.model import Dataset
from harness.stats.g_test import marginal_tests
from harness.stats.jit import kernel
from harness.stats.multiple import adjust

STEPS = ("call rate", "allele frequency", "Hardy-Weinberg", "missing calls")
KEPT, CALL_RATE, FREQUENCY, EQUILIBRIUM, MISSING = -1, 0, 1, 2, 3
MISSINGNESS_FDR = 0.05


class Thresholds(NamedTuple):
    call_rate: float
    maf: float
    hwe: float


def failed_steps(
    tables: np.ndarray,
    sizes: tuple[int, int],
    data: Dataset,
    excused: Callable[[np.ndarray], np.ndarray] | None = None,
    *,
    call_rate: float,
    maf: float,
    hwe: float,
    hwe_samples: str,
    missing: str,
) -> np.ndarray:
    """For each SNP the first of STEPS that it fails, or KEPT. `sizes` counts each class.

    SNPs that are haploid in some samples need not be in equilibrium, nor those that are `excused`.
    """
    n = sum(sizes)
    limits = Thresholds(float(call_rate), float(maf), float(hwe))
    rest = hwe_samples == "all", _log_factorials(n)
    steps, gaps = _filter(tables, n, limits, *rest)
    if len(rows := np.flatnonzero(steps == EQUILIBRIUM)):
        spared = on_chromosomes(data, HAPLOID)[rows]
        rows = rows[spared | excused(rows) if excused else spared]
        steps[rows], gaps[rows] = _filter(tables[rows], n, limits._replace(hwe=0.0), *rest)
    incomplete = np.flatnonzero(gaps)
    if missing == "drop":
        steps[incomplete] = MISSING
    elif missing == "test":
        steps[incomplete[missingness_tests(tables, incomplete, sizes)[2]]] = MISSING
    return steps


def missingness_tests(
    tables: np.ndarray, rows: np.ndarray, sizes: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For these SNPs: missing calls by class, G²'s ln p for the two rates, and if they differ."""
    indicators, patterns = _indicator_tables(tables, rows, *sizes)
    log_p = marginal_tests(indicators, sum(sizes)).log_p[patterns]
    # Only a p-value under the rate can be a discovery, and its rank is the same among those.
    small = np.flatnonzero(log_p <= math.log(MISSINGNESS_FDR))
    differs = np.zeros(len(rows), bool)
    differs[small] = adjust(np.exp(log_p[small]), "fdr") * len(rows) <= MISSINGNESS_FDR * len(small)
    return indicators[:, :, 0].take(patterns, axis=0), log_p, differs


@kernel
def hardy_weinberg(first: int, heterozygotes: int, second: int) -> float:
    """The exact test's p-value, from the counts of the three genotypes."""
    total = extreme = 1.0  # probabilities relative to the observed count's
    for step in (-2, 2):
        term, h, a, b = 1.0, float(heterozygotes), float(first), float(second)
        while term > 1e-18:
            if step < 0:
                term *= h * (h - 1) / (4 * (a + 1) * (b + 1))
            else:
                term *= 4 * a * b / ((h + 2) * (h + 1))
            if term > 1e300:
                return 0.0
            h, a, b = h + step, a - step / 2, b - step / 2
            total += term
            extreme += term if term <= 1 + 1e-9 else 0.0
    return extreme / total


@lru_cache(maxsize=4)
def _log_factorials(n: int) -> np.ndarray:
    return gammaln(np.arange(1, 2 * n + 2))


@kernel
def _filter(
    tables: np.ndarray, n: int, limits: Thresholds, with_cases: bool, log_factorial: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The first three steps; and which SNPs pass them but have a missing call."""
    steps, gaps = np.empty(len(tables), np.int8), np.zeros(len(tables), np.bool_)
    call_rate, maf, hwe = limits
    log_hwe = np.log(hwe)
    for k in range(len(tables)):
        a, h, b = tables[k, 0, 0], tables[k, 0, 1], tables[k, 0, 2]
        all_a, all_h, all_b = a + tables[k, 1, 0], h + tables[k, 1, 1], b + tables[k, 1, 2]
        called = all_a + all_h + all_b
        if with_cases:
            a, h, b = all_a, all_h, all_b
        # The p-value is at least the probability of these very counts, which is quick to find.
        log_least = h * math.log(2) + log_factorial[a + h + b] - log_factorial[2 * (a + h + b)]
        log_least += log_factorial[2 * a + h] + log_factorial[2 * b + h]
        log_least -= log_factorial[a] + log_factorial[h] + log_factorial[b]
        if not called / n > call_rate:
            steps[k] = CALL_RATE
        elif not (2 * min(all_a, all_b) + all_h) / (2 * called) > maf:
            steps[k] = FREQUENCY
        elif log_least < log_hwe and hardy_weinberg(a, h, b) < hwe:
            steps[k] = EQUILIBRIUM
        else:
            steps[k], gaps[k] = KEPT, called < n
    return steps, gaps


@kernel
def _indicator_tables(
    tables: np.ndarray, rows: np.ndarray, controls: int, cases: int
) -> tuple[np.ndarray, np.ndarray]:
    """Tables of class by missing or called, and which is each SNP's. Common ones are shared."""
    indicators, patterns = np.empty((len(rows), 2, 2), np.int32), np.empty(len(rows), np.int64)
    seen, count = np.full((128, 128), -1, np.int32), 0
    for k in range(len(rows)):
        row = rows[k]
        a = controls - tables[row, 0, 0] - tables[row, 0, 1] - tables[row, 0, 2]
        b = cases - tables[row, 1, 0] - tables[row, 1, 1] - tables[row, 1, 2]
        common = max(a, b) < len(seen)
        if common and seen[a, b] >= 0:
            patterns[k] = seen[a, b]
            continue
        if common:
            seen[a, b] = count
        indicators[count, 0, 0], indicators[count, 0, 1] = a, controls - a
        indicators[count, 1, 0], indicators[count, 1, 1] = b, cases - b
        patterns[k] = count
        count += 1
    return indicators[:count], patterns
