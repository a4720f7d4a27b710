"""What a sweep prints when it ends."""

from __future__ import annotations

import shlex

import pandas as pd

from harness.plugins.catalog import spec_of
from harness.plugins.options import show
from harness.report.text import counted, duration, number
from harness.sweep.folder.results import Results
from harness.sweep.planning.plan import Plan, Unit
from harness.terminal import print_table, warn

MOST_ROWS = 40


def print_closing(plan: Plan, results: Results, seconds: float, report: bool) -> None:
    _print_means(results)
    reused = plan.rows - results.computed
    print(
        f"\n{counted(plan.rows, 'row')} from {counted(len(plan.cells), 'cell')} in "
        f"{duration(seconds)}" + (f", {reused:,} of them already done." if reused else ".")
    )
    print(f"Report: {results.folder / 'report.html'}" if report else f"Results: {results.folder}")
    print_problems(plan, results)


def print_problems(plan: Plan, results: Results, skipped: bool = True) -> None:
    """For each method, how many rows are not ok, why, and how to replay the first failure."""
    for (method, status), rows in results.problems.groupby(["method", "status"], sort=False):
        first = rows.iloc[0]
        verb = "timed out" if status == "timeout" else status
        if skipped or status != "skipped":
            warn(f"\n{method}: {rows['count'].sum():,} {verb}. {first['message']}")
        if status != "skipped":
            command = _replay(plan.units[first["unit"]], plan.seed, first["replicate"])
            warn(f"  To get that data set: {command}")


def _print_means(results: Results) -> None:
    """A row per cell and method if they are few, and otherwise averages over the cells."""
    shown = results.headline + results.path_metrics
    metrics = [*shown, "seconds"]
    table = results.means(*metrics)
    for count in ("failed", "skipped"):
        table[count] = results.means("seconds", value=count)["seconds"]
    counts = [count for count in ("failed", "skipped") if table[count].any()]
    keys = results.varied
    while keys and len(table.drop_duplicates([*keys, "method"])) > MOST_ROWS:
        keys = keys[:-1]
    groups = table.groupby([*keys, "method"], sort=False, dropna=False)
    table = groups.agg(dict.fromkeys(metrics, "mean") | dict.fromkeys(counts, "sum")).reset_index()
    rows = [
        [
            *("" if pd.isna(row[key]) else show(row[key]) for key in (*keys, "method")),
            *(number(round(row[metric], 3)) for metric in shown),
            duration(row["seconds"]),
            *(f"{row[count]:,}" for count in counts),
        ]
        for row in table.to_dict("records")
    ]
    print_table([*keys, "method", *shown, "time", *counts], rows, len(keys) + 1)
    if averaged := results.varied[len(keys) :]:
        print(f"Averaged over {', '.join(averaged)}; summary.csv has every cell.")


def _replay(unit: Unit, seed: int, replicate: int) -> str:
    words = ["mendelbench", "simulate"]
    for part in filter(None, (unit.cell.topology, unit.cell.data)):
        group = part.plugin.group
        words.append(f"{group}={spec_of(part.plugin)}")
        words += [
            f"{group}.{name}={show(value)}"
            for name, value in part.options.items()
            if value != part.plugin.options[name].default
        ]
    return shlex.join([*words, f"seed={seed}", "--replicate", str(replicate), "--out", "replay"])
