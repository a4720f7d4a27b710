"""The effects of genes on genes that a graph's edges imply. An effect of unknown size is NaN."""

from typing import Literal

import numpy as np

from harness.model.graph import Graph

# A direct effect passes through no other measured gene. A total effect passes along every path.
EffectKind = Literal["direct", "total"]


def direct_effects(graph: Graph, sizes: np.ndarray) -> np.ndarray:
    """The change in each gene (column) for one more unit of each other (row), the rest held fixed.

    `sizes` has an entry for each edge. Paths through hidden nodes count, as they do for edges.
    """
    first, genes = len(graph.variants), len(graph.genes)
    kept = np.minimum(graph.sources, graph.targets) >= first
    sources, targets = graph.sources[kept] - first, graph.targets[kept] - first
    effects = np.zeros((len(graph.names) - first,) * 2)
    effects[sources, targets] = sizes[kept]
    if (loose := ~graph.directed[kept]).any():  # which way these act differs between samples
        effects[sources[loose], targets[loose]] = effects[targets[loose], sources[loose]] = np.nan
    for node in range(len(effects) - 1, genes - 1, -1):
        parents, children = (
            np.flatnonzero(effects[:node, node]),
            np.flatnonzero(effects[node, :node]),
        )
        if len(parents) and len(children):
            bridges = np.outer(effects[parents, node], effects[node, children])
            effects[np.ix_(parents, children)] += bridges / (1 - effects[node, node])
    effects = effects[:genes, :genes]
    if effects.diagonal().any():  # a gene that feeds back on itself amplifies what it receives
        effects = np.where(effects != 0, effects / (1 - effects.diagonal()), 0)
        np.fill_diagonal(effects, 0)
    return effects


def total_effects(direct: np.ndarray, paths: np.ndarray) -> np.ndarray:
    """The change in each gene (column) when another (row) is set one unit higher.

    Setting a gene cuts the feedback into it, hence the division by the diagonal.
    """
    unknown, identity = np.isnan(direct), np.eye(len(direct))
    if not direct[~unknown].any():  # no size is known, so there is nothing to solve
        return np.where(paths & (identity == 0), np.nan, 0)
    try:
        total = np.linalg.inv(identity - np.where(unknown, 0, direct))
    except np.linalg.LinAlgError:  # a cycle without an equilibrium
        total = np.full(direct.shape, np.nan)
    own = total.diagonal()[:, None]  # 0 if the other genes have no equilibrium once this one is set
    total = total / np.where(own == 0, np.nan, own)
    if unknown.any():
        reaches = identity + paths
        total[reaches @ unknown @ reaches > 0] = np.nan
    total[~paths] = 0
    np.fill_diagonal(total, 0)
    return total
