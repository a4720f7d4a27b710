"""Figures from tidy tables. A column's name becomes its axis label."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import product
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from harness.metrics.summary import Z95
from harness.report.lines import label_levels
from harness.report.style import add_legend, method_styles, new_figure, use_log_scale

PAGE_INCHES, MOST_MARKED = 11.0, 12

Styles = Mapping[str, Mapping[str, Any]]


def plot_lines(
    table: pd.DataFrame,
    x: str,
    y: str,
    *,
    row: str | None = None,
    col: str | None = None,
    styles: Styles | None = None,
    log_y: bool = False,
    share_y: bool = True,
    continuous: bool = False,
) -> Figure:
    """A line for each `method`, in a panel for each value of `row` and of `col`.

    A value of `row` labels its y axis. One of `col` is a title, or labels its x axis if `x` is
    called just "x". A column `se` adds 95% intervals, and a column `nominal` a dotted line.
    Unless `x` is `continuous`, its values are levels of a setting, and decide the ticks and scale.
    """
    styles = styles or method_styles(table["method"].unique())
    styles = {method: styles[method] for method in styles if method in set(table["method"])}
    rows, columns = ([*table[key].unique()] if key else [None] for key in (row, col))
    if across := len(columns) == 1:  # a lone column of panels is laid on its side
        panel = min(3.0, PAGE_INCHES / len(rows)), 2.3
        figure, grid = new_figure(1, len(rows), panel, sharex=True)
    else:
        panel = min(3.0, PAGE_INCHES / len(columns)), 2.3 if len(rows) == 1 else 1.7
        figure, grid = new_figure(
            len(rows), len(columns), panel, sharex="col", sharey=share_y and "row"
        )
    for axes, (row_value, column_value) in zip(grid.flat, product(rows, columns)):
        in_column = table[table[col] == column_value] if col else table
        own = in_column[in_column[row] == row_value] if row else in_column
        _draw_panel(axes, own.dropna(subset=y), x, y, styles)
        if not continuous:
            label_levels(axes, sorted(in_column[x].unique()), numeric=True)
        if log_y:
            use_log_scale(axes, "y")
        axes.set(xlabel=column_value if x == "x" else x, ylabel=row_value or y)
        if x != "x" and row_value == rows[0]:
            axes.set_title(column_value or "")
        place = axes.get_subplotspec()
        if not place.is_last_row():
            axes.set_xlabel("")
        if not (across or place.is_first_col()):
            axes.set_ylabel("")
    add_legend(figure, styles)
    return figure


def _draw_panel(axes: Axes, table: pd.DataFrame, x: str, y: str, styles: Styles) -> None:
    import seaborn as sns

    table = table.sort_values(x)
    if "nominal" in table:
        axes.plot(table[x], table["nominal"], ":", color="#555555", linewidth=0.9, zorder=1)
    for method, line in table.groupby("method", sort=False):
        style = {**styles[method], "markeredgewidth": 0}
        if len(line) > MOST_MARKED:
            style["marker"] = ""
        sns.lineplot(line, x=x, y=y, estimator=None, ax=axes, **style)
        if "se" in line:
            low, high = line[y] - Z95 * line["se"], line[y] + Z95 * line["se"]
            axes.fill_between(line[x], low, high, color=style["color"], alpha=0.15, linewidth=0)
