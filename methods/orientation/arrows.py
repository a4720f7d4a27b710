"""A skeleton whose edges can be turned one at a time, with each trait's BIC at hand."""

import math
from typing import NamedTuple

import numpy as np

from harness.graphs.paths import successors
from harness.stats.jit import boolean, inline_kernel, inner_kernel, kernel, lean_kernel
from harness.stats.least_squares import extend, factorise

from ..constraint.independence import Settings, new_tests
from ..constraint.skeleton import find_skeleton

MOST_SWEEPS = 30
CACHED_DEGREE = 12  # a trait with more neighbours is refitted each time


class Arrows(NamedTuple):
    """A slot is one end of an edge: that of owners[slot], across from nodes[slot]."""

    matrix: np.ndarray  # cross-products of the markers and then the traits
    n: int
    roots: int  # how many rows are markers
    starts: np.ndarray  # y's slots are starts[y]:starts[y + 1], its markers first
    nodes: np.ndarray
    owners: np.ndarray
    mirrors: np.ndarray  # the edge's other end
    heads: np.ndarray  # whether the edge points to this end
    edges: np.ndarray  # the higher end of each edge between traits
    keys: np.ndarray  # per trait, the place of its present BIC in `cache`, or −1
    cache: np.ndarray
    parents: np.ndarray  # this and `work` are scratch space
    work: np.ndarray


@kernel
def skeleton_search(
    correlation: np.ndarray, settings: Settings, pooled: bool
) -> tuple[np.ndarray, np.ndarray, int]:
    """PC's skeleton, or MRPC's if `pooled`; each pair's weakest z; and its crowded edges."""
    tests = new_tests(correlation, settings, boolean(False))
    skeleton = find_skeleton(tests, settings, pooled)
    return skeleton.adjacent, tests.weakest, skeleton.crowded


@inner_kernel
def new_arrows(matrix: np.ndarray, n: int, roots: int, joined: np.ndarray) -> Arrows:
    """joined[y, x] says that x is trait y's marker or neighbour. No trait has a parent yet."""
    starts, nodes = successors(joined)
    owners, mirrors = np.empty(len(nodes), np.int64), np.empty(len(nodes), np.int64)
    heads, edges = np.empty(len(nodes), np.bool_), np.empty(len(nodes), np.int64)
    keys, following = np.full(len(joined), -1), np.empty(len(joined), np.int64)
    found = stored = widest = 0
    for y in range(roots, len(joined)):
        following[y] = starts[y]
        for slot in range(starts[y], starts[y + 1]):
            owners[slot], heads[slot] = y, nodes[slot] < roots
            following[y] += heads[slot]
        degree = starts[y + 1] - following[y]
        if degree <= CACHED_DEGREE:
            keys[y], stored = stored, stored + (1 << degree)
        widest = max(widest, starts[y + 1] - starts[y])
    for slot in range(starts[roots], len(nodes)):
        higher = nodes[slot]
        if higher > owners[slot]:
            mirror = edges[found] = following[higher]
            mirrors[slot], mirrors[mirror] = mirror, slot
            following[higher] += 1
            found += 1
    return Arrows(
        matrix,
        n,
        roots,
        starts,
        nodes,
        owners,
        mirrors,
        heads,
        edges[:found],
        keys,
        np.full(stored, np.nan),
        np.empty(widest, np.int64),
        np.empty((widest + 1, widest + 1)),
    )


@inline_kernel
def set_head(arrows: Arrows, slot: int, head: bool) -> None:
    y = arrows.owners[slot]
    if head != arrows.heads[slot] and arrows.keys[y] >= 0:
        arrows.keys[y] += (1 if head else -1) << (arrows.starts[y + 1] - 1 - slot)
    arrows.heads[slot] = head


@lean_kernel
def point(arrows: Arrows, slot: int, forward: bool) -> None:
    """Direct an edge to this end, or else away from it."""
    set_head(arrows, slot, forward)
    set_head(arrows, arrows.mirrors[slot], not forward)


@lean_kernel
def erase(arrows: Arrows, slot: int) -> None:
    """Leave an edge without a direction, so that it enters neither trait's regression."""
    set_head(arrows, slot, False)
    set_head(arrows, arrows.mirrors[slot], False)


@lean_kernel
def turn(arrows: Arrows, slot: int) -> float:
    """Reverse an edge, and return the change in BIC."""
    x, y = arrows.nodes[slot], arrows.owners[slot]
    before = trait_bic(arrows, x) + trait_bic(arrows, y)
    point(arrows, slot, not arrows.heads[slot])
    return trait_bic(arrows, x) + trait_bic(arrows, y) - before


@lean_kernel
def trait_bic(arrows: Arrows, y: int) -> float:
    key = arrows.keys[y]
    if key >= 0 and not math.isnan(arrows.cache[key]):
        return arrows.cache[key]
    size = 0
    for slot in range(arrows.starts[y], arrows.starts[y + 1]):
        arrows.parents[size] = arrows.nodes[slot]
        size += arrows.heads[slot]
    bic = regression_bic(arrows.matrix, arrows.n, y, arrows.parents, size, arrows.work)
    if key >= 0:
        arrows.cache[key] = bic
    return bic


@lean_kernel
def total_bic(arrows: Arrows) -> float:
    total = 0.0
    for y in range(arrows.roots, len(arrows.keys)):
        total += trait_bic(arrows, y)
    return total


@lean_kernel
def regression_bic(
    matrix: np.ndarray, n: int, y: int, nodes: np.ndarray, size: int, work: np.ndarray
) -> float:
    """As R's BIC of a linear model: smaller is better, and a dropped predictor costs nothing."""
    rank = factorise(matrix, nodes, size, work)
    rss = extend(matrix, y, nodes, size, work)
    return n * (math.log(2 * math.pi * rss / n) + 1) + (rank + 2) * math.log(n)


@lean_kernel
def write_marks(arrows: Arrows, marks: np.ndarray, first: int) -> None:
    """Copy the directions between traits to `marks`, whose row 0 is node `first`."""
    for slot in arrows.edges:
        x, y = arrows.nodes[slot] - first, arrows.owners[slot] - first
        marks[x, y], marks[y, x] = arrows.heads[slot], not arrows.heads[slot]


@inline_kernel
def rounding(n: int) -> float:
    """BICs that differ by less are tied."""
    return 1e-10 * n


@lean_kernel
def shuffle(items: np.ndarray, rng: np.random.Generator) -> None:
    for i in range(1, len(items)):
        j = int(rng.random() * (i + 1))
        items[i], items[j] = items[j], items[i]
