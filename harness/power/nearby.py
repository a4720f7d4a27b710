"""The part of a network that decides whether one edge can be found and directed."""

from __future__ import annotations

from dataclasses import replace
from itertools import chain, zip_longest

import numpy as np

from harness.model.graph import Graph
from harness.model.names import pick

MOST_NEARBY = 10  # genes and hidden nodes


def nearby(graph: Graph, edge: int) -> tuple[Graph, int]:
    """The edge's ends, their neighbours and the variants of those; and the edge's new number.

    Neighbours of both ends come first, since they can pass for the edge. Each end's parents and
    children then take turns, so that a hub's many targets do not crowd out the others.
    """
    sources, targets, variants = graph.sources, graph.targets, len(graph.variants)
    ends = [int(targets[edge]), int(sources[edge])]
    parents = [sources[targets == end].tolist() for end in ends]
    children = [targets[sources == end].tolist() for end in ends]
    shared = sorted({*parents[0], *children[0]} & {*parents[1], *children[1]})
    in_turn = chain(*zip_longest(*parents, *children, fillvalue=-1))
    ranked = [node for node in dict.fromkeys([*ends, *shared, *in_turn]) if node >= variants]
    kept = np.zeros(len(graph.names), bool)
    kept[ranked[:MOST_NEARBY]] = True
    null_variants = {g: own for g, own in graph.null_variants.items() if kept[graph.index[g]]}
    kept[sources[(sources < variants) & kept[targets]]] = True
    kept[[graph.index[name] for name in chain(*null_variants.values())]] = True

    inside, numbers = kept[sources] & kept[targets], kept.cumsum() - 1
    kinds = np.split(kept, [variants, variants + len(graph.genes)])
    names = [
        pick(own, np.flatnonzero(flags))
        for own, flags in zip((graph.variants, graph.genes, graph.hidden), kinds)
    ]
    part = replace(
        graph,
        variants=names[0],
        genes=names[1],
        hidden=names[2],
        sources=numbers[sources[inside]],
        targets=numbers[targets[inside]],
        directed=graph.directed[inside],
        effects=graph.effects[inside],
        weights=graph.weights[inside] if isinstance(graph.weights, np.ndarray) else graph.weights,
        maf=None if graph.maf is None else graph.maf[kinds[0]],
        null_variants=null_variants,
    )
    return part, int(inside[:edge].sum())
