"""From the links' probabilities to edges, directions and effects."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from harness.graphs.orientation import equivalence_class
from harness.model import Dataset, Network
from harness.model.names import pick

from .links import ALIASED, Links, Source

CALLED = 0.5  # the probability above which two genes are joined
DIRECTED = 0.6  # the share of it that one direction needs


def network_of(
    data: Dataset,
    links: Links,
    source: Source,
    belief: np.ndarray,
    ordered: bool,
    notes: tuple[str, ...],
) -> Network:
    genes, variants = links.genes, len(source.variants)
    columns = np.concatenate([source.variants, len(data.variant_names) + source.genes])
    nodes = columns.argsort().argsort()  # of the links' variants and genes, in the network
    names = pick(data.names, np.sort(columns))

    from_variants = belief[:, belief.shape[1] - variants :]
    _settle_variants(links, from_variants)
    arrows = np.concatenate([from_variants, belief[:, :genes]], axis=1)
    arrows[:, variants : variants + links.splits] += belief[:, genes : genes + links.splits]
    scores = np.zeros((len(names), len(names)))
    scores[nodes[:, None], nodes[variants:]] = np.minimum(arrows.T, 1)
    tested = None
    if ordered:
        joined = scores + scores.T
        calls = (joined > CALLED) & ((scores > (1 - DIRECTED) * joined) | _open(scores, variants))
        np.minimum(joined, 1, out=joined)
    else:
        joined, calls = scores, scores > CALLED
        tested = np.ones(scores.shape, bool)
        tested[nodes[variants + links.splits :]] = False
        calls &= tested
    details = {"probability": joined, "effect": Effects(links, belief, nodes, calls)}
    details["standardised"] = np.broadcast_to(True, scores.shape)
    confounded = partial(_confounded, links, belief, pick(data.phenotype_names, source.genes))
    return Network(
        names,
        calls,
        scores,
        variants,
        tested,
        reciprocal=not ordered,
        details=details,
        extras={"confounded": confounded},
        notes=notes,
    )


def _settle_variants(links: Links, belief: np.ndarray) -> None:
    """In place, give constant variants no edge, and pool those in perfect linkage on the likeliest.

    The first would keep their prior, and the others would each hold too little to be called.
    """
    if not belief.size:
        return
    first = len(links.correlation) - belief.shape[1]
    same = abs(links.correlation[first:, first:]) > 1 - ALIASED
    belief[:, ~same.any(axis=1)] = 0
    repeated = np.flatnonzero(same.sum(axis=1) > 1)
    leaders = same[repeated].argmax(axis=1)
    for leader in set(leaders.tolist()):
        twins = repeated[leaders == leader]
        shares = belief[:, twins]
        belief[:, twins] = 0
        belief[np.arange(links.genes), twins[shares.argmax(axis=1)]] = shares.sum(axis=1)


def _open(scores: np.ndarray, variants: int) -> np.ndarray:
    """The likeliest graph's edges that fit as well reversed: only the prior could direct them."""
    likeliest = (scores + scores.T > CALLED) & (scores > scores.T)
    if variants:  # variants in linkage share one effect's probability
        held = np.flatnonzero(scores[:variants].sum(axis=0) > CALLED)
        likeliest[scores[:variants, held].argmax(axis=0), held] = True
    marks = equivalence_class(likeliest, variants)
    return marks & marks.T


@dataclass
class Effects:
    """Standardised slopes of the called edges, worked out only if a table asks for them."""

    links: Links
    belief: np.ndarray
    nodes: np.ndarray
    calls: np.ndarray

    def __getitem__(self, pairs: Any) -> np.ndarray:
        return self.matrix[pairs]

    @cached_property
    def matrix(self) -> np.ndarray:
        variants = len(self.nodes) - self.links.genes
        place = self.nodes.argsort() - variants  # a variant's counts back from the last link
        matrix = np.full(self.calls.shape, np.nan)
        for source, target in np.argwhere(self.calls):
            matrix[source, target] = self._slope(place[source], place[target])
        return matrix

    def _slope(self, source: int, target: int) -> float:
        """Given the target's other parents. A split link's is the slope on the inherited part."""
        links, belief = self.links, self.belief[target]
        genes, column = links.genes, source % len(belief)
        parents = set(np.flatnonzero(belief > DIRECTED).tolist())
        parents |= {link - genes for link in parents if genes <= link < genes + links.splits}
        own = [column]
        if 0 <= source < links.splits:
            parents.discard(genes + source)
            own += [genes + source] * int(belief[genes + source] > belief[source])
        columns = own + sorted(parents - {column})
        block = links.correlation[np.ix_(columns, columns)].astype(float)
        slopes = np.linalg.lstsq(block, links.correlation[columns, target], rcond=1e-5)[0]
        if len(own) > 1 and source < links.anchors:
            return float(slopes[0] + slopes[1] / links.fits[source])
        return float(slopes[0])


def _confounded(links: Links, belief: np.ndarray, genes: tuple[str, ...]) -> dict[str, Any]:
    """The pairs that are probably correlated through a hidden cause alone, the surest first."""
    anchors = links.anchors
    block = belief[:anchors, links.genes + links.splits :][:, :anchors]
    either = np.triu(np.minimum(block + block.T, 1))
    first, second = np.nonzero(either > CALLED)
    surest = np.argsort(-either[first, second], kind="stable")
    first, second = first[surest], second[surest]
    return {
        "gene": pick(genes, first),
        "other": pick(genes, second),
        "probability": either[first, second],
    }
