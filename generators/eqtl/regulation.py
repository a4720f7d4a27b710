"""Regulators act on their targets through an activity that their level shows only in part."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from harness.errors import InputError
from harness.model import Graph

SHARE_SHAPE = 3.0  # the sum of a beta distribution's shapes: shares differ widely between genes


class Regulation(NamedTuple):
    """Edges between the rows of a matrix of genes. An effect is that of a unit of activity."""

    sources: np.ndarray
    targets: np.ndarray
    effects: np.ndarray

    @property
    def regulators(self) -> np.ndarray:
        return np.unique(self.sources)


def regulation_of(graph: Graph, signal: float) -> Regulation:
    """The edges between genes, hidden ones included, numbered without the variants."""
    effects = np.where(np.isnan(graph.effects), signal * graph.weights, graph.effects)
    first = len(graph.variants)
    kept = (graph.sources >= first) & (effects != 0)
    return Regulation(graph.sources[kept] - first, graph.targets[kept] - first, effects[kept])


def require_directions(graph: Graph, generator: str) -> None:
    unsupported = ~graph.directed | (graph.targets < len(graph.variants))
    if unsupported.any():
        source, target, *_ = graph.edges[unsupported.argmax()]
        raise InputError(
            f"{generator} cannot simulate the edge between {source} and {target}. Every edge must "
            "have a direction and end at a gene."
        )


def varied_shares(rng: np.random.Generator, mean: float, count: int) -> np.ndarray:
    """Shares between 0 and 1 that scatter around this mean."""
    if mean in (0, 1):
        return np.full(count, float(mean))
    return rng.beta(SHARE_SHAPE * mean, SHARE_SHAPE * (1 - mean), count)


def mixed(first: np.ndarray, second: np.ndarray, shares: np.ndarray | float) -> np.ndarray:
    """Rows that take these shares of their variance from `second`, and the rest from `first`."""
    shares = np.reshape(shares, (-1, 1))
    return np.asarray(np.sqrt(1 - shares) * first + np.sqrt(shares) * second)


def regulate(
    levels: np.ndarray, edges: Regulation, proteins: np.ndarray, hidden: np.ndarray
) -> np.ndarray:
    """Add the regulators' effects to `levels`, in place, at the equilibrium of any cycles.

    Each regulator's activity has a variance near 1. The share `hidden` of it comes from its row
    of `proteins`, and the rest from its level. Returns each edge's effect for a unit of level.
    """
    regulators = edges.regulators
    if not len(regulators):
        return edges.effects
    columns = np.searchsorted(regulators, edges.sources)
    acting = sparse.csr_array(
        (edges.effects, (edges.targets, columns)), shape=(len(levels), len(regulators))
    )
    among = acting[regulators]
    variances = levels[regulators].var(axis=1) + (among**2).sum(axis=1)
    shown = np.sqrt((1 - hidden) / variances)
    unregulated = shown[:, None] * levels[regulators] + np.sqrt(hidden)[:, None] * proteins
    system = sparse.eye_array(len(regulators)) - sparse.diags_array(shown) @ among
    levels += acting @ splu(system.tocsc()).solve(unregulated)
    return np.asarray(edges.effects * shown[columns])
