"""Where a graph's nodes go: in layers if they are few, and otherwise in a disc for each cluster."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np

from harness.graphs.clusters import louvain

MOST_LAYERED = 45  # nodes
LONGEST_LABEL = 18
SHORT_LABEL, ROOM = 6, 27  # clusters with longer labels spread out, up to this many units
LETTER = 0.105  # a label's width per character, where a labelled node is 0.44 high
ROW = 1.1
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


@dataclass(frozen=True, eq=False)
class Layout:
    """A row per name, in units that are the same along both axes."""

    names: tuple[str, ...]
    points: np.ndarray
    radii: np.ndarray  # half of each node's width and height
    variants: frozenset[str]
    clusters: Sequence[Sequence[str]] = ()  # none in a layered layout

    @cached_property
    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        if not self.names:
            return np.zeros(2), np.ones(2)
        longest = max(len(label(name)) for name in self.names)  # beside a node of a cluster
        margin = self.radii + np.array([max(1, longest / 6), 1] if self.clusters else [0.6, 0.2])
        return (self.points - margin).min(axis=0), (self.points + margin).max(axis=0)


def lay_out(
    names: Iterable[str],
    edges: Iterable[Sequence[Any]],
    variants: Collection[str] = (),
    clusters: Sequence[Sequence[str]] | None = None,
) -> Layout:
    """Each edge is (source, target[, directed, ...]). Clusters are found unless they are given."""
    names = tuple(names)
    arcs = [(edge[0], edge[1], len(edge) < 3 or edge[2]) for edge in edges]
    index = {name: node for node, name in enumerate(names)}
    graph = nx.Graph()
    graph.add_nodes_from(range(len(names)))
    graph.add_edges_from((index[source], index[target]) for source, target, _ in arcs)

    if len(names) <= MOST_LAYERED:
        radii = _labelled(names)
        arrows = [(index[source], index[target]) for source, target, directed in arcs if directed]
        points = _in_rows(graph, _layers(graph, arrows), radii[:, 0])
        return Layout(names, points, radii, frozenset(variants))

    if clusters is None:
        clusters = louvain(arc[:2] for arc in arcs)
    homes = {
        index[name]: at for at, cluster in enumerate(clusters) for name in cluster if name in index
    }
    groups: dict[int, list[int]] = {}
    for node in graph:  # one without a cluster, such as a variant, joins a neighbour's
        home = next((homes[other] for other in (node, *graph[node]) if other in homes), -1)
        groups.setdefault(home, []).append(node)
    degrees = np.array([graph.degree[node] for node in graph])
    sizes = 0.17 + 0.25 * np.sqrt(degrees / max(degrees.max(), 10))
    points, radii = _in_discs(graph, list(groups.values())), np.column_stack([sizes, sizes])
    wish = np.mean([len(label(name)) for name in names]) / SHORT_LABEL
    points *= max(1, min(wish, ROOM / np.ptp(points, axis=0).max()))
    return Layout(names, points, radii, frozenset(variants), clusters or [()])


def around_a_centre(centre: str, ring: Sequence[str], variants: Collection[str]) -> Layout:
    names = (centre, *ring)
    radii = _labelled(names)
    turns = 2 * np.pi * np.arange(len(ring)) / max(len(ring), 1)
    radius = max(1.25 + radii[0, 0] + radii[:, 0].max(), 1.05 * radii[:, 0].sum() / np.pi)
    points = np.vstack([[0, 0], radius * np.column_stack([np.cos(turns), 0.7 * np.sin(turns)])])
    return Layout(names, points, radii, frozenset(variants))


def in_a_ring(names: Sequence[str], variants: Collection[str]) -> Layout:
    """From the first name, at the top. No edge then passes behind a node."""
    radii, count = _labelled(names), len(names)
    turns = 2 * np.pi * np.arange(count) / count
    half = (radii[:, 0].max() + 0.65) / np.sin(np.pi / 3 if count <= 4 else np.pi / count)
    points = np.column_stack([-half * np.sin(turns), 0.28 * count * np.cos(turns)])
    return Layout(tuple(names), points, radii, frozenset(variants))


def _labelled(names: Sequence[str]) -> np.ndarray:
    """The radii of nodes that hold their labels."""
    return np.array(
        [(max(0.22, 0.1 + LETTER * len(label(name)) / 2), 0.22) for name in names]
    ).reshape(-1, 2)


def label(name: str) -> str:
    """A long name loses its middle, since related names differ at either end."""
    half = LONGEST_LABEL // 2
    return name if len(name) <= LONGEST_LABEL else f"{name[:half]}…{name[1 - half :]}"


def _layers(graph: nx.Graph, arrows: list[tuple[int, int]]) -> list[list[int]]:
    """Causes above their effects, as far as cycles allow. A crowded layer spills into the next."""
    order: list[int] = []
    while waiting := [node for node in graph if node not in order]:
        blocked = [target for source, target in arrows if source not in order]
        reached = {other for node in order for other in graph[node]}
        order.append(min(waiting, key=lambda node: (blocked.count(node), node not in reached)))

    widest = max(6, round(1.4 * len(order) ** 0.5))
    depth: dict[int, int] = {}

    def with_room(levels: range) -> int:
        return next(level for level in levels if [*depth.values()].count(level) < widest)

    later = {node: [n for n in graph[node] if n in order[at:]] for at, node in enumerate(order)}
    roots = [node for node in order if len(later[node]) == graph.degree[node]]
    for node in (node for node in order if node not in roots):
        top = 1 + max(depth.get(other, 0) for other in graph[node])
        depth[node] = with_room(range(top, top + len(order)))
    for node in roots:  # just above its highest child; a node without edges goes at the foot
        if later[node]:
            depth[node] = with_room(range(min(depth[n] for n in later[node]) - 1, -len(order), -1))
    foot = max(depth.values(), default=0) + 1
    for node in nx.isolates(graph):
        depth[node] = with_room(range(foot, foot + len(order)))
    return [[node for node in order if depth[node] == d] for d in sorted({*depth.values()})]


def _in_rows(graph: nx.Graph, layers: list[list[int]], widths: np.ndarray) -> np.ndarray:
    """Sweep down and up, moving each node towards its neighbours but clear of its row's."""
    from scipy.optimize import isotonic_regression

    count, graph = len(graph), _with_lanes(graph, layers)
    room = np.pad(np.add(widths, 0.25), (0, len(graph) - count), constant_values=0.4)
    points = np.zeros((len(graph), 2))
    for level, layer in enumerate(layers):
        points[layer, 0] = np.arange(len(layer)) - len(layer) / 2
        points[layer, 1] = -ROW * level
    for layer in (layers + layers[::-1]) * 6:
        wishes = np.array([points[[*graph[node]] or [*graph], 0].mean() for node in layer])
        row = np.array(layer)[np.argsort(wishes, kind="stable")]
        steps = 2 * room[row].cumsum() - room[row]
        points[row, 0] = isotonic_regression(np.sort(wishes) - steps).x + steps
    return points[:count]


def _with_lanes(graph: nx.Graph, layers: list[list[int]]) -> nx.Graph:
    """Keep a place for each long edge in the layers that it crosses, unless there are too many."""
    depth = {node: level for level, layer in enumerate(layers) for node in layer}
    if sum(abs(depth[a] - depth[b]) - 1 for a, b in graph.edges) > MOST_LAYERED:
        return graph
    wider = nx.empty_graph(len(graph))
    for edge in graph.edges:
        top, bottom = sorted(edge, key=depth.__getitem__)
        crossed = layers[depth[top] + 1 : depth[bottom]]
        lane = range(len(wider), len(wider) + len(crossed))
        nx.add_path(wider, [top, *lane, bottom])
        for layer, node in zip(crossed, lane):
            layer.append(node)
    return wider


def _in_discs(graph: nx.Graph, groups: list[list[int]]) -> np.ndarray:
    """Each group in a disc, set down in the free place nearest to the centre and its partners."""
    points = np.full((len(graph), 2), np.nan)
    sites = _sunflower(6 * len(graph) + 20 * len(groups)) * [1.15, 0.87]
    clearance = np.full(len(sites), np.inf)
    for group in sorted(groups, key=len, reverse=True):
        disc = _spread(nx.Graph(graph.subgraph(group)), group)
        radius = np.hypot(*disc.T).max() + 0.8
        partners = points[[other for node in group for other in graph[node]]]
        partners = partners[~np.isnan(partners[:, 0])]
        cost = np.hypot(*sites.T)
        if len(partners):
            cost += 0.5 * np.hypot(*(sites - partners.mean(axis=0)).T)
        centre = sites[np.argmin(cost + 1e6 * np.maximum(radius - clearance, 0))]
        points[group] = centre + disc
        clearance = np.minimum(clearance, np.hypot(*(sites - centre).T) - radius)
    return points


def _spread(graph: nx.Graph, nodes: list[int]) -> np.ndarray:
    """A spring layout, snapped to evenly spaced sites so that no two nodes overlap."""
    from scipy.optimize import linear_sum_assignment

    springs = nx.spring_layout(graph, seed=0)
    wishes, sites = np.array([springs[node] for node in nodes]), _sunflower(len(nodes))
    return sites[linear_sum_assignment(wishes @ sites.T, maximize=True)[1]]


def _sunflower(count: int) -> np.ndarray:
    """Points about 1.3 apart that fill a disc."""
    turns = np.arange(count)
    radii, angles = 0.75 * np.sqrt(turns + 0.5), GOLDEN_ANGLE * turns
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
