"""The user's own metrics. An error in one costs that metric, and nothing else."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np

from harness.errors import InputError
from harness.model import Result, Truth
from harness.plugins.failures import describe
from harness.plugins.plugin import Configured
from harness.plugins.task import metrics_of

RESERVED = ("topology", "data", "method", "replicate", "status", "message", "unit", "seconds")


class OwnMetrics:
    def __init__(self, metrics: Iterable[Configured]) -> None:
        self.functions = {metric.plugin.name: metric.bind() for metric in metrics}

    def __call__(self, result: Result, truth: Truth) -> tuple[dict[str, float], str]:
        """Their values, and what went wrong, if anything. Each gives a number, or some by name."""
        row: dict[str, float] = {}
        faults = []
        for name, metric in self.functions.items():
            try:
                value = metric(result, truth)
                named = value if isinstance(value, Mapping) else {name: value}
                row |= {str(key): np.nan if n is None else float(n) for key, n in named.items()}
            except (Exception, SystemExit) as error:
                faults.append(f"The metric {name} raised {describe(error)}")
        if taken := row.keys() & {*metrics_of(truth.task), *RESERVED}:
            raise InputError(f"A metric cannot be called '{min(taken)}': that column exists.")
        return row, " ".join(faults)
