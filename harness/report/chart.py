"""A chart is a tidy table, and the part that each of its columns plays in a figure."""

from __future__ import annotations

import shlex
from dataclasses import KW_ONLY, dataclass, replace
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from harness.errors import InputError, unknown
from harness.metrics.summary import Z95
from harness.plugins.options import show
from harness.report.style import (
    COLOURS,
    add_legend,
    house_style,
    in_shades,
    line_styles,
    method_colours,
)
from harness.results.selection import Selection
from harness.text import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from harness.results.folder import Results

MEANS, EVERY_ROW = ("line", "point", "bar", "heatmap"), ("box", "curve", "scatter")
ROLES = ("x", "hue", "row", "col")
DESCRIBING = ("metric", "setting", "nominal", "scale", "colour")
MOST_LINES = 12  # that a report puts in one panel
MOST_PANELS = 200
MM = 25.4  # to the inch
NO_NAME = r"(-?[\d.]+|true|false)$"  # a value that says nothing without its setting


@dataclass
class Chart:
    """`y` against `x`, in a colour for each `hue` and a panel for each `row` and `col`.

    The columns' names label the axes. For lines, points, bars and heat maps, rows that fall on
    one place are averaged. These further columns are used if the table has them:

        se, or low and high: the standard error of y, or its 95% interval.
        metric: what y measures. Each metric has its own panels and its own scale.
        setting: what x measures, where that differs between panels.
        nominal: what a sound method gives, which is drawn as a dotted line.
        scale: "log" for a logarithmic y axis.
        colour: the colour of this row's hue.

    Attributes:
        table: the data.
        y: the column of values.
        x: the column along the horizontal axis. Long names are put down the side instead.
        hue: the column that decides the colour, or the rows of a heat map.
        row: the column whose values get a row of panels each.
        col: the column whose values get a column of panels each. Too many continue below.
        kind: "line", "point", "bar", "box", "heatmap", "curve" or "scatter".
        free: whether each panel has its own scale of y.
        note: what was averaged over or left out, in whole sentences.
        arguments: those of `mendelbench plot`, if it can make this chart from a results folder.
    """

    table: pd.DataFrame
    y: str = "mean"
    _: KW_ONLY
    x: str
    hue: str | None = "method"
    row: str | None = None
    col: str | None = None
    kind: str = "line"
    free: bool = False
    note: str = ""
    arguments: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.kind not in MEANS + EVERY_ROW:
            raise unknown("kind of figure", self.kind, MEANS + EVERY_ROW)
        roles = [key for role in ROLES if (key := getattr(self, role))]
        for key in (self.y, *roles):
            if key not in self.table:
                raise unknown("column", key, self.table.columns)
        table = self.table.replace([np.inf, -np.inf], np.nan).dropna(subset=[self.y, self.x])
        keys = [key for key in dict.fromkeys([*roles, *DESCRIBING]) if key in table]
        values = [key for key in (self.y, "se", "low", "high") if key in table]
        for key in [*values, self.x] if self.kind in ("curve", "scatter") else values:
            if len(table) and not self._numeric(key):
                raise InputError(f"The column '{key}' must hold numbers to be drawn.")
        table = table[[*dict.fromkeys(keys + values)]]
        if self.kind in MEANS and table.duplicated(keys).any():
            places = table.groupby(keys, sort=False, dropna=False)
            table = places.mean()
            if "se" in table:
                table["se"] = places["se"].agg(lambda se: np.linalg.norm(se) / len(se))
            table = table.reset_index()
        self.table = table.reset_index(drop=True)

    @classmethod
    def of(cls, results: Results, *metrics: str, free: bool = False, **choices: Any) -> Chart:
        """The chart that `Results.plot` draws."""
        chosen = Selection(results, metrics, **choices)
        table, roles = chosen.labelled()
        chart = cls(table, **roles, free=free or chosen.kind == "qq", note=chosen.note)
        chart.arguments = tuple(chosen.arguments)
        return chart.coloured(method_colours(results.methods))

    def legible(self) -> Chart:
        """A heat map, if these lines would be too many to follow. Its note says what is shown."""
        if self.hue == self.x or self.table[self.hue].nunique() <= MOST_LINES:
            return replace(self, note=f"Bands and bars are 95% Monte Carlo intervals. {self.note}")
        return replace(self, kind="heatmap", note=f"A blank has no value. {self.note}")

    def coloured(self, colours: dict[str, str]) -> Chart:
        """With these colours for the methods, unless it has its own."""
        if self.hue != "method" or "colour" in self.table or {*self.table["method"]} - {*colours}:
            return self
        return replace(self, table=self.table.assign(colour=self.table["method"].map(colours)))

    def draw(self, width: float | None = None, style: str | Path | None = None) -> Figure:
        """`width` is in millimetres, and `style` is a matplotlib style or a file that holds one."""
        from harness.report.marks import each_is_one_point
        from harness.report.panels import Panels

        if self.table.empty:
            raise InputError("There is nothing to draw: no value is defined.")
        if width is not None and not 40 <= width <= 2000:
            raise InputError(f"The width is in millimetres, from 40 to 2,000, and not {width:g}.")
        rows = self.standard_rows()
        if (count := (rows["across"].max() + 1) * (rows["down"].max() + 1)) > MOST_PANELS:
            raise InputError(f"That makes {count:,} panels; the limit is {MOST_PANELS}.")
        kind = "point" if self.kind == "line" and not self._numeric(self.x) else self.kind
        with house_style(style, in_print=width is not None):
            styles = line_styles(self._colours(rows))
            if kind in ("bar", "box"):
                styles = in_shades(styles)
            elif kind in ("point", "scatter"):
                styles = {hue: own | {"linestyle": "none"} for hue, own in styles.items()}
            figure = Panels(rows, kind, styles, self.free, width and width / MM).figure
            named = kind == "heatmap" or (kind == "scatter" and each_is_one_point(rows))
            if not named and self.hue not in (None, self.x, self.col):
                add_legend(figure, styles, rows["legend"][0] or None)
        return figure

    def command(self, data: Path) -> str:
        """What draws it again, once its table is saved as `data`."""
        flags = (f"--{role}={key}" for role in ROLES if (key := getattr(self, role)))
        source, *words = self.arguments or (str(data), self.y, *flags)
        if self.kind != "line" and "--kind=qq" not in words:
            words.append(f"--kind={self.kind}")
        words += ["--free"] if self.free else []
        source = f"./{source}" if source.startswith("-") else source
        return shlex.join(["mendelbench", "plot", source, *words, f"--out={data.stem}.pdf"])

    def standard_rows(self) -> pd.DataFrame:
        """The table under fixed names, with each row's labels and panel: `down` and `across`."""
        table = self.table
        rows = table.reindex(columns=["nominal", "scale", "se", "low", "high"])
        rows = rows.assign(
            x=table[self.x], y=table[self.y].astype(float), hue=self._texts(self.hue)
        )
        if not self._numeric(self.x):
            rows["x"] = self._texts(self.x)
        for end, sign in (("low", -1), ("high", 1)):
            rows[end] = rows[end].fillna(rows["y"] + sign * Z95 * rows["se"])
        rows["metric"] = self._texts("metric") if "metric" in table else self.y
        rows["setting"] = self._texts("setting") if "setting" in table else self.x
        rows["legend"] = self.hue or ""
        rows[["setting", "legend"]] = rows[["setting", "legend"]].replace("method", "")
        for name, way, key in (("title", "across", self.col), ("side", "down", self.row)):
            rows[way] = table[key].factorize(self._numeric(key), False)[0] if key else 0
            rows[name] = self._texts(None if key in ("metric", "setting") else key)
            if key not in (None, "method") and rows[name].str.match(NO_NAME).any():
                rows[name] = f"{key} = " + rows[name]
        metrics = rows["metric"].factorize()[0]
        way = "down" if rows["across"].max() > (1 if self.kind == "heatmap" else 0) else "across"
        if "metric" not in (self.col, self.row):
            rows[way] = np.unique(metrics * len(rows) + rows[way], return_inverse=True)[1]
        return rows

    def _colours(self, rows: pd.DataFrame) -> dict[str, str]:
        """Numbers rise. A legend's names come as at the first place that has the most of them."""
        order = self.table.sort_values(self.hue).index if self._numeric(self.hue) else rows.index
        if not self._numeric(self.hue) and self.kind not in ("heatmap", "scatter"):
            places = rows.groupby(["down", "across", *([] if self.kind == "curve" else ["x"])])
            order = (-places["hue"].transform("nunique")).sort_values(kind="stable").index
        hues = rows["hue"][order]
        if "colour" in self.table:
            return dict(zip(hues, self._texts("colour")[order]))
        cycled = dict(zip(hues.unique(), cycle(COLOURS)))
        return method_colours(cycled) if self.hue == "method" else cycled

    def _numeric(self, key: str | None) -> bool:
        return key is not None and self.table[key].dtype.kind in "iuf"

    def _texts(self, key: str | None) -> pd.Series:
        values = self.table[key] if key else pd.Series("", self.table.index)
        return values.astype(object).fillna("none").map(show).map(printable)
