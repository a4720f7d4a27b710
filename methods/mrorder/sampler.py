"""The Markov chain over causal orders and parents."""

import numpy as np

from harness.stats.jit import kernel, lean_kernel

from .elementary import f32
from .families import NEGLIGIBLE, choose_shortlist, new_families, weigh_families
from .links import Links
from .orders import move_genes
from .parents import new_scratch, redraw_parents
from .priors import FORBIDDEN, take_census, weigh_links

WARM_UP = 6  # sweeps that are discarded
COLD_START = 30  # the samples that the first sweep heeds, so that strong links settle first
MOST_PARENTS = 20
SHORTLIST = 8
FEW_LINKS = 30  # up to this many, a link needs no evidence to take a free place on a shortlist


@kernel
def sample(links: Links, rng: np.random.Generator, sweeps: int, ordered: bool) -> np.ndarray:
    """Each gene's probability of each link, from one chain. Only an order forbids cycles."""
    genes, size, n = links.genes, len(links.correlation), links.n
    slots = max(1, min(MOST_PARENTS, n // 5, genes - 1 + links.cis.shape[1]))
    scratch, families = new_scratch(links, slots), new_families(genes, SHORTLIST)
    columns = 2 * (slots + SHORTLIST) + 1
    work = np.empty((columns, columns, 1 << SHORTLIST), np.float32)
    parents, places, effects = np.full((genes, slots), -1), np.empty(genes), np.zeros(2)
    prior, promise = np.empty(size, np.float32), np.zeros(size, np.float32)
    latest = np.zeros((genes, size), np.float32)  # from this sweep
    belief = np.zeros((genes, size), np.float32)  # from the last few, and the source of the priors
    mean = np.zeros((genes, size), np.float32)
    for gene in range(genes):
        places[gene] = rng.random()
    for sweep in range(WARM_UP + sweeps):
        heat = min(1.0, COLD_START / n) ** max(0.0, 1 - 1.5 * sweep / WARM_UP)
        weight = heat * (n - 2) / 2 * n / (n + 2)  # of a log residual variance
        census = take_census(links, belief, effects)
        effects[0], effects[1] = effects[0] * heat / 2, effects[1] * heat / 2
        for gene in range(genes):
            own, now = parents[gene], latest[gene]
            weigh_links(links, census, belief, gene, ordered, prior)
            redraw_parents(
                links, scratch, rng, gene, own, places, ordered, prior, weight, now, effects
            )
            if ordered:
                _rate_links(links, gene, prior, belief, now, scratch.wanted, promise)
                choose_shortlist(links, families, gene, promise, own)
                weigh_families(links, families, gene, own, prior, weight, work)
        if ordered:
            move_genes(links, families, rng, places, parents, latest)
        share = f32((sweep >= WARM_UP) / sweeps)
        for gene in range(genes):
            for link in range(size):
                mean[gene, link] += share * latest[gene, link]
                belief[gene, link] = f32(0.5) * (belief[gene, link] + latest[gene, link])
                latest[gene, link] = 0
    return mean


@lean_kernel
def _rate_links(
    links: Links,
    gene: int,
    prior: np.ndarray,
    belief: np.ndarray,
    latest: np.ndarray,
    wanted: np.ndarray,
    promise: np.ndarray,
) -> None:
    """How much each link deserves a place on the shortlist: it is likely, or its reverse is."""
    genes, usual = links.genes, belief[gene]
    first_confounded = genes + links.splits
    first_variant = first_confounded + links.anchors
    least = f32(2 * NEGLIGIBLE * (len(prior) <= FEW_LINKS))
    for link in range(len(prior)):
        promise[link] = usual[link] + f32(0.3) * (wanted[link] + min(latest[link], f32(1)))
    for other in range(genes):
        split = belief[other, genes + gene] if gene < links.splits else f32(0)
        promise[other] += f32(0.7) * (belief[other, gene] + split)
    for other in range(links.anchors if gene < links.anchors else 0):
        promise[first_confounded + other] += belief[other, first_confounded + gene]
    for link in range(first_variant, len(prior)):
        if links.cis[gene, link - first_variant]:  # one that is certain may as well stay fixed
            promise[link] *= f32(1.01) - min(usual[link], f32(1))
    for link in range(len(prior)):
        promise[link] = promise[link] + least if prior[link] > FORBIDDEN / 2 else f32(0)
