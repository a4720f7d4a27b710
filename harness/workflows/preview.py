"""--dry-run: the cells, what is already done, and how long the rest will take."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

import numpy as np

from harness.files.folders import require_ours
from harness.plugins.options import show
from harness.sweep.compute import explain, work_left
from harness.sweep.execution.chunk import Fault
from harness.sweep.execution.executors import Executor
from harness.sweep.execution.schedule import Span, spread_out
from harness.sweep.planning.cell import Cell
from harness.sweep.planning.plan import Plan
from harness.sweep.storage.record import earlier_config
from harness.terminal import print_table, say
from harness.text import counted, duration

MOST_LISTED = 60
PROBE_SECONDS, SLOWEST_CALL, PATIENCE = 0.02, 5.0, 5.0


@dataclass(frozen=True)
class Estimate:
    seconds: float = 0.0  # on one worker
    bounded: bool = True  # false if some of the work was too slow to be timed

    def __add__(self, other: Estimate) -> Estimate:
        return Estimate(self.seconds + other.seconds, self.bounded and other.bounded)

    def phrase(self, workers: int) -> str:
        return f"{'about' if self.bounded else 'at least'} {duration(self.seconds / workers)}"


def print_preview(
    plan: Plan, folder: Path, executor: Executor, timeout: float | None, retry_failed: bool = False
) -> None:
    """Writes nothing. The estimate comes from timing a few replicates of a spread of cells."""
    require_ours(folder, "run")
    earlier_config(folder)
    store, spans = work_left(plan, folder, executor, timeout, retry_failed)
    explain(store, "A run would compute")
    missing = Counter[Cell]()
    for span in spans:
        missing[span.units[0].cell] += span.rows
    settings = {cell: cell.settings for cell in plan.cells}
    keys = dict.fromkeys(key for own in settings.values() for key in own)
    varied = [
        key for key in keys if len({show(own[key]) for own in settings.values() if key in own}) > 1
    ]
    shown = varied or ["topology", "data"]
    rows = []
    for cell, units in list(plan.cells.items())[:MOST_LISTED]:
        total = sum(unit.replicates for unit in units)
        values = (show(settings[cell].get(key, "")) for key in shown)
        rows.append([*values, f"{total - missing[cell]:,}", f"{missing[cell]:,}"])
    print_table([*shown, "done", "to do"], rows, len(shown))
    if len(plan.cells) > MOST_LISTED:
        say(f"... and {len(plan.cells) - MOST_LISTED:,} more cells.")

    say(f"\nMethods: {', '.join(dict.fromkeys(unit.label for unit in plan.units))}")
    say(
        f"{counted(len(plan.cells), 'cell')}, {counted(plan.rows, 'row')}: "
        f"{plan.rows - missing.total():,} already done in {folder}, {missing.total():,} to do."
    )
    if spans:
        print_estimate(_estimate(plan, spans, executor, timeout).phrase(executor.slots), executor)


def print_estimate(phrase: str, executor: Executor) -> None:
    say(
        f"Estimated time: {phrase} on {counted(executor.slots, 'worker')}, beside start-up, "
        "compilation and the report."
    )


def estimate(plan: Plan, folder: Path, executor: Executor, timeout: float | None) -> Estimate:
    """For the rows of the plan that the folder lacks."""
    store, spans = work_left(plan, folder, executor, timeout)
    explain(store, "A run would compute")
    return _estimate(plan, spans, executor, timeout) if spans else Estimate()


def _estimate(plan: Plan, spans: list[Span], executor: Executor, timeout: float | None) -> Estimate:
    timeout = min(timeout or np.inf, SLOWEST_CALL)
    seconds, rows, bounded, deadline = 0.0, 0, True, np.inf
    warm: set[object] = set()
    for span in spread_out(spans):
        code = span.units[0].cell.data.plugin, *(unit.method.plugin for unit in span.units)
        for _ in range(1 if code in warm else 2):  # a first call has imports to do
            outcome = executor.submit(span.batch(plan, timeout, PROBE_SECONDS)).result()
        warm.add(code)
        if isinstance(outcome, Fault):
            each, bounded = timeout, False
        else:
            each = outcome[0].cost / len(outcome[0].statuses)
        seconds, rows = seconds + each * len(span.replicates), rows + span.rows
        if perf_counter() > (deadline := min(deadline, perf_counter() + PATIENCE)):
            break
    return Estimate(seconds * sum(span.rows for span in spans) / rows, bounded)
