"""Lay a chart's panels out on a page of some width, and label their axes."""

from __future__ import annotations

import textwrap
from itertools import pairwise
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from harness.plugins.options import show
from harness.report.marks import MARKS, MOST_WRITTEN, Look, mark_nominal
from harness.report.style import StyledFigure, Styles, use_log_scale

PAGE_INCHES, TALLEST_INCHES = 11.6, 100
MOST_TICKS, LONGEST_LINE = 40, 30
LETTER, LINE, NARROWEST, WIDEST = 0.56, 1.35, 9, 24  # in ems, so that sizes follow the type
SLANT: dict[str, Any] = {"rotation": 50, "ha": "right", "rotation_mode": "anchor"}

Place = tuple[int, int]


class Panels:
    """A panel without a value is left out, and its neighbours then carry the labels.

    `rows` are as `Chart.standard_rows` gives them. With `free`, no panels share a scale.
    """

    def __init__(
        self, rows: pd.DataFrame, kind: str, styles: Styles, free: bool, inches: float | None
    ) -> None:
        self.kind, self.styles, self.free, self.heat = kind, styles, free, kind == "heatmap"
        self.numeric = kind in ("line", "curve", "scatter")
        self.levels = {name: x.unique().tolist() for name, x in rows.groupby("setting")["x"]}
        if rows["x"].dtype.kind in "iuf":
            self.levels = {name: sorted(levels) for name, levels in self.levels.items()}
        crowded = any(len("".join(map(show, own[:25]))) > 24 for own in self.levels.values())
        self.sideways = crowded and not (self.numeric or self.heat)
        self.dodged = bool(rows.groupby(["across", "down", "x"])["hue"].nunique().max() > 1)
        written = len(styles) * max(map(len, self.levels.values())) <= MOST_WRITTEN
        self.keyed = self.heat and not (written and rows["metric"].nunique() > 1)  # by colour bars
        if self.heat and not self.keyed:
            rows = rows.assign(title=(rows["metric"] + "\n" + rows["title"]).str.strip())
        self._lay_out(rows, inches)
        scales: dict[Any, list[Place]] = {}
        for place, own in self.panels.items():
            scales.setdefault(place if free else own["metric"].iloc[0], []).append(place)
        self.axes: dict[Place, Axes] = {}
        for places in scales.values():
            self._draw(places)
        for place in self.panels:
            self._label(place)

    def _lay_out(self, rows: pd.DataFrame, inches: float | None) -> None:
        """Columns that do not fit continue below, in a further band with the rows that it needs."""
        em, count = mpl.rcParams["font.size"] / 72, rows["across"].max() + 1
        depth, levels = rows["down"].max() + 1, max(self.levels.values(), key=len)
        side = [*self.styles] if self.heat else [*map(show, levels)] if self.sideways else ["0.00"]
        margin = 3 + LETTER * max(map(len, side)) + (5 if self.keyed else 0)
        texts = {*rows["title"], *rows["metric" if self.sideways else "setting"]}
        least = 1 + LETTER * max(len(line) for t in texts for line in _wrapped(t).split("\n"))
        steps = 0 if self.numeric or self.sideways else min(len(levels), 20)
        least = max(least, 2.9 * steps, 6 if self.heat else NARROWEST)
        if not self.sideways and rows.groupby("down")["metric"].nunique().max() > 1:
            least += 7 if self.keyed else 0 if self.heat else 4  # for each panel's own scale
        room = max((inches or PAGE_INCHES) / em - margin, NARROWEST)
        bands = -(-count // max(1, int(room / least)))
        columns = -(-count // bands)
        usual = least + 1 if self.heat else max(least, WIDEST, 36 / count)
        self.width = room / columns if inches else min(room / columns, usual)
        height = np.clip(0.75 * self.width, NARROWEST, 13 if depth > 2 else 22) + 1
        if self.heat or self.sideways:
            hues = max(1, len(self.styles) / 2) if self.dodged and self.sideways else 1
            height = LINE * max(len(side) * hues, 5) + 1.5
        elif self.kind == "scatter":
            height = max(height, 1.05 * len(self.styles) + 4)
        labels = 4 + LINE * max(_wrapped(title).count("\n") for title in {*rows["title"]})
        filled, lines = np.unique(
            rows["across"] // columns * depth + rows["down"], return_inverse=True
        )
        self.bands = filled // depth  # of each row of the grid
        tall = min(em * (height * len(filled) + labels * bands), TALLEST_INCHES)
        size = inches or em * (margin + self.width * columns), tall
        self.figure = StyledFigure(figsize=size, layout="constrained")
        self.grid = self.figure.add_gridspec(len(filled), columns)
        rows = rows.assign(line=lines, place=rows["across"] % columns)
        self.panels: dict[Place, pd.DataFrame] = dict(iter(rows.groupby(["line", "place"])))

    def _draw(self, places: list[Place]) -> None:
        """These panels, which share their scale of y."""
        rows = pd.concat(self.panels[place] for place in places)
        low, high = limits = _limits(rows, self.kind)
        for place in places:
            own = self.panels[place]
            levels = self.levels[own["setting"].iloc[0]]
            if not self.numeric:
                own = own.assign(x=own["x"].map({level: at for at, level in enumerate(levels)}))
            axes = self.axes[place] = self.figure.add_subplot(self.grid[place])
            axes.set(xlabel=" ", ylabel=" ")  # or seaborn would make every tick, to look at it
            look = Look(self.styles, levels, self.sideways, self.dodged, limits)
            MARKS[self.kind](axes, own, look)
            self._mark_levels(axes, levels)
            if not self.heat:
                mark_nominal(axes, own, look)
                if place != places[0]:
                    (axes.sharex if self.sideways else axes.sharey)(self.axes[places[0]])
        which: Any = "x" if self.sideways else "y"
        if rows["scale"].iloc[0] == "log" and not self.heat:
            use_log_scale(axes, which)
            axes.autoscale(axis=which)
        elif not self.heat:
            axes.set(**{f"{which}lim": (low - 0.04 * (high - low), high + 0.04 * (high - low))})
            few = self.sideways and self.width < 16
            ticks: Any = {"steps": [1, 2, 2.5, 5, 10], "integer": (rows["y"] % 1 == 0).all()}
            axes.locator_params(which, nbins=3 if few else 5, **ticks)

    def _mark_levels(self, axes: Axes, levels: list[Any]) -> None:
        """Ticks at the values that x takes, wherever they can be read."""
        places, span = np.arange(len(levels)) + (0.5 if self.heat else 0), float(len(levels))
        if self.numeric:
            spaced = places = np.array(levels, float)
            steps = np.diff(places)
            wide = self.kind == "line" and len(levels) > 2 and 0 < 8 * places[0] <= places[-1]
            if wide and steps[-1] > 1.5 * steps[0]:
                use_log_scale(axes)
                axes.minorticks_off()
                spaced = np.log(places)
            else:
                axes.locator_params("x", nbins=max(2, int(self.width / 4)), steps=[1, 2, 5, 10])
            axes.update_datalim([(places[0], 0), (places[-1], 0)], updatey=False)
            span = 1.1 * np.ptp(spaced) / np.diff(spaced).min() if len(steps) else 1
            if self.kind != "line" or span > self.width or len(levels) > 9:
                return
        every = 1 if self.sideways else -(-len(levels) // MOST_TICKS)
        labels = [show(level) for level in levels[::every]]
        if self.sideways:
            axes.set(yticks=places, yticklabels=labels, ylim=(len(levels) - 0.5, -0.5))
            axes.grid(self.kind == "point" and not self.dodged, axis="y")
            return
        needed = max((len(a + b) / 2 for a, b in pairwise(labels)), default=0)
        fits = LETTER * needed + 0.3 < every * (self.width - 1.5) / span
        axes.set_xticks(places[::every], labels, **{} if fits else SLANT)
        if not (self.numeric or self.heat):
            axes.set_xlim(-0.5, len(levels) - 0.5)
            axes.grid(False, axis="x")

    def _label(self, place: Place) -> None:
        """What a neighbour in the same band already says is not said again."""
        (down, across), axes, own = place, self.axes[place], self.panels[place].iloc[0]
        band = np.flatnonzero(self.bands == self.bands[down]).tolist()
        above = [(at, across) for at in band if at < down]
        below = [(at, across) for at in band if at > down]
        left = [at for at in self.panels if at[0] == down and at[1] < across]
        right = [at for at in self.panels if at[0] == down and at[1] > across]

        def said(key: str, others: list[Place]) -> bool:
            return own[key] in [self.panels[at][key].iloc[0] for at in others if at in self.panels]

        parts = (axes.yaxis, left), (axes.xaxis, below)
        for key, (axis, others) in zip(
            ("setting", "legend" if self.heat else "metric"), parts[:: 1 if self.sideways else -1]
        ):
            axis.set_label_text("" if said(key, others) else _wrapped(own[key]))
            if said(key, others) and not (self.free and key == "metric"):
                axis.set_tick_params(which="both", label1On=False)
        if own["title"] and not said("title", above):
            axes.set_title(_wrapped(own["title"]))
        if own["side"] and not said("side", right):
            side: dict[str, Any] = {"rotation": -90, "va": "center", "transform": axes.transAxes}
            axes.text(1.04, 0.5, _wrapped(own["side"]), **side)
        earlier = [at for at in self.panels if at[0] < band[0]]
        if self.keyed and (self.free or not said("metric", right + earlier)):
            shape = max(10, 1.2 * len(self.styles))
            self.figure.colorbar(axes.collections[0], ax=axes, label=own["metric"], aspect=shape)


def _wrapped(text: str) -> str:
    return "\n".join(textwrap.fill(line, LONGEST_LINE) for line in text.split("\n"))


def _limits(rows: pd.DataFrame, kind: str) -> tuple[float, float]:
    """Means that are never negative are shown from 0, and a share that gets near 1 up to 1."""
    ends = rows[["y"] if kind == "heatmap" else ["y", "low", "high", "nominal"]].to_numpy(float)
    low, high = np.nanmin(ends), np.nanmax(ends)
    if kind in ("bar", "point"):
        low, high = min(low, 0), max(high, 0)
    if kind not in ("box", "scatter") and rows["y"].min() >= 0:
        low = low if (rows["nominal"] == 0).any() else 0  # there, crossing 0 is what matters
        high = 1 if rows["y"].max() <= 1 and high > 0.75 else high
    return (low, high) if high > low else (low, low + 1)
