"""The top variables of an ordinary association scan."""

from typing import Any

import numpy as np

from harness.model import Dataset, Markers
from harness.stats.g_test import Tests, marginal_tests, trend_tests

from .scan import Scan, ranked


def univariate(data: Dataset, *, top: int, test: str, **quality: Any) -> Markers:
    scan = Scan(data, **quality)
    if additive := test == "trend" and scan.snps:
        statistic, log_p = trend_tests(scan.tables)
        tests = Tests(statistic, np.ones(len(log_p), np.int32), log_p, scan.kept)
    else:
        tests = marginal_tests(scan.tables, data.n)
    tests = scan.adjustment.marginal(tests, scan.kept, additive)
    rows = np.flatnonzero(scan.kept & tests.reliable & (tests.log_p < 0))
    if len(rows) > top:  # sort only the best, and those that tie with the last of them
        log_p = tests.log_p[rows]
        rows = rows[log_p <= np.partition(log_p, top - 1)[top - 1] * (1 - 1e-8)]
    best = ranked(tests, rows)[:top].tolist()
    return scan.markers([best] if best else [], tests)
