"""`topology=regulome`: a few regulators of very unequal reach, and many genes that only respond."""

import numpy as np
from scipy.special import ndtri

from harness.errors import InputError
from harness.model import Graph
from harness.model.names import numbered

HUBS = 0.55  # the share of YEASTRACT's edges that its top tenth of regulators hold


def regulome(
    rng: np.random.Generator,
    *,
    genes: int,
    regulators: float,
    parents: float,
    hubs: float,
    feedback: float,
    instrumented: float,
) -> Graph:
    count = _regulator_count(genes, regulators)
    sources, targets = regulons(rng, count, genes, parents, hubs)
    # The regulators form a hierarchy, and an edge that runs up it can close a cycle.
    upwards = targets < sources
    kept = (sources != targets) & (~upwards | (rng.random(len(sources)) < feedback))
    gene_at = rng.permutation(genes)  # so that names do not give the regulators away
    owners = np.flatnonzero(rng.permutation(genes) < round(instrumented * genes))
    variants = len(owners)
    sources = np.concatenate([np.arange(variants), gene_at[sources[kept]] + variants])
    targets = np.concatenate([owners, gene_at[targets[kept]]]) + variants
    return Graph(
        numbered("V", variants),
        numbered("T", genes),
        sources,
        targets,
        directed=np.ones(len(sources), bool),
        effects=np.full(len(sources), np.nan),
        weights=edge_weights(rng, len(sources)),
        unit_variance=True,
    )


def regulons(
    rng: np.random.Generator, regulators: int, genes: int, parents: float, hubs: float = HUBS
) -> tuple[np.ndarray, np.ndarray]:
    """The regulator and the target of about `parents` edges for each gene.

    The numbers of targets are evenly spaced quantiles of a log-normal distribution, whose width
    gives the top tenth of many regulators the share `hubs` of the edges.
    """
    width = ndtri(hubs) + ndtri(0.9)
    reach = np.exp(width * ndtri((rng.permutation(regulators) + 0.5) / regulators))
    sizes = np.minimum(rng.poisson(parents * genes * reach / reach.sum()), genes)
    targets = [rng.choice(genes, size, replace=False) for size in sizes]
    return np.repeat(np.arange(regulators), sizes), np.concatenate(targets)


def edge_weights(rng: np.random.Generator, count: int) -> np.ndarray:
    """What multiplies a generator's signal: either sign, and a size from 0.5 to 1.5."""
    return rng.choice([-1, 1], count) * rng.uniform(0.5, 1.5, count)


def check(*, genes: int, regulators: float, parents: float) -> None:
    if parents > (count := _regulator_count(genes, regulators)):
        raise InputError(
            f"topology.parents={parents:g} is more than the number of regulators, which is "
            f"{count:,}. Raise topology.regulators or topology.genes."
        )


def _regulator_count(genes: int, share: float) -> int:
    return max(round(share * genes), 1)
