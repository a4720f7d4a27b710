"""Figures from tidy tables. A column's name becomes its axis label."""

from __future__ import annotations

from collections.abc import Mapping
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
    setting: str | None = None,
    styles: Styles | None = None,
    log_y: bool = False,
) -> Figure:
    """A line for each `method`, in a panel for each value of `row` and of `col`.

    A value of `row` labels its y axis, and one of `col` is a title. If the panels show different
    settings, the column `setting` holds the label of the x axis. A column `se` adds 95% intervals,
    and a column `nominal` a dotted line.
    """
    styles = styles or method_styles(table["method"].unique())
    styles = {method: styles[method] for method in styles if method in set(table["method"])}
    rows, columns = ([*table[key].unique()] if key else [None] for key in (row, col))
    panel = min(3.0, PAGE_INCHES / len(columns)), 2.3 if len(rows) == 1 else 1.8
    figure, grid = new_figure(len(rows), len(columns), panel, sharex="col", sharey="row")
    for line, row_value in zip(grid, rows):
        for axes, column_value in zip(line, columns):
            in_column = table[table[col] == column_value] if col else table
            own = in_column[in_column[row] == row_value] if row else in_column
            _draw_panel(axes, own.dropna(subset=y), x, y, styles)
            if in_column[x].nunique() <= MOST_MARKED:
                label_levels(axes, sorted(in_column[x].unique()), numeric=True)
            if log_y:
                use_log_scale(axes, "y")
            axes.set(xlabel=in_column[setting].iloc[0] if setting else x, ylabel=row_value or y)
            if row_value == rows[0] and col != setting:
                axes.set_title(column_value or "")
            axes.label_outer()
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
