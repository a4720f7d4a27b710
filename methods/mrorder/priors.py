"""Each link's prior odds, learnt from what is believed about all the other pairs.

Every rate starts from a guess that weighs as much as a few links, so the guesses matter only
where there are few genes.
"""

import math
from typing import NamedTuple

import numpy as np

from harness.stats.jit import inline_kernel, inner_kernel, lean_kernel

from .elementary import f32, log
from .links import BARRED, REQUIRED, Links
from .state import State

FORBIDDEN, FAVOURED = -1e30, 30.0  # as log odds; the second is for a required edge

# Each guess is a value and its weight.
JOINED = (2 / 3, 6.0)  # the odds that two genes are linked
EVENNESS = (1.0, 20.0)  # the shape of the gamma distribution of the regulators' rates
SPLIT = (0.05, 1.0)  # the share of links that are split
OWN_SPLIT = 2.0  # the weight of that share against a regulator's own links
CONFOUNDED = (0.85, 0.5)  # the share of links between anchored genes that are confounded
CIS = (4.0, 1.0)  # the odds that a listed variant acts on its gene
TRANS, UNLISTED = (0.002, 250.0), (1.0, 0.5)  # that another does, with and without instruments
SMALL_EFFECT = (0.05, 0.5)  # the variance of a standardised slope

FIRM = 15.0  # the strength at which a cis effect can be held to a full test
PRESUMED = 10.0  # how much likelier confounding is made where there are no other pairs to ask
CONFOUNDED_EDGE = 0.6  # the odds of an edge between two genes that are also confounded
HERITABLE = 0.5  # the odds that an activity has a variant, as at a trans hotspot
CLEAR_Z = 3.0  # a link this clear shows how large the effects are


class Census(NamedTuple):
    """Expected counts of links."""

    joined: np.ndarray  # [target, source] among the genes, over all kinds
    targets: np.ndarray  # of each link; for a variant, those that do not list it
    reach: np.ndarray  # of each regulator, over all kinds
    regulators: int  # the genes that may be one
    total: float
    splittable: float  # from the regulators that have split links
    split: float
    checked: float  # between two anchored genes
    confounded: float
    cis: float
    trans: float
    evenness: float
    price: float  # of a slope, in log odds


@inline_kernel
def _learnt(guess: tuple[float, float], count: float, out_of: float) -> float:
    return (guess[0] * guess[1] + max(count, 0.0)) / (guess[1] + max(out_of, 0.0))


@inline_kernel
def note_effect(effects: np.ndarray, z: float) -> None:
    """Count a clear link, and the density of barely visible effects that its size suggests."""
    if z > CLEAR_Z:
        effects[0] += 0.5 * (CLEAR_Z / z) ** 5
        effects[1] += 1


@inner_kernel
def take_census(links: Links, state: State) -> Census:
    genes, nodes, splits, anchors = links.genes, links.nodes, links.splits, links.anchors
    first_confounded, first_variant = nodes + splits, nodes + splits + anchors
    belief, effects = state.belief, state.effects
    joined = np.zeros((nodes, genes), np.float32)
    targets, reach = np.zeros(belief.shape[1], np.float32), np.zeros(genes, np.float32)
    total = splittable = split = checked = confounded = cis = trans = squares = 0.0
    for b in range(genes):
        for link in range(len(targets)):
            targets[link] += belief[b, link]
        for a in range(genes):
            joined[b, a] = belief[b, a]
        for a in range(splits):
            joined[b, a] += belief[b, nodes + a]
        for a in range(anchors if b < anchors else 0):
            joined[b, a] += belief[b, first_confounded + a]
            confounded += belief[b, first_confounded + a]
            checked += joined[b, a]
        for a in range(genes):
            reach[a] += joined[b, a]
        for link in range(first_variant, len(targets)):
            if links.cis[b, link - first_variant]:
                cis += belief[b, link]
                targets[link] -= belief[b, link]
    regulators = 0
    for a in range(genes):
        regulators += links.candidates[a]
        total += reach[a]
        squares += reach[a] ** 2
    for a in range(splits):
        splittable += reach[a]
        split += targets[nodes + a]
    for link in range(first_variant, len(targets)):
        trans += targets[link]
    regulators = max(regulators, 1)
    mean = total / regulators + 1e-9
    dispersion = (squares / regulators - mean * mean - mean) / (mean * mean)
    evenness = 1 / _learnt(EVENNESS, total * dispersion, total)
    density = 1 / math.sqrt(1 + SMALL_EFFECT[0] * links.n)
    price = -math.log(_learnt((density, SMALL_EFFECT[1]), effects[0], effects[1]))
    counts = regulators, total, splittable, split, checked, confounded, cis, trans
    return Census(joined, targets, reach, *counts, evenness, price)


@lean_kernel
def weigh_links(links: Links, state: State, census: Census, b: int, prior: np.ndarray) -> None:
    """The log weight of each link to node b, before its fit: its odds, less its slopes' price."""
    first_variant = links.nodes + links.splits + links.anchors
    for link in range(first_variant):
        prior[link] = FORBIDDEN
    if b < links.genes or links.ordered:
        _weigh_genes(links, state.belief, census, b, prior)
        _weigh_activities(links, state, census, b, prior)
    _weigh_variants(links, state.belief, census, b, prior)


@lean_kernel
def _weigh_genes(
    links: Links, belief: np.ndarray, census: Census, b: int, prior: np.ndarray
) -> None:
    genes, nodes, splits, anchors = links.genes, links.nodes, links.splits, links.anchors
    first_confounded = nodes + splits
    regulators, shape, price = census.regulators, census.evenness, f32(census.price)
    pairs = regulators * (genes - (regulators + 1) / 2) * links.dilution
    for a in range(genes):
        if a == b:
            continue
        own, reverse = census.joined[b, a], census.joined[a, b] if b < genes else f32(0)
        others, reach = max(census.total - own - reverse, 0.0), max(census.reach[a] - own, 0.0)
        odds = _learnt(JOINED, others, pairs - 1 - others)
        odds *= (shape + reach) / (shape + others / regulators)
        confounded = 0.0
        if links.ordered and max(a, b) < anchors and not (links.shared[b, a] or links.shared[a, b]):
            link = first_confounded + a
            doubt = CONFOUNDED[0] * min(1.0, min(links.strength[a], links.strength[b]) / FIRM)
            count = census.confounded - belief[b, link] - belief[a, first_confounded + b]
            share = _learnt((doubt, CONFOUNDED[1]), count, census.checked - own - reverse)
            share = min(share, CONFOUNDED[0])
            confounded = odds * share * (1 + PRESUMED * share / (anchors - 1) ** 2)
            prior[link] = log(confounded) - price
            odds *= 1 - share
        if links.rules[b, a] == BARRED:
            continue
        if a < splits and not links.shared[b, a]:
            link = nodes + a
            count, out_of = census.split - belief[b, link], census.splittable - own
            if b < splits:
                count, out_of = count - belief[a, nodes + b], out_of - reverse
            usual = _learnt(SPLIT, count, out_of), OWN_SPLIT
            share = min(_learnt(usual, census.targets[link] - belief[b, link], reach), 0.99)
            prior[link] = log(odds * share + confounded * CONFOUNDED_EDGE) - 2 * price
            odds *= 1 - share
        prior[a] = FAVOURED if links.rules[b, a] == REQUIRED else log(odds) - price


@lean_kernel
def _weigh_activities(
    links: Links, state: State, census: Census, b: int, prior: np.ndarray
) -> None:
    """An activity reaches a node as often as it reaches the other genes."""
    for a in range(links.genes, links.nodes):
        if state.active[a] and a != b:
            reach = max(census.targets[a] - state.belief[b, a], 0.0)
            prior[a] = log((1 + reach) / (1 + links.genes * links.dilution - reach)) - census.price


@lean_kernel
def _weigh_variants(
    links: Links, belief: np.ndarray, census: Census, b: int, prior: np.ndarray
) -> None:
    first, listed = links.nodes + links.splits + links.anchors, max(links.variants_listed, 1)
    price = f32(census.price)
    cis = log(_learnt(CIS, census.cis, links.cis_listed - census.cis)) - price
    elsewhere = links.genes * links.dilution * links.variants_listed - links.cis_listed
    elsewhere -= census.trans
    odds = _learnt(TRANS if links.cis_listed else UNLISTED, census.trans, elsewhere)
    trans = f32(odds / (1 + census.trans / listed) if b < links.genes else HERITABLE / listed)
    for link in range(first, len(prior)):
        hotspot = f32(1) + max(census.targets[link] - belief[b, link], f32(0))
        prior[link] = cis if links.cis[b, link - first] else log(trans * hotspot) - price
