"""One look for every figure, and one colour for each method."""

from __future__ import annotations

import colorsys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.rcsetup import cycler
from matplotlib.ticker import FuncFormatter

from harness.errors import InputError
from harness.plugins.catalog import built_in, names

Styles = Mapping[str, Mapping[str, Any]]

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
MARKERS = "osD^vPX<>hpdx*"  # one for each colour
DASHES = ("solid", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)), (0, (8, 2)))
RC: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": "medium",
    "axes.titley": 1,  # to find the place of each title would take a tenth of a report's time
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
    "savefig.dpi": 300,
}
IN_PRINT = {"font.size": 7.5, "xtick.labelsize": 7, "ytick.labelsize": 7}
IN_PRINT |= {"lines.linewidth": 1, "lines.markersize": 3}
# No style changes these, because a gene may be called $x$.
PLAIN_TEXT = dict.fromkeys(("text.parse_math", "text.usetex", "axes.formatter.use_mathtext"), False)


class StyledFigure(Figure):
    """It keeps the style in which it was made, wherever it is saved, and a notebook shows it."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.rc = _changed_settings()

    def draw(self, renderer: Any) -> None:
        with mpl.rc_context(self.rc):  # ticks are made only now
            super().draw(renderer)

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with mpl.rc_context(self.rc):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        self.savefig(picture := BytesIO(), format="png", dpi=150)
        return picture.getvalue(), {"width": round(100 * self.get_figwidth())}


@contextmanager
def house_style(style: str | Path | None = None, in_print: bool = False) -> Iterator[None]:
    """Figures are made inside this context. It decorates functions too.

    The user's matplotlibrc and rcParams win over our settings, and a `style` wins over both.
    """
    theirs = {*mpl.rc_params_from_file(mpl.matplotlib_fname(), False, False), *_changed_settings()}
    ours: Any = {k: v for k, v in (RC | IN_PRINT if in_print else RC).items() if k not in theirs}
    with mpl.rc_context(ours):
        try:
            matplotlib.style.use(style or {})
        except (OSError, UnicodeError):
            raise InputError(f"The style '{style}' is not a matplotlib style file.") from None
        mpl.rcParams.update(PLAIN_TEXT)  # type: ignore[arg-type]
        yield


def _changed_settings() -> dict[Any, Any]:
    keys: list[Any] = [key for key in mpl.rcParamsDefault if key != "backend"]
    return {key: mpl.rcParams[key] for key in keys if mpl.rcParams[key] != mpl.rcParamsDefault[key]}


def new_figure(
    rows: int = 1, columns: int = 1, panel: tuple[float, float] = (2.6, 2.1), **options: Any
) -> tuple[Figure, Any]:
    """A figure and its two-dimensional array of axes, each about `panel` inches."""
    size = panel[0] * columns + 0.6, panel[1] * rows + 0.7
    figure = StyledFigure(figsize=size, layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def method_colours(labels: Iterable[str]) -> dict[str, str]:
    """A built-in has the `colour` that its YAML names, unless an earlier method here took it."""
    methods = {label: label.partition("(")[0] for label in labels}
    built_ins, chosen = names("method"), dict[str, str]()
    for name in methods.values():
        wish = built_in("method", name).about.colour if name in built_ins else None
        if wish and wish not in chosen.values():
            chosen[name] = wish
    spare = [c for c in dict.fromkeys((*FIRST_SPARES, *COLOURS)) if c not in chosen.values()]
    lacking = sorted(dict.fromkeys(methods.values()), key=lambda name: name in built_ins)
    chosen |= dict(zip([n for n in lacking if n not in chosen], cycle([*spare, *COLOURS])))
    return {label: chosen[name] for label, name in methods.items()}


def line_styles(colours: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    """`color`, `marker` and `linestyle` by label. Lines of one colour differ in the other two.

    If a style has its own colours, they take the place of ours in the order of the labels.
    """
    palette = mpl.rcParams["axes.prop_cycle"]
    usual = palette in (RC["axes.prop_cycle"], mpl.rcParamsDefault["axes.prop_cycle"])
    theirs = cycle([] if usual else palette.by_key().get("color", []))
    places = {name: at for at, name in enumerate(dict.fromkeys([*COLOURS, *colours.values()]))}
    styles, seen = {}, Counter[str]()
    for label, name in colours.items():
        colour = next(theirs, COLOURS.get(name, name))
        turn, seen[str(colour)] = seen[str(colour)], seen[str(colour)] + 1
        styles[label] = {
            "color": colour,
            "marker": MARKERS[(places[name] + turn) % len(MARKERS)],
            "linestyle": DASHES[turn % len(DASHES)],
        }
    return styles


def in_shades(styles: Styles) -> dict[str, dict[str, Any]]:
    """For bars and boxes, which have no marker or dashes: one colour's labels go dark to light."""
    colours = [to_rgb(style["color"]) for style in styles.values()]
    shaded = {}
    for at, (label, colour) in enumerate(zip(styles, colours)):
        if others := colours.count(colour) - 1:
            hue, _, saturation = colorsys.rgb_to_hls(*colour)
            lightness = 0.28 + 0.44 * colours[:at].count(colour) / others
            colour = colorsys.hls_to_rgb(hue, lightness, min(saturation, 0.7))
        shaded[label] = {"color": colour, "linewidth": 5}
    return shaded


def method_styles(labels: Iterable[str]) -> dict[str, dict[str, Any]]:
    """`color`, `marker` and `linestyle` for each of these methods."""
    return line_styles(method_colours(labels))


def add_legend(figure: Figure, styles: Styles, title: str | None = None) -> None:
    """One legend above all the panels."""
    handles = [Line2D([], [], **style) for style in styles.values()]
    em = mpl.rcParams["font.size"] / 72  # inches
    entry = em * (3.8 + 0.56 * max(map(len, styles)))
    rows = -(-len(styles) // max(1, int(figure.get_figwidth() / entry)))
    figure.set_figheight(figure.get_figheight() + 1.6 * em * (rows - (title is None)))
    options: dict[str, Any] = {"ncols": -(-len(styles) // rows), "columnspacing": 1.2}
    figure.legend(handles, list(styles), loc="outside upper center", title=title, **options)


def use_log_scale(axes: Axes, which: str = "x") -> None:
    """Give an axis a logarithmic scale, with labels in plain text.

    matplotlib's own labels for such an axis need mathtext, which is turned off in our figures.
    """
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
