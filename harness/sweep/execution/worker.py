"""The replicate loop: generate, infer, score. No pandas, Hydra, MLflow or files."""

from __future__ import annotations

import random
from collections.abc import Mapping
from time import perf_counter
from typing import Any

import numpy as np
from numba.core import event

from harness.errors import InputError, Unsuitable
from harness.metrics.tally import Tally
from harness.model import Dataset, Truth
from harness.plugins.failures import describe
from harness.plugins.method import Method
from harness.plugins.plugin import Configured
from harness.plugins.task import score, scorer
from harness.sweep.execution.chunk import FAILED, OK, SKIPPED, Batch, Chunk
from harness.sweep.execution.heartbeat import COMPILING, GENERATING, REPLICATE, STEP, heartbeat
from harness.sweep.planning.cell import Simulator
from harness.sweep.planning.seeds import Streams

LONGEST_MESSAGE = 500
RESERVED = ("topology", "data", "method", "replicate", "status", "message", "unit")


def run_batch(batch: Batch, heartbeat_file: str) -> list[Chunk]:
    """A chunk per method, over as many of the replicates as the time budget allows."""
    beat = heartbeat(heartbeat_file)
    COMPILER.beat = beat
    _require_unchanged(batch)
    simulate = Simulator(batch.cell, batch.seed)
    runs = [MethodRun(batch, method, simulate.draw_graph is None) for method in batch.methods]
    began, cost = perf_counter() - COMPILER.seconds, 0.0
    for replicate in batch.replicates:
        beat[STEP], beat[REPLICATE] = GENERATING, replicate
        try:
            data, truth = simulate(replicate)
        except InputError:
            raise
        except Exception as error:
            for run in runs:
                run.record(replicate, FAILED, f"The generator raised {describe(error)}")
        else:
            for step, run in enumerate(runs):
                run.attempt(replicate, data, truth, beat, step)
        if (cost := perf_counter() - COMPILER.seconds - began) > batch.budget:
            break
    _require_unchanged(batch)
    return [run.chunk(cost) for run in runs]


def _require_unchanged(batch: Batch) -> None:
    for part in batch.parts:
        if not part.plugin.built_in:
            part.plugin.require_unchanged()


class MethodRun:
    """One method's rows within a batch."""

    def __init__(self, batch: Batch, method: Configured, same_graph: bool) -> None:
        self.method = Method(method)
        self.answer = method.plugin.traits.get("task")
        self.streams = Streams(batch.seed, batch.cell.identity, method.plugin.name)
        self.extra_metrics = {metric.plugin.name: metric.bind() for metric in batch.metrics}
        self.tally = Tally(same_graph)
        self.start = batch.replicates.start
        self.task: str | None = None
        self.rows: list[dict[str, float]] = []
        self.statuses: list[int] = []
        self.messages: dict[int, str] = {}

    def attempt(self, replicate: int, data: Dataset, truth: Truth, beat: Any, step: int) -> None:
        method, self.task = self.method, truth.task
        rng = (
            self.streams.rng(replicate) if method.takes_rng or not method.plugin.built_in else None
        )
        if rng is not None and not method.plugin.built_in:
            _seed_globals(rng)
        beat[STEP] = ~step
        try:
            if self.answer:
                scorer(truth.task, self.answer)  # refuses another task's method before it runs
            data, finish = method.admit(data)
            beat[STEP] = step
            start = perf_counter() - COMPILER.seconds
            value = method.call(data, rng)
            seconds = perf_counter() - COMPILER.seconds - start
            beat[STEP] = ~step
            result = finish(value)
            extras = self._extras(result, truth) if self.extra_metrics else None
            row = score(result, truth, self.tally)
        except Unsuitable as reason:
            self.record(replicate, SKIPPED, str(reason))
        except (Exception, SystemExit) as error:
            self.record(replicate, FAILED, describe(error))
        else:
            row["seconds"] = seconds
            if extras and (taken := extras.keys() & {*row, *RESERVED}):
                raise InputError(f"A metric cannot be called '{min(taken)}': that column exists.")
            self.rows.append(row | extras if extras else row)
            self.statuses.append(OK)

    def record(self, replicate: int, status: int, message: str) -> None:
        self.rows.append({})
        self.statuses.append(status)
        self.messages[replicate] = message[:LONGEST_MESSAGE]

    def chunk(self, cost: float) -> Chunk:
        layouts = dict.fromkeys(map(tuple, self.rows))
        metrics = list(dict.fromkeys(name for layout in layouts for name in layout))
        if len(layouts) == 1:
            values = [list(row.values()) for row in self.rows]
        else:
            values = [[row.get(name, np.nan) for name in metrics] for row in self.rows]
        statuses, table = np.array(self.statuses, np.int8), np.array(values, dtype=float)
        rest = self.tally.tables(), sorted(self.method.inputs), cost
        return Chunk(self.start, statuses, self.messages, self.task, metrics, table, *rest)

    def _extras(self, result: Any, truth: Truth) -> dict[str, float]:
        """A user's metric gives a number, or several by name."""
        row = {}
        for name, metric in self.extra_metrics.items():
            try:
                value = metric(result, truth)
                for key, number in (value if isinstance(value, Mapping) else {name: value}).items():
                    row[str(key)] = np.nan if number is None else float(number)
            except Exception as error:
                raise InputError(f"The metric {name} raised {describe(error)}") from None
        return row


class CompilerClock(event.Listener):
    """Time spent compiling or loading kernels, which counts against no method."""

    def __init__(self) -> None:
        self.seconds = self.began = 0.0
        self.depth = 0
        self.beat: Any = None

    def on_start(self, _: object) -> None:
        self.depth += 1
        if self.depth == 1:
            self.began, self.beat[COMPILING] = perf_counter(), 1

    def on_end(self, _: object) -> None:
        self.depth -= 1
        if self.depth == 0:
            self.seconds += perf_counter() - self.began
            self.beat[COMPILING] = 0


COMPILER = CompilerClock()
COMPILER.beat = [0] * 3
event.register("numba:compiler_lock", COMPILER)


def _seed_globals(rng: np.random.Generator) -> None:
    """A user's method may draw from the global generators; it keeps the seed promise anyway."""
    seed = rng.bit_generator.random_raw() >> 32
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
