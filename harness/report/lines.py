"""A metric against one setting, with Monte Carlo intervals."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from harness.metrics.summary import Z95
from harness.plugins.options import show
from harness.report.style import use_log_scale


def draw_lines(
    axes: Axes,
    rows: pd.DataFrame,
    x: str,
    styles: Mapping[str, Mapping[str, Any]],
    levels: Any = None,
) -> None:
    """One metric's rows of a summary: a line per method, or points if `x` is not a number.

    Rows that share a method and a value of `x` are averaged. Panels that share an axis pass
    the same `levels` of `x`.
    """
    numeric = pd.api.types.is_numeric_dtype(rows[x]) and not pd.api.types.is_bool_dtype(rows[x])
    levels = pd.Series(rows[x] if levels is None else levels).dropna().unique()
    levels = sorted(levels) if numeric else list(levels)
    groups = rows.assign(variance=rows["se"] ** 2).groupby(
        [rows["method"], rows[x].rename("x")], sort=False
    )
    means = groups["mean"].mean()
    errors = Z95 * np.sqrt(groups["variance"].sum()) / groups["mean"].count()
    drawn = [method for method in styles if method in means.index]
    for place, method in enumerate(drawn):
        mean, error = (series[method].reindex(levels).to_numpy() for series in (means, errors))
        style = styles[method]
        if numeric:
            axes.plot(levels, mean, **style)
            axes.fill_between(
                levels,
                mean - error,
                mean + error,
                color=style["color"],
                alpha=min(0.2, 0.8 / len(drawn)),
                lw=0,
            )
        else:
            offset = (place - (len(drawn) - 1) / 2) * min(0.6 / len(drawn), 0.15) * (x != "method")
            points = {**style, "linestyle": "none", "elinewidth": 1}
            axes.errorbar(np.arange(len(levels)) + offset, mean, error, **points)
    label_levels(axes, levels, numeric)


def label_levels(axes: Axes, levels: list[Any], numeric: bool) -> None:
    labels = [show(np.asarray(level).item()) for level in levels]
    if not numeric:
        crowded = sum(map(len, labels)) > 24
        slant: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
        axes.set_xticks(range(len(levels)), labels, **slant if crowded else {})
        axes.set_xlim(-0.5, len(levels) - 0.5)
        axes.grid(False, axis="x")
        return
    steps = np.diff(levels)
    logarithmic = len(levels) > 2 and 0 < 8 * levels[0] <= levels[-1] and steps[-1] > 1.5 * steps[0]
    if logarithmic:
        use_log_scale(axes)
        axes.minorticks_off()
    spaced = np.log(levels) if logarithmic else np.array(levels)
    if 0 < len(levels) <= 7 and (np.diff(spaced) >= np.ptp(spaced) / 8).all():
        axes.set_xticks(levels, labels)
