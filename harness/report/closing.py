"""What a sweep prints when it ends."""

from __future__ import annotations

import shlex

import pandas as pd

from harness.plugins.catalog import spec_of
from harness.plugins.failures import is_machine_fault
from harness.plugins.options import show
from harness.report.ranking import COUNTS, means_and_losses, ranking_rule, tuning_summary, with_time
from harness.report.text import print_frame
from harness.results.comparison import Comparison
from harness.results.folder import Results
from harness.sweep.execution.chunk import METRIC_FAILED
from harness.sweep.planning.plan import Plan, Unit
from harness.terminal import say, warn
from harness.text import counted, duration, series

MOST_ROWS = 40
VERBS = {"timeout": "timed out", METRIC_FAILED: "results lack a metric of yours"}


def print_closing(plan: Plan, results: Results, seconds: float, report: bool) -> None:
    comparison = Comparison(results) if len(results.methods) > 1 else None
    ranked = comparison if comparison and not comparison.obstacle else None
    keys = _shown_settings(results)
    if keys == results.varied or not ranked:
        _print_means(results, keys)
    if tuned := tuning_summary(results):
        say(tuned)
    if comparison and comparison.obstacle and plan.rank_by:
        warn(f"There is no leaderboard: {comparison.obstacle}.")
    if ranked and (len(plan.cells) > 1 or plan.rank_by):
        _print_leaderboard(ranked, full=keys != results.varied)
    reused = plan.rows - results.computed
    say(
        f"\n{counted(plan.rows, 'row')} from {counted(len(plan.cells), 'cell')} in "
        f"{duration(seconds)}" + (f", {reused:,} of them already done." if reused else ".")
    )
    say(f"Report: {results.folder / 'report.html'}" if report else f"Results: {results.folder}")
    print_problems(plan, results)
    if results.about_estimates:
        _warn_of_missing_estimates(results)


def print_problems(plan: Plan, results: Results, skipped: bool = True) -> None:
    """For each method, how many rows are not ok, why, and how to replay the first failure."""
    for (method, status), rows in results.problems.groupby(["method", "status"], sort=False):
        first = rows.iloc[0]
        verb = VERBS.get(status, status)
        if skipped or status != "skipped":
            warn(f"\n{method}: {rows['count'].sum():,} {verb}. {first['message']}")
        if status == "failed" and any(map(is_machine_fault, rows["message"])):
            warn(
                "  The machine may be to blame, and these failures lower the method's rank. "
                "The same command tries them again."
            )
        if status != "skipped":
            unit = plan.units[first["unit"]]
            command = _replay(unit, plan.seed_of(unit.cell), first["replicate"])
            warn(f"  To get that data set: {command}")


def _warn_of_missing_estimates(results: Results) -> None:
    """Columns under other names, such as beta and pval, are kept but not scored."""
    rows = results.summary[results.summary["replicates"] > 0]
    estimates = [name for task in results.tasks for name in task.for_estimates]
    scored = {*rows["method"][rows["metric"].isin(estimates)]}
    if lacking := [label for label in rows["method"].unique() if label not in scored]:
        warn(
            f"\nNo estimate of {series(lacking)} could be scored. The metrics of estimates need a "
            "result with columns named effect, se and p."
        )


def _shown_settings(results: Results) -> list[str]:
    """As many of the varied settings as leave a short table."""
    keys = results.varied
    while keys and len(results.units.drop_duplicates([*keys, "method"])) > MOST_ROWS:
        keys = keys[:-1]
    return keys


def _print_leaderboard(comparison: Comparison, full: bool) -> None:
    """The report's, and one line on the method of interest."""
    board, metric, focus = comparison.leaderboard, comparison.metric, comparison.focus
    if full:
        unused = [count for count in COUNTS if not board[count].any()]
        print_frame(with_time(board.drop(columns=["inputs", "caution", *unused])).round(3), 2)
    lost = board[[*COUNTS]].any(axis=None)
    if full or lost or board["caution"].any() or comparison.ranked != comparison.scored:
        say(ranking_rule(comparison))
    for row in board[board["caution"] != ""].itertuples():
        say(f"  {row.method}: {row.caution}.")
    ranks = board.set_index("method")["rank"][comparison.contenders].rank(method="min")
    if len(ranks) < 2:
        return
    place = (
        "has no rank" if pd.isna(ranks[focus]) else f"ranks {ranks[focus]:.0f} of {ranks.count()}"
    )
    verdict = f"{focus} {place} by {metric}."
    for rival in comparison.rivals[:1].itertuples():
        where = ", on the data sets that both were given" if "data_sets" in board else ""
        verdict += f" Against {rival.rival}{where}: {rival.difference:+.3f}"
        if not pd.isna(rival.low):  # one data set a cell gives no interval
            verdict += f" (95% interval {rival.low:+.3f} to {rival.high:+.3f})"
        verdict += f"; cells won {rival.won}, tied {rival.tied}, lost {rival.lost}."
    say(f"\n{verdict}")


def _print_means(results: Results, keys: list[str]) -> None:
    """A row per method and level of these settings, averaged over the others."""
    metrics = [*results.headline, *results.path_metrics, "seconds"]
    table = means_and_losses(results, metrics)
    counts = [count for count in COUNTS if table[count].any()]
    groups = table.groupby([*keys, "method"], sort=False, dropna=False)
    table = groups.agg(dict.fromkeys(metrics, "mean") | dict.fromkeys(counts, "sum")).reset_index()
    table[keys] = table[keys].astype(object).map(show, "ignore").fillna("")
    table[counts] = table[counts].map("{:,}".format)
    print_frame(with_time(table).round(dict.fromkeys(metrics, 3)), len(keys) + 1)
    if averaged := results.varied[len(keys) :]:
        say(
            f"These values are averaged over {', '.join(averaged)}. summary.csv has each "
            "combination of settings separately."
        )


def _replay(unit: Unit, seed: int, replicate: int) -> str:
    words = ["mendelbench", "simulate"]
    for part in unit.cell.parts:
        group = part.plugin.group
        words.append(f"{group}={spec_of(part.plugin)}")
        words += [
            f"{group}.{name}={show(value)}"
            for name, value in part.options.items()
            if value != part.plugin.options[name].default
        ]
    return shlex.join([*words, f"seed={seed}", "--replicate", str(replicate), "--out", "replay"])
