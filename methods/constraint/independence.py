"""One run's sequence of Fisher's z tests, at a fixed level or under online FDR control."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from harness.stats.correlation import fisher_z, two_sided_p
from harness.stats.jit import inline_kernel, inner_kernel, kernel, lean_kernel
from harness.stats.least_squares import partial_correlation

from .crowding import USUAL_SUBSETS, widest_pool

FIXED, LOND, ADDIS = range(3)
CONTROLS = {"none": FIXED, "lond": LOND, "addis": ADDIS}
MADE, REJECTED, SPENT = range(3)  # Tests.counts; ADDIS spends on p-values in (τλ, τ]
TAU, LAMBDA = 0.5, 0.25


class Settings(NamedTuple):
    n: int
    control: int
    rate: float  # the fixed level, or the FDR
    subsets: int  # the most conditioning sets of one size for a pair
    pool: int  # how many candidates are kept where there would be more sets

    @staticmethod
    @lru_cache(maxsize=64)
    def of(n: int, control: int, rate: float, subsets: int = USUAL_SUBSETS) -> "Settings":
        return Settings(n, control, rate, subsets, widest_pool(subsets))


class Tests(NamedTuple):
    correlation: np.ndarray
    n: int
    control: int
    rate: float
    logged: bool
    counts: np.ndarray
    given: np.ndarray  # the caller puts the next test's conditioning set here
    work: np.ndarray
    weakest: np.ndarray  # each pair's smallest |z| so far
    spent_at_rejection: list[int]
    gamma: list[float]  # ADDIS's spending sequence, as far as needed
    log: list[float]  # per test: x, y, p, level, the size of the conditioning set, its members


@inner_kernel
def new_tests(correlation: np.ndarray, settings: Settings, logged: bool) -> Tests:
    count, (n, control, rate, _, _) = len(correlation), settings
    depth = min(count, n) + 2
    return Tests(
        correlation,
        n,
        control,
        rate,
        logged,
        np.zeros(3, np.int64),
        np.empty(count, np.int64),
        np.empty((depth, depth)),
        np.full((count, count), np.inf),
        [0 for _ in range(0)],
        [_gamma(1)],
        [0.0 for _ in range(0)],
    )


@lean_kernel
def dependent(tests: Tests, x: int, y: int, size: int) -> bool:
    """Make the next test: is x dependent on y given the first `size` nodes of `tests.given`?"""
    z = 0.0
    if size < tests.n - 3:
        r = partial_correlation(tests.correlation, x, y, tests.given, size, tests.work)
        z = fisher_z(r, tests.n, size)
    p = two_sided_p(z)
    low, high = min(x, y), max(x, y)
    tests.weakest[low, high] = min(tests.weakest[low, high], z)

    counts = tests.counts
    counts[MADE] += 1
    level = tests.rate
    if tests.control == LOND:
        level *= 6 / (math.pi * counts[MADE]) ** 2 * (counts[REJECTED] + 1)
    elif tests.control == ADDIS:
        level = _advance_addis(tests, p)
    counts[REJECTED] += p <= level
    if tests.logged:
        _record(tests, x, y, size, p, level)
    return p <= level


@inline_kernel
def next_subset(positions: np.ndarray, size: int, count: int) -> bool:
    """Step to the next `size` positions out of `count`, in lexicographic order, if any."""
    i = size - 1
    while i >= 0 and positions[i] == count - size + i:
        i -= 1
    if i >= 0:
        positions[i] += 1
        for j in range(i + 1, size):
            positions[j] = positions[j - 1] + 1
    return i >= 0


@kernel
def pair_scores(marks: np.ndarray, weakest: np.ndarray) -> np.ndarray:
    """3 for a called direction, 2 for an undirected edge, 1 for the reverse of a call, else 0.

    To that is added z / (1 + z), from the pair's weakest test.
    """
    scores = np.zeros(marks.shape)
    for x in range(len(marks)):
        for y in range(x + 1, len(marks)):
            strength = weakest[x, y] / (1 + weakest[x, y])
            joined = 2 * (marks[x, y] | marks[y, x])
            lead = np.int64(marks[x, y]) - np.int64(marks[y, x])
            scores[x, y] = joined + lead + strength
            scores[y, x] = joined - lead + strength
    return scores


def log_table(log: np.ndarray, names: Sequence[str]) -> dict[str, Any]:
    """A row per test, in the order in which they were made."""
    starts, labels = _record_starts(log), np.array(names, dtype=object)

    def named(at: np.ndarray) -> np.ndarray:
        return labels[log[at].astype(np.int64)]

    p, level, sizes = (log[starts + field] for field in (2, 3, 4))
    given = np.full(len(starts), "", dtype=object)
    for place in range(int(sizes.max(initial=0))):
        rows = np.flatnonzero(sizes > place)
        member = named(starts[rows] + 5 + place)
        given[rows] = given[rows] + " " + member if place else member
    pairs = {"test": np.arange(len(starts)) + 1, "x": named(starts), "y": named(starts + 1)}
    return pairs | {"given": given, "p": p, "level": level, "dependent": p <= level}


@kernel
def _record_starts(log: np.ndarray) -> np.ndarray:
    starts = np.empty(len(log) // 5, np.int64)
    count = start = 0
    while start < len(log):
        starts[count] = start
        count, start = count + 1, start + 5 + int(log[start + 4])
    return starts[:count]


@inline_kernel
def _gamma(j: int) -> float:
    return 0.4374901658 / j**1.6


@inner_kernel
def _advance_addis(tests: Tests, p: float) -> float:
    """The level of the test that gave p, which then joins the history."""
    spent, level = tests.counts[SPENT], TAU * LAMBDA
    if p <= level or tests.logged:  # a larger p fails whatever the wealth
        # Bounds on the wealth usually give the verdict, so the whole sum is seldom needed.
        fineness = len(tests.spent_at_rejection) + 1 if tests.logged else 1
        least, most = _wealth(tests, fineness)
        while least < p <= most:
            fineness *= 4
            least, most = _wealth(tests, fineness)
        level = min(level, least)
    if p <= level:
        tests.spent_at_rejection.append(spent)
    elif TAU * LAMBDA < p <= TAU:
        tests.counts[SPENT] += 1
        tests.gamma.append(_gamma(spent + 2))
    return level


@inner_kernel
def _wealth(tests: Tests, fineness: int) -> tuple[float, float]:
    """Bounds on ADDIS's wealth, which meet once `fineness` exceeds the number of rejections.

    Older rejections earn ever less, and are taken in ever longer runs.
    """
    spent, then = tests.counts[SPENT], tests.spent_at_rejection
    initial, reward = TAU * LAMBDA * tests.rate / 2, TAU * (1 - LAMBDA) * tests.rate
    least = initial * tests.gamma[spent]
    if len(then):
        least -= initial * tests.gamma[spent - then[0]]
    most, end = least, len(then)
    while end:
        start = max(end - 1 - (len(then) - end) // fineness, 0)
        least += reward * (end - start) * tests.gamma[spent - then[start]]
        most += reward * (end - start) * tests.gamma[spent - then[end - 1]]
        end = start
    return least, most


@inner_kernel
def _record(tests: Tests, x: int, y: int, size: int, p: float, level: float) -> None:
    for value in (float(x), float(y), p, level, float(size)):
        tests.log.append(value)
    for i in range(size):
        tests.log.append(float(tests.given[i]))
