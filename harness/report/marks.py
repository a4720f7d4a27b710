"""What one panel of a chart holds, drawn by seaborn.

Its `rows` have the columns x, y, low, high and hue. Where x is a level, it has become its place.
"""

from __future__ import annotations

import warnings
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from harness.report.style import Styles

SPAN = 0.8  # of the step between two levels, which the bars or boxes of one level fill
MOST_MARKED, MOST_WRITTEN = 15, 400  # points of a line, and tiles of a heat map
MOST_DISTINCT = 500  # points of a scatter plot, past which they become small


class Look(NamedTuple):
    styles: Styles  # by hue
    levels: list[Any]  # of x
    sideways: bool  # whether x runs down the panel
    dodged: bool  # whether the hues of one level stand side by side
    limits: tuple[float, float]  # of y, over the panels that share its scale

    def semantics(self, rows: pd.DataFrame) -> dict[str, Any]:
        """The arguments that seaborn's functions have in common."""
        x, y = ("y", "x") if self.sideways else ("x", "y")
        palette = {hue: style["color"] for hue, style in self.styles.items()}
        axes = {"x": x, "y": y, "orient": x}
        return {"data": rows, **axes, "hue": "hue", "palette": palette, "legend": False}

    def offsets(self, rows: pd.DataFrame) -> pd.Series:
        count = len(self.styles) if self.dodged else 1
        places = {hue: (at % count - (count - 1) / 2) for at, hue in enumerate(self.styles)}
        return rows["hue"].map(places) * SPAN / count


def lines(axes: Axes, rows: pd.DataFrame, look: Look) -> None:
    curves(axes, rows.sort_values("x", kind="stable"), look)


def curves(axes: Axes, rows: pd.DataFrame, look: Look) -> None:
    """Through the points in the order of their rows. The first hue lies on top."""
    own = dict(iter(rows.groupby("hue")))
    hues = [hue for hue in look.styles if hue in own][::-1]
    sns.lineplot(**look.semantics(rows), hue_order=hues, estimator=None, sort=False, ax=axes)
    for line, hue in zip(axes.lines, hues):
        x, low, high = own[hue][["x", "low", "high"]].to_numpy(float).T
        colour = look.styles[hue]["color"]
        line.set(**look.styles[hue], markeredgecolor=colour, markeredgewidth=0.8)
        joined = look.styles[hue]["linestyle"] != "none"
        if joined and len(x) > MOST_MARKED:
            line.set_markevery(0.3)
        if np.isnan(low).all():
            continue
        if joined and len(x) > 1:
            axes.fill_between(x, low, high, color=colour, alpha=min(0.2, 0.8 / len(hues)), lw=0)
        else:
            (axes.hlines if look.sideways else axes.vlines)(x, low, high, color=colour, lw=0.9)


def points(axes: Axes, rows: pd.DataFrame, look: Look) -> None:
    curves(axes, rows.assign(x=rows["x"] + look.offsets(rows)), look)


def scatter(axes: Axes, rows: pd.DataFrame, look: Look) -> None:
    """A hue's only point has its name beside it, on the side that has more room."""
    curves(axes, rows, look)
    for line in axes.lines if len(rows) > MOST_DISTINCT else ():
        line.set(markersize=1.5, markeredgewidth=0.5, rasterized=True)
    if not each_is_one_point(rows):
        return
    for x, y, hue in rows[["x", "y", "hue"]].itertuples(index=False):
        step, side = (-5, "right") if x > rows["x"].mean() else (5, "left")
        place: dict[str, Any] = {"textcoords": "offset points", "ha": side, "va": "center"}
        axes.annotate(hue, (x, y), (step, 0), size=mpl.rcParams["xtick.labelsize"], **place)


def each_is_one_point(rows: pd.DataFrame) -> bool:
    return not rows.duplicated(["down", "across", "hue"]).any()


def bars(axes: Axes, rows: pd.DataFrame, look: Look) -> None:
    sns.barplot(**_grouped(rows, look), errorbar=None, saturation=1, ec="#444444", lw=0.4, ax=axes)
    bar = axes.hlines if look.sideways else axes.vlines
    bar(rows["x"] + look.offsets(rows), rows["low"], rows["high"], color="#222222", linewidth=0.7)


def boxes(axes: Axes, rows: pd.DataFrame, look: Look) -> None:
    mean = {"marker": "D", "mfc": "white", "mec": "#222222", "mew": 0.6, "ms": 3}
    options = {"fill": False, "linewidth": 1, "fliersize": 1.5, "gap": 0.2, "showmeans": True}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "vert: bool")  # seaborn's own call of matplotlib
        sns.boxplot(**_grouped(rows, look), **options, meanprops=mean, ax=axes)


def heatmap(axes: Axes, rows: pd.DataFrame, look: Look) -> None:
    tiles = rows.pivot(index="hue", columns="x", values="y")
    tiles = tiles.reindex(index=[*look.styles], columns=range(len(look.levels)))
    digits = int(np.clip(2 - np.log10(max(map(abs, look.limits)) or 1) + 0.99, 0, 6))
    options = {"annot": tiles.size <= MOST_WRITTEN, "fmt": f",.{digits}f", "cbar": False}
    options |= {"annot_kws": {"size": mpl.rcParams["xtick.labelsize"]}, "xticklabels": False}
    options |= {"cmap": mpl.rcParams["image.cmap"], "vmin": look.limits[0], "vmax": look.limits[1]}
    sns.heatmap(tiles, **options, yticklabels=False, ax=axes)
    axes.set_yticks(np.arange(len(tiles)) + 0.5, tiles.index)
    axes.grid(False)


def mark_nominal(axes: Axes, rows: pd.DataFrame, look: Look) -> None:
    line = rows.dropna(subset="nominal").sort_values("x")
    style: dict[str, Any] = {"linestyle": ":", "color": "#555555", "linewidth": 0.9, "zorder": 1.8}
    if line["nominal"].nunique() == 1:
        (axes.axvline if look.sideways else axes.axhline)(line["nominal"].iloc[0], **style)
    elif len(line):
        axes.plot(*line[["x", "nominal"]].to_numpy().T[:: -1 if look.sideways else 1], **style)


def _grouped(rows: pd.DataFrame, look: Look) -> dict[str, Any]:
    order = {"order": range(len(look.levels)), "hue_order": [*look.styles]}
    return look.semantics(rows) | order | {"dodge": look.dodged, "width": SPAN}


MARKS = {
    "line": lines,
    "curve": curves,
    "scatter": scatter,
    "point": points,
    "bar": bars,
    "box": boxes,
    "heatmap": heatmap,
}
