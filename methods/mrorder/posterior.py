"""Pool the chains into probabilities of edges between what was measured."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .links import ALIASED, Links
from .sampler import Draws


class Posterior(NamedTuple):
    """Means over the chains. Rows cause columns, and an activity counts as its regulator."""

    edges: np.ndarray
    splits: np.ndarray  # the part of `edges` that is split links, for the genes with instruments
    from_variants: np.ndarray
    confounded: np.ndarray  # among the genes with a clear cis effect
    exact: float  # the share of groups of genes that one gene's measured level explains
    first: Draws  # one chain in full, as the hidden causes of different chains do not match up


def pooled(first: Draws, others: Iterable[Draws]) -> Posterior:
    totals, count = _parts(first), 1
    for draws in others:
        totals, count = [total + part for total, part in zip(totals, _parts(draws))], count + 1
    edges, splits, from_variants, confounded, exact = (total / count for total in totals)
    _settle_variants(first.chain.study.links, from_variants)
    return Posterior(edges, splits, from_variants, confounded, float(exact), first)


def _parts(draws: Draws) -> list[np.ndarray]:
    links, activities = draws.chain.links, draws.chain.activities
    genes, regulators = links.genes, draws.attribution.regulators
    starts = np.cumsum([links.nodes, links.splits, links.anchors])
    edges, splits, confounded, from_variants = np.split(draws.belief.T, starts)
    edges = edges.copy()
    edges[: links.splits] += splits
    np.minimum(edges, 1, out=edges)
    edges[:genes, :genes] *= draws.attribution.causal[:, None]

    def onto_genes(matrix: np.ndarray) -> np.ndarray:
        return np.asarray(matrix[:, :genes] + matrix[:, activities] @ regulators)

    edges = np.minimum(onto_genes(onto_genes(edges).T).T, 1)
    np.fill_diagonal(edges, 0)
    return [
        edges,
        splits[:, :genes],
        np.minimum(onto_genes(from_variants), 1),
        confounded[:, : links.anchors],
        np.array(draws.attribution.exact),
    ]


def _settle_variants(links: Links, edges: np.ndarray) -> None:
    """In place, give constant variants no edge, and pool those in perfect linkage on the likeliest.

    The first would keep their prior, and the others would each hold too little to be called.
    """
    if not edges.size:
        return
    same = abs(links.covariance[-len(edges) :, -len(edges) :]) > 1 - ALIASED
    edges[~same.any(axis=1)] = 0
    repeated = np.flatnonzero(same.sum(axis=1) > 1)
    leaders = same[repeated].argmax(axis=1)
    for leader in set(leaders.tolist()):
        twins = repeated[leaders == leader]
        shares = edges[twins]
        edges[twins] = 0
        edges[twins[shares.argmax(axis=0)], range(links.genes)] = shares.sum(axis=0).clip(max=1)
