"""`mrorder`: one model of hidden factors, regulators' activities and edges, sampled by MCMC.

study.py and links.py lay out the columns, and sampler.py runs a chain over them. Within a chain,
sweep.py redraws the edges, chain.py the hidden values, and factors.py and stars.py decide which
hidden causes there are. attribution.py asks which gene each belongs to. posterior.py pools the
chains, and network.py turns the result into calls and tables, with tables.py and hotspots.py. For a
whole transcriptome, screening.py divides the genes, blocks.py fits each part, and joining.py joins
the results.
"""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from harness.errors import Unsuitable, listing
from harness.model import Dataset, Network
from harness.model.names import pick
from harness.stats.outliers import deviations, outlying_samples

from .network import network_of
from .posterior import STEADY, Posterior, pooled
from .sampler import Draws, sample
from .study import Study, study_of

MOST_TOGETHER = 2000  # more genes than this are screened, and fitted in blocks
# Chains that disagree may become this many times as many, at no more cost than so many genes have.
MORE_CHAINS, AFFORDABLE = 4, 900
STRAY_LINKS, STRAY_SHARE = 3, 0.05  # split links from genes without a cis effect that are chance
UNORDERED = (
    "Variants act on their genes' targets without changing the genes' own levels, so no causal "
    "order was fitted: each edge rests on its regulator's variants, and cycles are allowed."
)
UNSTEADY = (
    "The chains disagree on some likely edges, so another seed may score those differently. "
    "Raise `chains` for steadier scores."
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
    if (outlying := outlying_samples(deviations(data.phenotypes.T))).any():
        names = listing(pick(data.sample_names, np.flatnonzero(outlying)))
        notes.append(
            f"Left out {outlying.sum():,} samples that are extreme in most genes: {names}."
        )
        data = data.take(~outlying)
    if not instruments:
        data = data.replace(instruments=None)
    fitter = _Fitter(rng, order, chains, sweeps)
    if len(data.phenotype_names) > MOST_TOGETHER:
        from .blocks import network_in_blocks  # which loads pandas

        network = network_in_blocks(data, fitter.fit, fdr)
    else:
        network = network_of(data, fitter.fit(study_of(data)), fdr)
    network.notes = (*notes, *fitter.notes, *network.notes)
    return network


@dataclass
class _Fitter:
    """Runs the chains on a study, or on each of its blocks. The first settles `order=auto`."""

    rng: np.random.Generator
    order: str
    chains: int
    sweeps: int
    notes: list[str] = field(default_factory=list)

    def fit(self, study: Study) -> Posterior:
        if self.order == "never":
            if not study.links.splits:
                raise Unsuitable("mrorder needs instruments to do without an order.")
            study = study.without_order()
        another = partial(sample, study, self.rng, self.sweeps)
        first = another()
        if self.order == "auto":
            self.order = "never" if _levels_mislead(first) else "always"
            if self.order == "never":
                self.notes.append(UNORDERED)
                return self.fit(study)
        genes = study.links.genes * study.links.dilution
        most = round(self.chains * np.clip((AFFORDABLE / genes) ** 2, 1, MORE_CHAINS))
        posterior = pooled(first, another, self.chains, most)
        if posterior.error > STEADY and UNSTEADY not in self.notes:
            self.notes.append(UNSTEADY)
        return posterior


def _levels_mislead(draws: Draws) -> bool:
    """Do the variants of many genes without a cis effect reach those genes' targets?

    A regulator with few targets gets no hidden activity. If its level says little of what it does,
    the order that fits best puts it after its targets.
    """
    links, belief = draws.chain.links, draws.belief[: draws.chain.links.genes]
    silent = slice(links.anchors, links.splits)
    plain, split = belief[:, silent].sum(), belief[:, links.nodes :][:, silent].sum()
    return bool(split > STRAY_LINKS + STRAY_SHARE * (plain + split))
