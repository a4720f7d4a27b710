"""Which edges to call, and which of them to direct."""

import numpy as np
from scipy.special import ndtri

from harness.graphs.orientation import equivalence_class

from .chain import unit
from .links import BARRED
from .posterior import Posterior

CALLED = 0.5  # no edge is called with a lower probability
DIRECTED = 0.6  # the share of an edge's probability that one direction needs
BACKED = 0.01  # the chance that variants without any effect seem to back some regulator


def holding_fdr(probabilities: np.ndarray, fdr: float) -> np.ndarray:
    """The longest list of likely calls whose expected share of false ones is at most `fdr`."""
    ranked = np.sort(probabilities[probabilities > CALLED].astype(float))[::-1]
    count = (np.cumsum(1 - ranked) <= fdr * np.arange(1, len(ranked) + 1)).sum()
    return np.asarray(probabilities > (ranked[count] if count < len(ranked) else CALLED))


def gene_calls(posterior: Posterior, backed: np.ndarray, fdr: float) -> np.ndarray:
    """Marks between the genes. An undirected edge has both."""
    edges, links = posterior.edges, posterior.first.chain.links
    if not links.ordered:
        return holding_fdr(edges, fdr)
    joined = np.minimum(edges + edges.T, 1)
    by_correlation = ~_reversible(posterior) & _levels_are_causes(posterior, backed)
    one_way = links.rules[: links.genes] == BARRED
    directed = (edges > DIRECTED * (edges + edges.T)) & (backed | by_correlation | one_way)
    undirected = ~directed & ~directed.T
    # Among many genes, an edge in the wrong direction counts as a false call.
    likely = joined if posterior.first.chain.study.few_genes else edges
    calls = holding_fdr(np.where(directed, likely, joined * np.triu(undirected)), fdr)
    return np.asarray(calls | (calls & undirected).T)


def variant_support(posterior: Posterior) -> tuple[np.ndarray, np.ndarray]:
    """How far each gene's variants move its likely targets, as a z-score; and the edges so backed.

    The test pools a regulator's targets, in the directions that its level predicts for them.
    """
    chain, edges = posterior.first.chain, posterior.edges
    genes, support, backed = len(edges), np.zeros(len(edges)), np.zeros(edges.shape, bool)
    likely = edges > CALLED * 0.5
    sources = np.flatnonzero(likely.any(axis=1) & chain.study.predicted.any(axis=1))
    if not len(sources):
        return support, backed
    predicted = unit(chain.adjusted(chain.study.predicted))
    levels = chain.adjusted(chain.columns[:genes])
    # Each target's own cis effect is removed, so that linkage cannot pass for support.
    levels = unit(levels - predicted * np.vecdot(levels, predicted)[:, None])
    moved = predicted[sources] @ levels.T * np.sqrt(chain.links.n)
    expected = levels[sources] @ levels.T * np.where(likely, edges, 0)[sources]
    support[sources] = np.vecdot(unit(expected @ levels), predicted[sources])
    support *= np.sqrt(chain.links.n)
    clear = -ndtri(BACKED / 2 / len(sources))
    together = (abs(support[sources, None]) > clear) & (
        moved * expected * support[sources, None] > 0
    )
    backed[sources] = together | (abs(moved) > clear) & likely[sources]
    return support, backed


def _levels_are_causes(posterior: Posterior, backed: np.ndarray) -> bool:
    """Can correlation alone be trusted to direct an edge?

    Most groups of genes must follow one measured level. If the data have hidden causes too, the
    variants must also back some edges, as shuffled genotypes would not.
    """
    chain = posterior.first.chain
    confirmed = backed[posterior.edges > CALLED].any()
    hidden = len(chain.factors) + len(chain.activities) > 0
    return posterior.exact > 0.5 and bool(confirmed or not hidden)


def _reversible(posterior: Posterior) -> np.ndarray:
    """The likeliest graph's edges that fit as well reversed: only the prior could direct them."""
    edges, from_variants = posterior.edges, posterior.from_variants
    genes = len(edges)
    likeliest = np.zeros((2 * genes, 2 * genes), bool)  # room for each gene's likeliest variant
    likeliest[genes:, genes:] = (edges + edges.T > CALLED) & (edges > edges.T)
    if len(from_variants):  # variants in linkage share one effect's probability
        held = np.flatnonzero(from_variants.sum(axis=0) > CALLED)
        _, best = np.unique(from_variants[:, held].argmax(axis=0), return_inverse=True)
        likeliest[best, genes + held] = True
    marks = equivalence_class(likeliest, genes)[genes:, genes:]
    return np.asarray(marks & marks.T)
