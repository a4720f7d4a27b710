"""Pictures of networks. Genes are round, and variants square."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import cycle
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from harness.model import Network
from harness.report.layout import MOST_LAYERED, Layout, around_a_centre, label, lay_out
from harness.report.routes import route
from harness.report.style import COLOURS, StyledFigure, Styles, add_legend, house_style

MOST_NODES, MOST_EDGES = 800, 3000  # past these, only the best edges are drawn
MOST_LABELS = 60
PAGE_INCHES, LARGEST_INCHES = 12, 10  # of a row of pictures, and of one
SMALLEST = 0.6  # of its usual size, to which a picture shrinks so that a row holds more
INK, GENE, VARIANT = "#444444", "#DCEBF5", "#FBE6BE"
CLUSTER_COLOURS = [code for name, code in COLOURS.items() if name not in ("grey", "black")]
TURN = np.linspace(0, 2 * np.pi, 32, endpoint=False)
ROUND = np.column_stack([np.cos(TURN), np.sin(TURN)])
SIDES = np.array([[0, 1], [0, -1], [1, 0], [-1, 0]])  # of a node, best first
ALONG = np.array([0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8])  # an edge, where its label may go
PLATE = np.array([0.18, 0.07])  # half the size of that label
SQUARE = 0.9 * np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])


class Stroke(NamedTuple):
    """How one edge is drawn."""

    source: str
    target: str
    directed: bool = True
    width: float = 1.2  # points
    colour: Any = INK
    label: str = ""


class Picture(NamedTuple):
    """One panel of `draw_graphs`. `fills` colours nodes by name."""

    layout: Layout
    strokes: Sequence[Stroke]
    title: str = ""
    fills: Mapping[str, Any] = {}


@house_style()
def draw_network(
    network: Network,
    clusters: Sequence[Sequence[str]] | None = None,
    coloured: int | None = None,
    title: str = "",
) -> Figure:
    """Draw a network: a small one in layers, and a large one by clusters.

    A large network is drawn without the genes that are joined to no other gene.

    Clusters are found unless given, largest first. Those past the first `coloured` are grey.
    """
    small = len(network.names) <= MOST_LAYERED
    strokes, note = strokes_of(network, cis_alone=small)
    joined = {name for stroke in strokes for name in stroke[:2]}
    names = [name for name in network.names if small or name in joined]
    layout = lay_out(names, strokes, network.names[: network.variants], clusters)

    fills, legend = dict[str, str](), {}
    for number, (cluster, colour) in enumerate(zip(layout.clusters, CLUSTER_COLOURS[:coloured]), 1):
        if not joined.isdisjoint(cluster):
            fills |= dict.fromkeys(cluster, colour)
            dot = {"color": colour, "marker": "o", "markersize": 7, "linestyle": "none"}
            legend[f"Cluster {number} ({len(cluster):,})"] = dot
    if layout.clusters:
        fills = dict.fromkeys(names, COLOURS["grey"]) | fills
        opacity = min(0.7, 14 / len(strokes) ** 0.5)
        within = {name: at for at, cluster in enumerate(layout.clusters) for name in cluster}
        for at, (source, target, directed, *_) in enumerate(strokes):
            inner = within.get(source) == within.get(target)
            tint = to_rgba(fills[source], 1.4 * opacity) if inner else to_rgba(INK, opacity / 2)
            strokes[at] = Stroke(source, target, directed, 0.6, tint)

    title = "\n".join(filter(None, (title, note)))
    return draw_graphs([Picture(layout, strokes, title, fills)], legend)


@house_style()
def draw_neighbourhood(network: Network, gene: str) -> Figure:
    """Draw a gene in the middle, with its neighbours around it and their own edges faint."""
    faint = to_rgba(INK, 0.25)
    strokes = [s if gene in s[:2] else s._replace(colour=faint) for s in strokes_of(network)[0]]
    ring = [name for name in dict.fromkeys(name for s in strokes for name in s[:2]) if name != gene]
    layout = around_a_centre(gene, ring, network.names[: network.variants])
    return draw_graphs([Picture(layout, strokes, fills={gene: COLOURS["sky"]})])


def draw_graphs(pictures: Sequence[Picture], legend: Styles | None = None) -> Figure:
    """All at one scale, in rows. They are placed here, since a layout engine would take seconds."""
    em = mpl.rcParams["font.size"] / 72  # inches
    extents = np.array([np.ptp(picture.layout.bounds, axis=0) for picture in pictures])
    titles = [picture.title.splitlines() for picture in pictures]
    narrowest = em * (2 + 0.6 * max((len(line) for lines in titles for line in lines), default=0))
    width, height = extents.max(axis=0)
    usual = min(0.3 if pictures[0].layout.clusters else 0.75, LARGEST_INCHES / extents.max())
    fitting = int(PAGE_INCHES / max(SMALLEST * usual * width, narrowest))
    columns = min(len(pictures), max(2, fitting))
    rows, scale = -(-len(pictures) // columns), min(usual, PAGE_INCHES / columns / width)
    across = max(scale * width, narrowest, 5 / columns if legend else 0)
    down = scale * height + em * (1.5 + 1.3 * max(map(len, titles)))
    size = across * columns, down * rows + (2 * em if legend else 0)
    figure = StyledFigure(figsize=size, layout="none")
    if legend:
        add_legend(figure, legend)
    for place, (picture, inches) in enumerate(zip(pictures, scale * extents)):
        top = down * (rows - 1 - place // columns) + scale * height + em / 2
        corner = across * (place % columns + 0.5) - inches[0] / 2, top - inches[1]
        box = np.array([corner, inches]) / figure.get_size_inches()
        _draw(figure.add_axes(tuple(box.flat)), picture, 72 * scale)
    return figure


def _draw(axes: Axes, picture: Picture, unit: float) -> None:
    """`unit` is the layout's, in points."""
    layout, strokes, title, fills = picture
    low, high = layout.bounds
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal", title=title)
    axes.set_axis_off()
    ends = _draw_edges(axes, layout, strokes, unit)
    variants = [name in layout.variants for name in layout.names]
    shapes = zip(layout.points, layout.radii, variants)
    usual = (VARIANT if variant else GENE for variant in variants)
    nodes = PolyCollection(
        [point + radii * (SQUARE if variant else ROUND) for point, radii, variant in shapes],
        facecolors=[fills.get(*pair) for pair in zip(layout.names, usual)],
        edgecolors="white" if layout.clusters else INK,
        linewidths=0.5 if layout.clusters else 0.8,
        zorder=3 if layout.clusters else 0,  # an edge that finds no way round stays in sight
    )
    axes.add_collection(nodes, autolim=False)
    if layout.clusters:
        _label_hubs(axes, layout, ends, unit)
    else:
        for name, (x, y) in zip(layout.names, layout.points):
            axes.text(x, y, label(name), size=0.16 * unit, ha="center", va="center_baseline")


def strokes_of(network: Network, cis_alone: bool = True) -> tuple[list[Stroke], str]:
    """The edges to draw, best first, and a sentence if they are not simply the called ones.

    `cis_alone` keeps the variants of genes that are joined to no other gene.
    """
    note = ""
    if network.calls is None and network.scores is not None:
        scores = np.nan_to_num(network.scores, nan=-np.inf)
        scores[:, : network.variants] = -np.inf
        np.fill_diagonal(scores, -np.inf)
        cut = np.partition(scores.ravel(), -len(scores) - 1)[-len(scores) - 1]
        network = replace(network, calls=scores > cut)
        note = "The best-scoring pairs; the method calls no edges"
    edges = network.edges
    if not cis_alone and len(between := edges[edges["kind"] == "gene"]):
        kept = edges["target"].isin({*between["source"], *between["target"]})
        if not kept.all():
            edges, note = edges[kept], note or "The genes that are joined to another gene"
    best = edges[:MOST_EDGES]
    supports = best["support"] if "support" in best else cycle([np.nan])
    strokes, seen = [], set()
    for *edge, support in zip(best["source"], best["target"], best["directed"], supports):
        seen.update(edge[:2])
        if len(seen) > MOST_NODES:
            break
        stroke = Stroke(*edge)
        if not np.isnan(support):
            stroke = stroke._replace(width=0.5 + 1.5 * support, label=f"{support:.0%}")
        strokes.append(stroke)
    if len(strokes) < len(edges):
        best_of = f"The {len(strokes):,} best of {len(edges):,} edges"
        note = f"{note}. {best_of}" if note else best_of
    return strokes, note if strokes else "No edges"


def _draw_edges(axes: Axes, layout: Layout, strokes: Sequence[Stroke], unit: float) -> np.ndarray:
    """Returns the points at which the lines end."""
    index = {name: node for node, name in enumerate(layout.names)}
    pairs = {stroke[:2] for stroke in strokes}
    lines, heads, taken = [], [], np.empty((0, 2))
    for source, target, directed, width, _, text in strokes:
        curve = route(layout, index[source], index[target], (target, source) in pairs)
        if directed:
            length = ((2.5 if layout.clusters else 5.5) + 1.8 * width) / unit
            tip = curve[-1]
            curve = curve[: max(1, (np.hypot(*(curve - tip).T) > length).sum())]
            along = (tip - curve[-1]) * length / max(np.hypot(*(tip - curve[-1])), 1e-9)
            across = 0.4 * np.array([-along[1], along[0]])
            heads.append([tip, tip - along + across, tip - along - across])
            curve = np.vstack([curve, tip - 0.95 * along])
        lines.append(curve)
        if text:
            plate = {"facecolor": "white", "edgecolor": "none", "pad": 0.6, "alpha": 0.9}
            spots = curve[(ALONG * len(curve)).astype(int)]
            x, y = spots[_covered(spots, PLATE, taken, PLATE).argmin()]
            taken = np.vstack([taken, [x, y]])
            axes.text(x, y, text, size=0.12 * unit, ha="center", va="center", bbox=plate)
    colours, widths = [s.colour for s in strokes], [s.width for s in strokes]
    axes.add_collection(LineCollection(lines, colors=colours, linewidths=widths), autolim=False)
    tints = [stroke.colour for stroke in strokes if stroke.directed]
    axes.add_collection(PolyCollection(heads, facecolors=tints, linewidths=0), autolim=False)
    return np.reshape([line[[0, -1]] for line in lines], (-1, 2))


def _label_hubs(axes: Axes, layout: Layout, ends: np.ndarray, unit: float) -> None:
    """Name each cluster's largest node, and then the largest others that fit without touching.

    A name goes on the side of its node where it covers the least of the other nodes, and of the
    edges' ends, where it would hide an arrowhead.
    """
    size, halo = 7, [withStroke(linewidth=2, foreground="white")]
    centres, halves = np.empty((0, 2)), np.empty((0, 2))  # of the names so far
    marks = np.vstack([layout.points, ends])
    sizes = np.vstack([layout.radii, np.full_like(ends, 2 / unit)])
    most = MOST_LABELS if len(layout.names) > 2 * MOST_LABELS else len(layout.names)
    ranked = np.argsort(-layout.radii[:, 0], kind="stable").tolist()
    home = {name: at for at, cluster in enumerate(layout.clusters) for name in cluster}
    hubs = {home.get(layout.names[node]): node for node in reversed(ranked)}.values()
    for node in sorted(ranked, key=lambda node: node not in hubs):
        text = label(layout.names[node])
        half = np.array([0.35 * len(text), 0.6]) * size / unit
        spots = layout.points[node] + SIDES * (layout.radii[node] + half)
        inside = (spots == spots.clip(layout.bounds[0] + half, layout.bounds[1] - half)).all(axis=1)
        if len(spots := spots[inside & (_covered(spots, half, centres, halves) == 0)]):
            x, y = spots[_covered(spots, half, marks, sizes).argmin()]
            axes.text(x, y, text, size=size, ha="center", va="center", path_effects=halo)
            centres, halves = np.vstack([centres, [x, y]]), np.vstack([halves, half])
            if len(centres) == most:
                return


def _covered(
    spots: np.ndarray, half: np.ndarray, centres: np.ndarray, halves: np.ndarray
) -> np.ndarray:
    """How much of these boxes a name would cover at each spot. Sizes are from centre to edge."""
    overlaps = np.clip(half + halves - abs(spots[:, None] - centres), 0, 2 * halves)
    return overlaps.prod(axis=2).sum(axis=1).round(6)
