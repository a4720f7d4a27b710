"""Run one chain, from an empty network to the mean probability of each link."""

from typing import NamedTuple

import numpy as np

from .attribution import Attribution, attribute, weigh_activities
from .chain import Chain
from .factors import Components, components, separate_causes
from .stars import merge_activities, split_genes
from .study import Study

COLD_START = 30  # the samples that the first sweep heeds, so that strong links settle first
WARMING, WARMING_FEW = 8, 4  # the sweeps over which that rises to all, with many genes and few
SETTLING = 2  # the sweeps that follow
REVISIONS = 4  # rounds of two sweeps, in which activities come and go
CLEAR_Z = 3.0  # the loading at which a gene starts as an activity's target


class Draws(NamedTuple):
    belief: np.ndarray  # [node, link]: the mean probability
    attribution: Attribution
    chain: Chain  # as it ended


def sample(study: Study, rng: np.random.Generator, sweeps: int) -> Draws:
    chain = Chain(study, rng)
    if study.few_genes:
        for heeded in _schedule(study.links.n, WARMING_FEW):
            chain.sweep(heeded)
    else:
        _start_activities(chain, _find_factors(chain))
        if study.links.ordered:
            _revise_activities(chain)

    belief, weighings = np.zeros_like(chain.state.belief), []
    for step in range(sweeps):
        chain.sweep()
        belief += chain.state.latest
        if step % 2 == 0 and len(chain.activities):
            weighings.append(weigh_activities(chain))
        chain.impute()
    belief /= sweeps
    return Draws(belief, attribute(chain, belief, weighings), chain)


def _schedule(n: int, warming: int) -> list[float]:
    """The number of samples that each of the first sweeps heeds."""
    return [*np.geomspace(min(COLD_START, n), n, warming + 1)[:-1], *[n] * SETTLING]


def _find_factors(chain: Chain) -> Components:
    """Let edges explain what they can, and take the factors from their residuals.

    Both start with only what a small sample would show, so that neither takes the other's place.
    """
    genes, n = chain.links.genes, chain.samples
    residuals, noise = chain.columns[:genes], np.ones(genes)
    for heeded in _schedule(n, WARMING):
        found = components(residuals, noise, min(heeded, chain.samples), n)
        chain.set_factors(_drawn(chain, found))
        chain.sweep(heeded)
        fit = chain.fit()
        chain.count_samples(fit)
        residuals, noise = fit.equations.residuals[:genes], fit.noise[:genes]
    return components(residuals, noise, chain.samples, n)


def _drawn(chain: Chain, found: Components) -> np.ndarray:
    """The factors' values, with the error that the genes leave in them."""
    unknown = 1 / found.eigenvalues[:, None]
    noise = chain.white_noise(len(unknown))
    return np.asarray(np.sqrt(1 - unknown) * found.scores + np.sqrt(unknown) * noise)


def _start_activities(chain: Chain, found: Components) -> None:
    """The hidden causes that reach only some genes become nodes of the network."""
    causes = separate_causes(found, chain.rng)
    values = causes.mixing @ _drawn(chain, found)
    sparse = ~causes.broad & chain.links.ordered
    for own, z in zip(values[sparse], causes.loadings[sparse]):
        place = chain.state.places.min() * chain.rng.uniform(0.9, 1)
        chain.add_activity(own, place, np.flatnonzero(abs(z) > CLEAR_Z))
    chain.set_factors(values[causes.broad])
    chain.sweep()


def _revise_activities(chain: Chain) -> None:
    """The last round only merges, so that every activity has had to prove itself."""
    for revision in range(REVISIONS):
        chain.impute()
        chain.sweep()
        chain.impute()
        fit = chain.fit()
        chain.count_samples(fit)
        merge_activities(chain, fit.equations)
        if revision < REVISIONS - 1:
            split_genes(chain, chain.fit().equations)
        chain.set_factors(chain.factors)
        chain.sweep()
