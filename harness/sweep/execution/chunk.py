"""What goes to a worker, and what comes back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from harness.plugins.plugin import Configured
from harness.sweep.planning.cell import Cell

STATUSES = ("ok", "failed", "timeout", "skipped")
OK, FAILED, TIMEOUT, SKIPPED = range(4)


class Batch(NamedTuple):
    """Some methods to run on a range of one cell's replicates."""

    cell: Cell
    methods: tuple[Configured, ...]
    replicates: range
    seed: int
    metrics: tuple[Configured, ...]
    timeout: float | None
    budget: float  # seconds, after which the worker returns what it has

    @property
    def parts(self) -> list[Configured]:
        return [*self.cell.parts, *self.methods, *self.metrics]


@dataclass
class Chunk:
    """One method's rows for consecutive replicates."""

    start: int
    statuses: np.ndarray
    messages: dict[int, str]  # by replicate
    task: str | None = None
    metrics: list[str] = field(default_factory=list)
    values: np.ndarray = field(default_factory=lambda: np.empty((1, 0)))
    tables: dict[str, dict[str, Any]] = field(default_factory=dict)  # from the Tally
    inputs: list[str] = field(default_factory=list)  # the Dataset fields that the method used
    cost: float = 0.0  # seconds for its whole batch, compilation aside

    @property
    def stop(self) -> int:
        return self.start + len(self.statuses)


class Fault(NamedTuple):
    """A worker died, or was killed for taking too long."""

    replicate: int
    method: int | None  # its place in the batch; None if the generator was running
    status: int
    message: str


Outcome = list[Chunk] | Fault
