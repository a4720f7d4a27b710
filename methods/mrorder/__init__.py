"""`mrorder`: average over causal orders and parents, with each gene's inherited part as a witness.

links.py lays out the model and priors.py learns its rates; sampler.py runs the chain.
"""

import numpy as np

from harness.errors import Unsuitable, listing
from harness.model import Dataset, Network
from harness.model.names import pick

from .links import Links, links_of
from .network import network_of
from .sampler import sample

OUTLYING = 9  # median absolute deviations, or six standard deviations of normal data
FEW_OUTLIERS = 10  # more may be a skewed tail, unless a gap sets them apart
GAP = 1.5  # as a ratio of successive distances from the median
STRAY_LINKS, STRAY_SHARE = 3, 0.05  # split links from genes without a cis effect that are chance
UNORDERED = (
    "Variants act on their genes' targets without changing the genes' own levels, so no causal "
    "order was fitted: each edge rests on its regulator's variants, and cycles are allowed."
)


def mrorder(
    data: Dataset,
    rng: np.random.Generator,
    *,
    instruments: bool,
    order: str,
    chains: int,
    sweeps: int,
) -> Network:
    notes = []
    if (outlying := _outlying(data.phenotypes.T)).any():
        names = listing(pick(data.sample_names, np.flatnonzero(outlying)))
        notes.append(
            f"Left out {outlying.sum():,} samples that are extreme in most genes: {names}."
        )
        data = data.take(~outlying)
    links, source = links_of(data if instruments else data.replace(instruments=None))
    if order == "never" and not links.splits:
        raise Unsuitable("mrorder needs instruments to do without an order.")

    ordered = order != "never"
    belief = sample(links, rng, sweeps, ordered)
    if order == "auto" and _levels_mislead(links, belief):
        ordered = False
        belief = sample(links, rng, sweeps, ordered)
        notes.append(UNORDERED)
    for _ in range(chains - 1):
        belief += sample(links, rng, sweeps, ordered)
    belief /= chains
    return network_of(data, links, source, belief, ordered, tuple(notes))


def _outlying(genes: np.ndarray) -> np.ndarray:
    """Samples that are extreme in most genes. Ranks would leave these a false correlation.

    A skewed tail stays: cutting off its joint extremes would itself make the genes correlate.
    """
    distance = abs(genes - np.median(genes, axis=1, keepdims=True))
    usual = np.median(distance, axis=1, keepdims=True)
    limit = np.where(usual > 0, OUTLYING * usual, np.inf)
    outlying = (distance > limit).mean(axis=0) > 0.5
    if outlying.sum() <= FEW_OUTLIERS:
        return outlying
    ranked = np.sort(distance, axis=1)
    apart = ranked[:, 1:] > np.maximum(limit, GAP * ranked[:, :-1])
    nearest = ranked[:, 1:].min(axis=1, keepdims=True, where=apart, initial=np.inf)
    return (distance >= nearest).mean(axis=0) > 0.5


def _levels_mislead(links: Links, belief: np.ndarray) -> bool:
    """Do the variants of genes without a cis effect reach those genes' targets?

    Then a measured level is a poor stand-in for what a gene does. Its targets predict each other
    better than it predicts them, and the order that fits best puts the regulators last.
    """
    silent = slice(links.anchors, links.splits)
    plain, split = belief[:, silent].sum(), belief[:, links.genes :][:, silent].sum()
    return bool(split > STRAY_LINKS + STRAY_SHARE * (plain + split))
