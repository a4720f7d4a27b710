"""Does a gene's level explain why its neighbours are correlated?

If it does not, then they follow a hidden activity, of which that level is at best a noisy measure.
"""

from typing import NamedTuple

import numpy as np

from .chain import Chain, unit
from .equations import Equations
from .state import EMPTY

FEWEST_NEIGHBOURS = 3  # with two, one more edge would fit as well as an activity
MERGE_CANDIDATES = 3
# A level that misses less than this share of an activity counts as the activity. Hundreds of
# targets would detect any flaw, even the one that ranking the level brings in.
SLIGHT = 0.04


class Star(NamedTuple):
    """A centre gene and some members, apart from what nodes outside the star do to the members."""

    centre: np.ndarray  # each row over the samples has length 1
    members: np.ndarray
    correlations: np.ndarray  # of the members with the centre
    shared: np.ndarray  # the members' best linear estimate of what they all follow
    excess: float  # the variance of that cause, given the centre, for a unit that follows it
    error: float  # the standard error of `excess`
    advantage: float  # the log likelihood of a hidden activity, less that of edges between members


def star_of(chain: Chain, equations: Equations, centre: int, members: np.ndarray, hub: int) -> Star:
    """`hub` is the node through which the members are now joined: the centre or an activity."""
    genes, n = chain.links.genes, chain.links.n
    inside = np.array([centre, *members] if hub == centre else [centre, hub])
    own = equations.residuals[members]
    own = own + equations.slopes[members[:, None], inside] @ chain.columns[inside]
    if centre < chain.links.splits:
        own += np.outer(equations.cis_slopes[members, centre], chain.study.predicted[centre])
    level = chain.columns[centre]
    causes = genes + np.flatnonzero(equations.slopes[centre, genes:])
    causes = causes[(causes[:, None] != inside).all(axis=1)]
    rows = chain.adjusted(np.vstack([level, own]))
    if len(causes):  # they may reach the members both through the centre and directly
        basis = np.linalg.qr(chain.adjusted(chain.columns[causes]).T)[0]
        rows -= rows @ basis @ basis.T
    rows = unit(rows)
    level, own = rows[0], rows[1:]

    correlations = np.clip(own @ level, -0.999, 0.999)
    spread = np.sqrt(1 - correlations**2)
    ratios = correlations / spread
    residuals = (own - np.outer(correlations, level)) / spread[:, None]
    pattern = ratios if hub == centre else residuals @ chain.columns[hub]
    pairs, expected = np.tril(residuals @ residuals.T, -1), np.tril(np.outer(pattern, pattern), -1)
    information = max(float((expected**2).sum()), 1e-12)
    excess, error = float((pairs * expected).sum()) / information, (n * information) ** -0.5
    if len(chain.activities):  # imputed from the same residuals, they can absorb a slight excess
        error = float(np.hypot(error, SLIGHT / 2))
    loadings = np.clip(np.sqrt(max(excess, 0)) * pattern, -0.97, 0.97)
    by_edges = np.maximum(-n / 2 * np.log1p(-(pairs**2).clip(max=0.999)) - _price(chain), 0)
    advantage = n / 2 * _one_factor_gain(pairs, loadings) - by_edges.max(axis=1).sum()
    shared = unit(ratios / spread @ own)
    return Star(level, own, correlations, shared, excess, error, float(advantage))


def _price(chain: Chain) -> float:
    """Of one more edge or activity, in log odds."""
    return float(np.log(chain.links.genes * chain.links.dilution) + np.log(chain.links.n) / 2)


def _one_factor_gain(pairs: np.ndarray, loadings: np.ndarray) -> float:
    """Twice the log likelihood for each sample, against independence, of these correlations."""
    noise = 1 - loadings**2
    weights = loadings / noise
    signal = 1 + weights @ loadings
    fit = (weights @ weights + 2 * weights @ pairs @ weights) / signal - (1 / noise - 1).sum()
    return float(fit - np.log(noise).sum() - np.log(signal))


def merge_activities(chain: Chain, equations: Equations) -> None:
    """Drop each activity that has too few neighbours, or that one gene's level can replace."""
    state, genes, slopes = chain.state, chain.links.genes, equations.slopes
    covariance = chain.links.covariance
    for node in chain.activities:
        near = np.flatnonzero((slopes[node, :genes] != 0) | (slopes[:genes, node] != 0))
        closeness = (
            covariance[node] ** 2 / covariance[node, node] / covariance.diagonal().clip(1e-9)
        )
        if len(near) < FEWEST_NEIGHBOURS:
            chain.drop_activity(node)
            continue
        closest = near[np.argsort(-closeness[near])]
        for gene in closest[chain.links.candidates[closest]][:MERGE_CANDIDATES]:
            star = star_of(chain, equations, gene, near[near != gene], node)
            if star.advantage < _price(chain) or closeness[gene] > 1 - SLIGHT:
                state.places[gene] = state.places[node]
                _hand_over(chain, node, gene)
                chain.drop_activity(node)
                break


def split_genes(chain: Chain, equations: Equations) -> None:
    """Give an activity to each gene whose level leaves its neighbours correlated."""
    state, genes = chain.state, chain.links.genes
    joined = equations.slopes[:genes, :genes] != 0
    joined |= joined.T
    degrees, used = joined.sum(axis=1), np.zeros(genes, bool)
    for gene in np.argsort(-degrees, kind="stable")[: (degrees >= FEWEST_NEIGHBOURS).sum()]:
        members = np.flatnonzero(joined[gene] & ~used)
        if used[gene] or len(members) < FEWEST_NEIGHBOURS:
            continue
        star = star_of(chain, equations, gene, members, gene)
        if star.advantage > _price(chain) and star.excess > SLIGHT:
            place = state.places[[gene, *members]].min() * chain.rng.uniform(0.5, 1)
            values = 2 * star.shared + star.centre + chain.white_noise(1)[0]
            node = chain.add_activity(values, place, np.array([gene, *members]))
            if node is None:
                return
            used[members] = used[gene] = True
            for member in (gene, *members):
                slots = state.parents[member]
                slots[np.isin(slots, [gene, *members])] = EMPTY
                slots[slots.argmin()] = node


def _hand_over(chain: Chain, activity: int, gene: int) -> None:
    """The gene takes the activity's targets."""
    parents, belief = chain.state.parents, chain.state.belief
    taken = (parents == activity) & ~(parents == gene).any(axis=1, keepdims=True)
    taken[gene] = False
    parents[taken] = gene
    belief[:, gene] = np.maximum(belief[:, gene], belief[:, activity])
    belief[gene] = np.maximum(belief[gene], belief[activity])
    belief[gene, gene] = 0
