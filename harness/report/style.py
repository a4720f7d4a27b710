"""One look for every figure, and one colour for each method."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import chain, cycle
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.rcsetup import cycler
from matplotlib.ticker import FuncFormatter

from harness.plugins.catalog import built_in, names

# Okabe and Ito's colour-blind-safe palette, then six of Paul Tol's.
COLOURS = {
    "blue": "#0072B2",
    "orange": "#E69F00",
    "green": "#009E73",
    "pink": "#CC79A7",
    "sky": "#56B4E9",
    "red": "#D55E00",
    "indigo": "#332288",
    "wine": "#882255",
    "olive": "#999933",
    "sand": "#C9B866",
    "teal": "#44AA99",
    "magenta": "#EE3377",
    "grey": "#999999",
    "black": "#222222",
}
FIRST_SPARES = ("magenta", "teal", "blue", "orange", "black")  # for methods without a colour
MARKERS = dict(zip(COLOURS, "osD^vPX<>hpdx*"))
DASHES = ("solid", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)), (0, (8, 2)))
RC: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "axes.linewidth": 0.7,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=list(COLOURS.values())),
    "grid.color": "#E8E8E8",
    "grid.linewidth": 0.6,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "text.parse_math": False,  # a gene may be called $x$
}


@contextmanager
def house_style() -> Iterator[None]:
    """Figures are drawn and saved inside this context. It decorates functions too."""
    with mpl.rc_context(RC):
        yield


def new_figure(
    rows: int = 1, columns: int = 1, panel: tuple[float, float] = (2.6, 2.1), **options: Any
) -> tuple[Figure, Any]:
    """A figure and its two-dimensional array of axes, each about `panel` inches."""
    figure = Figure(figsize=(panel[0] * columns + 0.6, panel[1] * rows + 0.7), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def method_styles(labels: Iterable[str]) -> dict[str, dict[str, Any]]:
    """`color`, `marker` and `linestyle` by label. A method's settings differ in their dashes.

    A built-in has the `colour` that its YAML names, unless an earlier method here took it.
    """
    methods = {label: label.partition("(")[0] for label in labels}
    built_ins, chosen = names("method"), dict[str, str]()
    for name in methods.values():
        wish = built_in("method", name).about.colour if name in built_ins else None
        if wish and wish not in chosen.values():
            chosen[name] = wish
    spare = [c for c in dict.fromkeys((*FIRST_SPARES, *COLOURS)) if c not in chosen.values()]
    lacking = sorted(dict.fromkeys(methods.values()), key=lambda name: name in built_ins)
    chosen |= dict(zip([n for n in lacking if n not in chosen], chain(spare, cycle(COLOURS))))
    styles, seen = {}, Counter[str]()
    for label, name in methods.items():
        colour = chosen[name]
        turn, seen[colour] = seen[colour], seen[colour] + 1
        markers = list(MARKERS.values())
        styles[label] = {
            "color": COLOURS[colour],
            "marker": markers[(markers.index(MARKERS[colour]) + turn) % len(markers)],
            "linestyle": DASHES[turn % len(DASHES)],
        }
    return styles


def add_legend(figure: Figure, styles: Mapping[str, Mapping[str, Any]]) -> None:
    """One legend above all the panels."""
    handles = [Line2D([], [], **style) for style in styles.values()]
    entry = 0.7 + 0.07 * max(map(len, styles))  # inches
    columns = max(1, min(len(styles), int(figure.get_figwidth() / entry)))
    figure.set_figheight(figure.get_figheight() + 0.2 * ((len(styles) - 1) // columns))
    figure.legend(handles, list(styles), loc="outside upper center", ncols=columns)


def use_log_scale(axes: Axes, which: str = "x") -> None:
    """matplotlib's own labels for a log axis are mathtext, which is off."""
    axes.set(**{f"{which}scale": "log"})
    axis = getattr(axes, f"{which}axis")
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axis.set_minor_formatter(FuncFormatter(partial(_minor_label, axis)))


def _minor_label(axis: Axis, value: float, _: object) -> str:
    """Label 2 and 5 too where the axis spans too little for its powers of ten to do."""
    low, high = sorted(axis.get_view_interval())
    wanted = high < 4 * low or (high < 100 * low and f"{value:e}"[0] in "25")
    if not wanted:
        return ""
    return f"{value:,.3g}" if value < 1000 else f"{value:,.0f}"
