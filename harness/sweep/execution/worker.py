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
from harness.plugins.task import counter, evaluate, metrics_of
from harness.preparation.pipeline import Preparation
from harness.sweep.execution.chunk import FAILED, OK, SKIPPED, Batch, Chunk
from harness.sweep.execution.heartbeat import COMPILING, GENERATING, REPLICATE, STEP, heartbeat
from harness.sweep.planning.cell import Simulator
from harness.sweep.planning.seeds import Streams

LONGEST_MESSAGE = 500
RESERVED = ("topology", "data", "method", "replicate", "status", "message", "unit", "seconds")


def run_batch(batch: Batch, heartbeat_file: str) -> list[Chunk]:
    """A chunk per method, over as many of the replicates as the time budget allows."""
    beat = heartbeat(heartbeat_file)
    COMPILER.beat = beat
    _require_unchanged(batch)
    simulate = Simulator(batch.cell, batch.seed)
    source = batch.cell.data
    preparation = Preparation(**source.preparation_options) if source.plugin.about.raw else None
    runs = [MethodRun(batch, method, preparation, simulate.same_graph) for method in batch.methods]
    began, cost = perf_counter() - COMPILER.seconds, 0.0
    for replicate in batch.replicates:
        beat[STEP], beat[REPLICATE] = GENERATING, replicate
        try:
            data, truth = simulate(replicate)
            if preparation:
                data = preparation.normalise(data, [])
        except Unsuitable as reason:
            for run in runs:
                run.record(replicate, SKIPPED, str(reason))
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

    def __init__(
        self, batch: Batch, method: Configured, preparation: Preparation | None, same_graph: bool
    ) -> None:
        self.method, self.preparation = Method(method), preparation
        self.answer = method.plugin.about.task
        self.streams = Streams(batch.seed, batch.cell.identity, method.plugin.name)
        self.extra_metrics = {metric.plugin.name: metric.bind() for metric in batch.metrics}
        self.tally = Tally(same_graph)
        self.start = batch.replicates.start
        self.task: str | None = None
        self.counts: list[Any] = []  # these three have an entry for each call that gave a result
        self.seconds: list[float] = []
        self.extras: list[dict[str, float]] = []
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
                counter(truth.task, self.answer)  # refuses another task's method before it runs
            if self.preparation:
                data = self.preparation.adapt(data, method.plugin.about, [])
            data, finish = method.admit(data)
            beat[STEP] = step
            start = perf_counter() - COMPILER.seconds
            value = method.call(data, rng)
            seconds = perf_counter() - COMPILER.seconds - start
            beat[STEP] = ~step
            result = finish(value)
            extras = self._extras(result, truth) if self.extra_metrics else {}
            counts = counter(truth.task, result.task)(result, truth, self.tally)
        except Unsuitable as reason:
            self.record(replicate, SKIPPED, str(reason))
        except (Exception, SystemExit) as error:
            self.record(replicate, FAILED, describe(error))
        else:
            if extras and (taken := extras.keys() & {*metrics_of(truth.task), *RESERVED}):
                raise InputError(f"A metric cannot be called '{min(taken)}': that column exists.")
            self.counts.append(counts)
            self.seconds.append(seconds)
            self.extras.append(extras)
            self.statuses.append(OK)

    def record(self, replicate: int, status: int, message: str) -> None:
        self.statuses.append(status)
        self.messages[replicate] = message[:LONGEST_MESSAGE]

    def chunk(self, cost: float) -> Chunk:
        statuses, columns = np.array(self.statuses, np.int8), {}
        if self.task and self.counts:
            columns = evaluate(self.task, self.counts) | {"seconds": self.seconds}
        for name in dict.fromkeys(name for row in self.extras for name in row):
            columns[name] = [row.get(name, np.nan) for row in self.extras]
        table = np.full((len(statuses), len(columns)), np.nan)
        table[statuses == OK] = np.transpose([*columns.values()])
        rest = self.tally.tables(), sorted(self.method.inputs), cost
        return Chunk(self.start, statuses, self.messages, self.task, [*columns], table, *rest)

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
    """So that a method which draws from the global generators depends on the seed alone too."""
    seed = rng.bit_generator.random_raw() >> 32
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
