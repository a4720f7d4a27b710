"""The leaderboard, and how one method fares against each of the others."""

from __future__ import annotations

import pandas as pd

from harness.metrics.verdict import replicates_to_decide
from harness.report.chart import Chart
from harness.report.page import Page
from harness.report.ranking import ranking_rule, tuning_summary, with_time
from harness.results.comparison import Comparison
from harness.results.folder import Results

USUAL_RATE = 0.05


def add_verdict(page: Page, results: Results, focus: str | None) -> None:
    comparison = Comparison(results, focus)
    if comparison.obstacle:
        page.text(f"There is no leaderboard: {comparison.obstacle}.")
        return
    board, focus, metric = comparison.leaderboard, comparison.focus, comparison.metric
    label = results.describe(metric).label
    if comparison.by_distance:
        label = f"{label}'s distance from {results.describe(metric).nominal:g}"
    page.heading("Leaderboard")
    caption = ranking_rule(comparison)
    if tuned := tuning_summary(results):
        page.text(tuned)
    shown = with_time(board if board["caution"].any() else board.drop(columns="caution"))
    shown = shown.rename(columns=lambda name: name.replace("_", " "))
    shown["method"] = shown["method"].replace(focus, f"{focus} ◀")
    page.table(board, "leaderboard", caption, shown=shown)
    if rate := results.tasks[0].error_rate:
        _warn_of_errors(page, board, rate, results.describe(rate).label.lower())
    if not len(comparison.rivals):
        return

    page.heading(f"{focus} against the others")
    rivals = comparison.rivals
    caption = (
        f"The difference in {comparison.ranked_column} between {focus} and each other method on "
        "the same data sets, with 95% intervals. A cell (one combination of settings) is won or "
        "lost if a paired t-test is significant at 5%, after Holm's correction over all cells and "
        "methods. With few replicates, the p-value is not allowed to be smaller than a sign test "
        "could give. A tie means that the difference is not significant."
    )
    needed = replicates_to_decide(len(comparison.contest))
    if results.units["replicates"].min() < needed:
        page.warning(
            f"With fewer than {needed} replicates, hardly any difference in a cell can be "
            "significant."
        )
    page.table(rivals, "paired_differences", caption)
    ranked = board.dropna(subset=comparison.ranked_column)
    panels = [
        ranked[["method", "se"]].assign(metric=label, mean=ranked[comparison.ranked_column]),
        rivals.assign(method=rivals["rival"], mean=rivals["difference"], nominal=0.0).assign(
            metric=f"Difference: {focus} minus this method"
        ),
        ranked[["method"]].assign(
            metric="Milliseconds a data set", mean=1000 * ranked["seconds"], scale="log"
        ),
    ]
    caption = "Each method's accuracy and paired difference, with 95% intervals, and its run time."
    page.chart(Chart(pd.concat(panels), x="method", kind="point"), "verdict", caption)
    page.table(comparison.contest, "cells", "The outcome in each cell.", folded=True)
    if len(mistakes := comparison.mistakes):
        caption = (
            f"The pairs of genes that {focus} most often gets wrong, with the share of all data "
            "sets in which it does. Beside each is the other method that does best on that pair."
        )
        page.table(mistakes, "mistakes", caption)


def _warn_of_errors(page: Page, board: pd.DataFrame, rate: str, label: str) -> None:
    """A method that calls freely can lead the ranking, and still not be one to trust."""
    if rate in board and board[rate].iloc[0] > USUAL_RATE:
        leader, careful = board.iloc[0], board[board[rate] <= USUAL_RATE]
        text = f"{leader['method']} ranks first, but its {label} is {leader[rate]:.1%}."
        if len(careful):
            best = careful.iloc[0]
            text += (
                f" The best method that stays within {USUAL_RATE:.0%} is {best['method']}, at "
                f"{best[rate]:.1%}."
            )
        page.warning(text)
