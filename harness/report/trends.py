"""The main metrics against each setting that was varied."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from harness.plugins.options import show
from harness.report.lines import draw_lines
from harness.report.page import Page
from harness.report.style import add_legend, method_styles, new_figure
from harness.results.folder import Results

MOST_FIGURES, MOST_FACETS, MOST_COLUMNS = 6, 12, 5


def add_trends(page: Page, results: Results, metrics: list[str]) -> None:
    if len(results.methods) > 5:  # a contest: add what the leaderboard ranks by
        ranked_by = (results.record.get("rank_by") or task.rank_by for task in results.tasks)
        metrics = metrics and list(dict.fromkeys([*ranked_by, *metrics]))
    if not metrics:
        return
    page.heading("Accuracy")
    summary = results.summary[results.summary["metric"].isin(metrics)]
    facet = _facet(results)
    keys = sorted((key for key in results.varied if key != facet), key=lambda key: key != "data.n")
    lines = {key: rows for key in keys if len(rows := _along(summary, key, results.varied))}
    fallback = facet or "method"
    for x, rows in list(lines.items())[:MOST_FIGURES] or [(fallback, summary)]:
        others = [key for key in results.varied if key != x]
        split = facet if facet in others and 1 < rows[facet].nunique() <= MOST_FACETS else None
        averaged = [key for key in others if key != split and rows[key].nunique() > 1]
        caption = f"Means by {x}, with 95% Monte Carlo intervals"
        caption += f", averaged over {' and '.join(averaged)}." if averaged else "."
        if lost := rows.query("metric == @metrics[0]")[["failed", "skipped"]].to_numpy().sum():
            caption += f" {lost:,} failed or skipped runs are left out."
        for number, some in enumerate(np.array_split(metrics, -(-len(metrics) // MOST_COLUMNS))):
            name = f"metrics_by_{x}_{number + 1}" if number else f"metrics_by_{x}"
            page.figure(_trend_figure(results, rows, some.tolist(), x, split), name, caption)


def _along(summary: pd.DataFrame, x: str, varied: list[str]) -> pd.DataFrame:
    """The rows of the cells between which x changes, and nothing else does."""
    rows = summary[summary[x].notna()]
    others = [key for key in varied if key != x and not key.startswith(f"{x}.")]
    return rows[rows.groupby(others, dropna=False)[x].transform("nunique") > 1] if others else rows


def _facet(results: Results) -> str | None:
    """The setting that gets a panel for each value: the topology, or else the one with fewest."""
    if len(results.varied) < 2:
        return None
    candidates = [key for key in results.varied if key != "data.n"]
    return min(candidates, key=lambda key: (key != "topology", results.units[key].nunique()))


def _trend_figure(
    results: Results, rows: pd.DataFrame, metrics: list[str], x: str, facet: str | None
) -> Figure:
    panels = list(rows.groupby(facet, sort=False)) if facet else [(None, rows)]
    upright = 1 < len(panels) <= MOST_COLUMNS  # a row for each metric
    shape = (len(metrics), len(panels)) if upright else (len(panels), len(metrics))
    size = (min(2.6, 11 / shape[1]), 1.75 if shape[0] > 1 else 2.4)
    figure, grid = new_figure(*shape, panel=size, sharex=True, sharey="row" if upright else "col")
    styles = method_styles(results.methods)
    present = {label: style for label, style in styles.items() if label in set(rows["method"])}
    for metric, line in zip(metrics, grid if upright else grid.T):
        about = results.describe(metric)
        for axes, (level, own) in zip(line, panels):
            own = own[own["metric"] == metric]
            draw_lines(axes, own, x, present, levels=rows[x])
            if about.nominal is not None:
                axes.axhline(about.nominal, color="#555555", linestyle=":", linewidth=0.9)
            if own["mean"].isna().all():
                axes.text(
                    0.5, 0.5, "not defined", ha="center", color="#777", transform=axes.transAxes
                )
            name = (
                ""
                if facet is None
                else show(level)
                if facet == "topology"
                else f"{facet}={show(level)}"
            )
            title, label = (name, about.label) if upright else (about.label, name)
            place = axes.get_subplotspec()
            axes.set_title(title if place.is_first_row() else "")
            axes.set_ylabel(label if place.is_first_col() else "")
            axes.set_xlabel(x if place.is_last_row() and x != "method" else "")
        if about.rate:
            top = min(1, max(line[0].get_ylim()[1], 0.06)) if about.better == "lower" else 1
            line[0].set_ylim(-0.04 * top, 1.04 * top)
    add_legend(figure, present)
    return figure
