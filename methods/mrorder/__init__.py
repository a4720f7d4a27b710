"""`mrorder`: one model of hidden factors, regulators' activities and edges, sampled by MCMC.

study.py and links.py lay out the columns, and sampler.py runs a chain over them. Within a chain,
sweep.py redraws the edges, chain.py the hidden values, and factors.py and stars.py decide which
hidden causes there are. attribution.py asks which gene each belongs to. posterior.py pools the
chains, and network.py turns the result into calls and tables.
"""

import numpy as np

from harness.errors import Unsuitable, listing
from harness.model import Dataset, Network
from harness.model.names import pick

from .network import network_of
from .outliers import outlying_samples
from .posterior import pooled
from .sampler import Draws, sample
from .study import study_of

STRAY_LINKS, STRAY_SHARE = 3, 0.05  # split links from genes without a cis effect that are chance
UNORDERED = (
    "Variants act on their genes' targets without changing the genes' own levels, so no causal "
    "order was fitted: each edge rests on its regulator's variants, and cycles are allowed."
)


def mrorder(
    data: Dataset,
    rng: np.random.Generator,
    *,
    fdr: float,
    instruments: bool,
    order: str,
    chains: int,
    sweeps: int,
) -> Network:
    notes = []
    if (outlying := outlying_samples(data.phenotypes.T)).any():
        names = listing(pick(data.sample_names, np.flatnonzero(outlying)))
        notes.append(
            f"Left out {outlying.sum():,} samples that are extreme in most genes: {names}."
        )
        data = data.take(~outlying)
    study = study_of(data if instruments else data.replace(instruments=None))
    if order == "never":
        if not study.links.splits:
            raise Unsuitable("mrorder needs instruments to do without an order.")
        study = study.without_order()

    first = sample(study, rng, sweeps)
    if order == "auto" and _levels_mislead(first):
        study = study.without_order()
        first = sample(study, rng, sweeps)
        notes.append(UNORDERED)
    posterior = pooled(first, (sample(study, rng, sweeps) for _ in range(chains - 1)))
    return network_of(data, posterior, fdr, tuple(notes))


def _levels_mislead(draws: Draws) -> bool:
    """Do the variants of many genes without a cis effect reach those genes' targets?

    A regulator with few targets gets no hidden activity. If its level says little of what it does,
    the order that fits best puts it after its targets.
    """
    links, belief = draws.chain.links, draws.belief[: draws.chain.links.genes]
    silent = slice(links.anchors, links.splits)
    plain, split = belief[:, silent].sum(), belief[:, links.nodes :][:, silent].sum()
    return bool(split > STRAY_LINKS + STRAY_SHARE * (plain + split))
