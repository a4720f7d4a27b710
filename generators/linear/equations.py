"""Structural equations: draw each node's own input, then add its parents in causal order."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from harness.graphs.paths import reachable
from harness.model import Graph
from harness.stats.jit import inner_kernel, kernel

NOT_A_GENOTYPE, FREE_MAF = -1.0, 0.0


class Structure(NamedTuple):
    """`order[block_starts[b]:block_starts[b + 1]]` is a block: nodes on one cycle of marks."""

    order: np.ndarray
    block_starts: np.ndarray
    arcs: np.ndarray  # `arcs[arc_starts[y]:arc_starts[y + 1]]` are y's (parent, edge, directed)
    arc_starts: np.ndarray
    scaled: np.ndarray
    variants: int


class Block(NamedTuple):
    members: np.ndarray
    slot: np.ndarray  # each node's place among the members, or −1


class Equations(NamedTuple):
    """What stays the same from one replicate of a graph to the next."""

    maf: np.ndarray  # per node: its own frequency, FREE_MAF or NOT_A_GENOTYPE
    set_effects: np.ndarray  # per edge: the effect is set_effects + weights * signal
    weights: np.ndarray
    coins: int  # uniform draws that a sample needs to direct the undirected edges
    structure: Structure


@lru_cache(maxsize=1)
def equations_of(graph: Graph) -> Equations:
    count, variants = len(graph.names), len(graph.variants)
    loose = np.flatnonzero(~graph.directed)
    edges = np.concatenate([np.arange(len(graph.sources)), loose])
    sources = np.concatenate([graph.sources, graph.targets[loose]])
    targets = np.concatenate([graph.targets, graph.sources[loose]])
    arcs = np.column_stack([sources, edges, graph.directed[edges]])[targets.argsort(kind="stable")]
    arc_starts = np.concatenate([[0], np.bincount(targets, minlength=count).cumsum()])

    children = np.unique(targets)
    blocks = _blocks(children, sources, targets, count) if len(loose) else np.arange(count)
    depths = _depths(graph, blocks[sources], blocks[targets])
    blocks = blocks[children]
    ranked = np.lexsort((blocks, depths[blocks]))
    block_starts = np.flatnonzero(np.diff(blocks[ranked], prepend=-1, append=-1))

    maf = np.full(count, NOT_A_GENOTYPE)
    maf[:variants] = FREE_MAF if graph.maf is None else np.nan_to_num(graph.maf, nan=FREE_MAF)
    maf[children] = NOT_A_GENOTYPE
    free = np.isnan(graph.effects)
    scaled = np.zeros(count, bool)
    scaled[variants:] = graph.unit_variance
    return Equations(
        maf,
        np.where(free, 0, graph.effects),
        free * graph.weights,
        len(children) - len(np.unique(blocks)),
        Structure(children[ranked], block_starts, arcs, arc_starts, scaled, variants),
    )


def _blocks(
    children: np.ndarray, sources: np.ndarray, targets: np.ndarray, count: int
) -> np.ndarray:
    """For each node, the first of those with which it shares a cycle of marks."""
    inner = np.isin(sources, children)
    marks = np.eye(len(children), dtype=bool)
    marks[children.searchsorted(sources[inner]), children.searchsorted(targets[inner])] = True
    paths = reachable(marks)
    blocks = np.arange(count)
    blocks[children] = children[(paths & paths.T).argmax(axis=1)]
    return blocks


def _depths(graph: Graph, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The longest path into each block."""
    between = sources != targets
    sources, targets = sources[between], targets[between]
    depths = np.zeros(len(graph.names), np.int64)
    while (depths[targets] <= depths[sources]).any():
        np.maximum.at(depths, targets, depths[sources] + 1)
        if depths.max() >= len(depths):
            graph.require_acyclic("This generator")
    return depths


@kernel
def draw_inputs(
    rng: np.random.Generator,
    n: int,
    genes: tuple[int, int],
    maf: np.ndarray,
    free_maf: tuple[float, float],
    coins: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Genotypes or normal noise for every node; the row of each, genes shuffled; and the coins.

    `genes` gives the first gene's node and their number, and `free_maf` a range of frequencies.
    """
    (first, count), (low, high) = genes, free_maf
    values = np.empty((len(maf), n))
    for node in range(len(maf)):
        if maf[node] == NOT_A_GENOTYPE:
            for i in range(n):
                values[node, i] = rng.standard_normal()
        else:
            f = low + (high - low) * rng.random() if maf[node] == FREE_MAF else maf[node]
            for i in range(n):
                u = rng.random()
                values[node, i] = np.int64(u < f * f) + np.int64(u < f * (2 - f))
    rows = np.arange(len(maf))
    for gene in range(1, count):
        a, b = first + gene, first + int(rng.random() * (gene + 1))
        rows[a], rows[b] = rows[b], rows[a]
    tosses = np.empty((coins, n))
    for coin in range(coins):
        for i in range(n):
            tosses[coin, i] = rng.random()
    return values, rows, tosses


@kernel
def propagate(
    values: np.ndarray,
    rows: np.ndarray,
    coins: np.ndarray,
    effects: np.ndarray,
    nonlinearity: float,
    structure: Structure,
) -> None:
    """Add each node's parents to it, in place. Scaling a node rescales its `effects` too."""
    order, block_starts, arcs, arc_starts, scaled, variants = structure
    n = values.shape[1]
    slot = np.full(len(rows), -1)
    acting = np.empty_like(values) if nonlinearity else values  # a node as its children feel it
    for node in range(len(rows)):
        if arc_starts[node] == arc_starts[node + 1]:
            if scaled[node]:
                _scale(values[rows[node]])
            if nonlinearity:
                _bend(values[rows[node]], acting[rows[node]], nonlinearity * (node >= variants))
    for block in range(len(block_starts) - 1):
        members = order[block_starts[block] : block_starts[block + 1]]
        for place, node in enumerate(members):
            slot[node] = place
        for node in members:
            child = values[rows[node]]
            for arc in range(arc_starts[node], arc_starts[node + 1]):
                if slot[arcs[arc, 0]] < 0:
                    parent, effect = acting[rows[arcs[arc, 0]]], effects[arcs[arc, 1]]
                    for i in range(n):
                        child[i] += effect * parent[i]
        if len(members) > 1:
            tosses = coins[block_starts[block] - block :]
            _settle_block(values, rows, tosses, effects, Block(members, slot), structure)
        for node in members:
            slot[node] = -1
            if scaled[node]:
                sd = _scale(values[rows[node]])
                for arc in range(arc_starts[node], arc_starts[node + 1]):
                    effects[arcs[arc, 1]] /= sd
            if nonlinearity:
                _bend(values[rows[node]], acting[rows[node]], nonlinearity * (node >= variants))


@inner_kernel
def _settle_block(
    values: np.ndarray,
    rows: np.ndarray,
    coins: np.ndarray,
    effects: np.ndarray,
    block: Block,
    structure: Structure,
) -> None:
    """Each sample takes the block's nodes in a random order that respects its directed edges."""
    (members, slot), arcs, arc_starts = block, structure.arcs, structure.arc_starts
    size, n = len(members), values.shape[1]
    waiting = np.ones((size, n), np.int32)
    ready = np.empty((size, n), np.int32)
    for step in range(size):
        choices = np.zeros(n, np.int32)
        for place, node in enumerate(members):
            for i in range(n):
                ready[place, i] = waiting[place, i]
            for arc in range(arc_starts[node], arc_starts[node + 1]):
                before = slot[arcs[arc, 0]]
                if arcs[arc, 2] and before >= 0:
                    for i in range(n):
                        ready[place, i] &= 1 - waiting[before, i]
            for i in range(n):
                choices[i] += ready[place, i]
        for i in range(n):  # which of the ready nodes goes next, counting from 1
            choices[i] = 1 + (np.int32(coins[step, i] * choices[i]) if step < size - 1 else 0)
        for place, node in enumerate(members):
            for i in range(n):
                choices[i] -= ready[place, i]
                ready[place, i] &= choices[i] == 0
                waiting[place, i] -= ready[place, i]
            child = values[rows[node]]
            for arc in range(arc_starts[node], arc_starts[node + 1]):
                before = slot[arcs[arc, 0]]
                if before >= 0:
                    parent, effect = values[rows[arcs[arc, 0]]], effects[arcs[arc, 1]]
                    for i in range(n):
                        child[i] += effect * parent[i] * (ready[place, i] > waiting[before, i])


@inner_kernel
def _bend(values: np.ndarray, bent: np.ndarray, share: float) -> None:
    """Give this share of the variance to a V around the mean, which no correlation can see."""
    mean, sd = _moments(values)
    for i in range(len(values)):
        bent[i] = abs(values[i] - mean)
    centre, spread = _moments(bent)
    straight, folded = math.sqrt(1 - share), math.sqrt(share) * sd / spread if spread > 0 else 0.0
    for i in range(len(values)):
        bent[i] = mean + straight * (values[i] - mean) + folded * (bent[i] - centre)


@inner_kernel
def _scale(values: np.ndarray) -> float:
    """Divide by the standard deviation, and return it."""
    sd = _moments(values)[1]
    for i in range(len(values)):
        values[i] /= sd
    return sd


@inner_kernel
def _moments(values: np.ndarray) -> tuple[float, float]:
    total = squares = 0.0
    for value in values:
        total += value
        squares += value * value
    mean = total / len(values)
    return mean, math.sqrt(max(squares / len(values) - mean**2, 0))
