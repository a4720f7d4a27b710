"""Notice early that a method does not work."""

from __future__ import annotations

from collections import Counter, defaultdict

import numpy as np

from harness.errors import InputError
from harness.sweep.execution.chunk import FAILED, OK, TIMEOUT, Chunk
from harness.sweep.execution.schedule import Span
from harness.sweep.planning.plan import Unit
from harness.terminal import warn

TRIALS = 3


def split_off_trial(spans: list[Span]) -> tuple[list[Span], list[Span]]:
    """A few replicates for each of the user's own methods, to run first; and the rest."""
    trial, rest, met = [], [], set[str]()
    for span in spans:
        own = {unit.method.plugin.name for unit in span.units if not unit.method.plugin.built_in}
        if own - met and span.replicates.start == 0:
            met |= own
            trial.append(span._replace(replicates=span.replicates[:TRIALS]))
            span = span._replace(replicates=span.replicates[TRIALS:])
        if span.replicates:
            rest.append(span)
    return trial, rest


def refuse_invalid_results(tried: list[tuple[Unit, Chunk]]) -> None:
    """Stop if a method only ever returned something that is not a result."""
    messages: dict[str, list[str]] = defaultdict(list)
    for unit, chunk in tried:
        replicates = range(chunk.start, chunk.stop)
        messages[unit.method.plugin.name] += [chunk.messages.get(r, "") for r in replicates]
    for name, texts in messages.items():
        if all(text.startswith(f"{name} returned ") for text in texts):
            raise InputError(texts[0])


class FailureWatch:
    """Says at once when a method has failed a few times and has never worked."""

    def __init__(self) -> None:
        self.failures = Counter[str]()
        self.settled: set[str] = set()

    def see(self, unit: Unit, chunk: Chunk) -> None:
        if unit.label in self.settled:
            return
        failed = np.flatnonzero(np.isin(chunk.statuses, (FAILED, TIMEOUT)))
        self.failures[unit.label] += len(failed)
        if OK in chunk.statuses:
            self.settled.add(unit.label)
        elif self.failures[unit.label] >= TRIALS:
            self.settled.add(unit.label)
            message = chunk.messages[chunk.start + failed[0]]
            warn(f"{unit.label} has failed every time so far: {message}")
