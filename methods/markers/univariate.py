"""The top variables of an ordinary association scan."""

from typing import Any

import numpy as np

from harness.model import Dataset, Markers

from .scan import Scan, ranked


def univariate(data: Dataset, *, top: int, test: str, **quality: Any) -> Markers:
    scan = Scan(data, **quality)
    tests = scan.trend if test == "trend" and scan.snps else scan.factors
    rows = np.flatnonzero(scan.kept & tests.reliable & (tests.log_p < 0))
    if len(rows) > top:  # sort only the best, and those that tie with the last of them
        log_p = tests.log_p[rows]
        rows = rows[log_p <= np.partition(log_p, top - 1)[top - 1] * (1 - 1e-8)]
    best = ranked(tests, rows)[:top].tolist()
    return scan.markers([best] if best else [], tests)
