"""The G² test of independence between discrete variables, with degrees of freedom as observed.

A test is reliable if it has five samples for each cell of its table.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from harness.stats.bits import count_both
from harness.stats.jit import inline_kernel, inner_kernel, integer, kernel
from harness.stats.tails import log_chi2_tail

SAMPLES_A_CELL = 5


class Tests(NamedTuple):
    """Vectors with an entry for each variable tested."""

    statistic: np.ndarray
    df: np.ndarray
    log_p: np.ndarray
    reliable: np.ndarray


def marginal_tests(tables: np.ndarray, n: int) -> Tests:
    """A test of each table of counts, none of which holds more than `n` samples."""
    return Tests(*_marginal(tables, _x_log_x(n)))


def conditional_tests(
    planes: np.ndarray, levels: np.ndarray, target: np.ndarray, rows: np.ndarray, given: np.ndarray
) -> Tests:
    """Each of these rows of `planes` against the target's bit sets, within the given rows' strata.

    `levels` counts each row's non-empty bit sets, and the target has no empty one.
    """
    x_log_x = _x_log_x(64 * planes.shape[2])
    return Tests(*_conditional(planes, levels, target, rows, given, x_log_x))


@lru_cache(maxsize=4)
def _x_log_x(most: int) -> np.ndarray:
    counts = np.arange(most + 1.0)
    return counts * np.log(np.maximum(counts, 1))


@inline_kernel
def _table_sums(tables: np.ndarray, k: int, x_log_x: np.ndarray) -> tuple[float, int, int, int]:
    """One table's G², its samples, and its non-empty rows and columns."""
    half, n, rows, columns = 0.0, 0, 0, 0
    for row in range(tables.shape[1]):
        total = 0
        for column in range(tables.shape[2]):
            total += tables[k, row, column]
            half += x_log_x[np.uint32(tables[k, row, column])]
        half -= x_log_x[np.uint32(total)]
        rows += total > 0
        n += total
    for column in range(tables.shape[2]):
        total = 0
        for row in range(tables.shape[1]):
            total += tables[k, row, column]
        half -= x_log_x[np.uint32(total)]
        columns += total > 0
    return max(2 * (half + x_log_x[np.uint32(n)]), 0.0), n, rows, columns


@kernel
def _marginal(tables: np.ndarray, x_log_x: np.ndarray) -> tuple[np.ndarray, ...]:
    count = len(tables)
    statistic, log_p = np.empty(count), np.empty(count)
    df, reliable = np.empty(count, np.int32), np.empty(count, np.bool_)
    for k in range(count):
        statistic[k], n, rows, columns = _table_sums(tables, k, x_log_x)
        free = max(rows - 1, 0) * max(columns - 1, 0)
        df[k], log_p[k] = free, log_chi2_tail(statistic[k], free)
        reliable[k] = n >= max(SAMPLES_A_CELL * rows * columns, 1)
    return statistic, df, log_p, reliable


@inner_kernel
def _strata(planes: np.ndarray, target: np.ndarray, given: np.ndarray) -> np.ndarray:
    """For each occupied combination of the given rows' levels, a bit set per target class."""
    classes, words = target.shape
    sets = target.copy()
    for row in given:
        finer = np.empty((len(sets) * planes.shape[1], words), np.uint64)
        size = 0
        for first in range(0, len(sets), classes):
            for level in range(planes.shape[1]):
                occupied = np.uint64(0)
                for kind in range(classes):
                    for word in range(words):
                        both = sets[np.uint64(first + kind), word] & planes[row, level, word]
                        finer[np.uint64(size + kind), word] = both
                        occupied |= both
                size += classes if occupied else 0
        sets = finer[:size]
    return sets


@kernel
def _conditional(
    planes: np.ndarray,
    levels: np.ndarray,
    target: np.ndarray,
    rows: np.ndarray,
    given: np.ndarray,
    x_log_x: np.ndarray,
) -> tuple[np.ndarray, ...]:
    count, classes, width = len(rows), len(target), planes.shape[1]
    statistic, log_p = np.empty(count), np.empty(count)
    df, reliable = np.empty(count, np.int32), np.empty(count, np.bool_)
    sets = planes.reshape(len(planes) * width, planes.shape[2])
    strata = _strata(planes, target, given)
    tables = np.empty((len(strata) // classes, classes, width), np.int32)
    counts = tables.reshape(len(strata), width)
    cells = float(classes)
    for row in given:
        cells *= levels[row]
    for k in range(count):
        first = rows[k] * width
        for stratum in range(len(strata)):
            for level in range(width):
                counts[stratum, level] = count_both(sets, first + level, strata, stratum)
        total, free, samples = 0.0, 0, 0
        for stratum in range(len(tables)):
            part, n, seen_classes, seen_levels = _table_sums(tables, stratum, x_log_x)
            total += part
            free += max(seen_classes - 1, 0) * max(seen_levels - 1, 0)
            samples += n
        statistic[k], df[k], log_p[k] = total, free, log_chi2_tail(total, free)
        reliable[k] = samples >= SAMPLES_A_CELL * cells * levels[rows[k]]
    return statistic, df, log_p, reliable


@kernel
def trend_tests(tables: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cochran and Armitage's χ² and ln p, for tables of controls and cases by allele count."""
    statistic, log_p = np.zeros(len(tables)), np.zeros(len(tables))
    for k in range(len(tables)):
        n = cases = total = squares = in_cases = 0.0
        for level in range(tables.shape[2]):
            both = float(tables[k, 0, level] + tables[k, 1, level])
            n, total, squares = n + both, total + level * both, squares + level * level * both
            cases, in_cases = cases + tables[k, 1, level], in_cases + level * tables[k, 1, level]
        spread = (n * squares - total * total) * cases * (n - cases)
        if spread > 0:
            statistic[k] = n * (n * in_cases - total * cases) ** 2 / spread
            log_p[k] = log_chi2_tail(statistic[k], integer(1))
    return statistic, log_p
