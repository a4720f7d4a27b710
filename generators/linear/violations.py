"""Ways to break a method's assumptions. Most change, in place, a matrix with a row per gene."""

from collections.abc import Iterator

import numpy as np

from harness.model import Graph


def population(
    rng: np.random.Generator, n: int, frequencies: np.ndarray, linkage: float, fst: float
) -> np.ndarray:
    """Genotypes along one chromosome. With `fst`, each half of the samples is its own population.

    Their allele frequencies are drawn around the given ones, as Balding and Nichols do.
    """
    from ..haplotypes import linked_genotypes  # its SciPy would slow every worker's start

    if not len(frequencies):
        return np.empty((0, n))
    halves, starts = [], np.zeros(len(frequencies), bool)
    for size in (n // 2, n - n // 2):
        own = frequencies
        if fst:
            own = rng.beta(frequencies * (1 / fst - 1), (1 - frequencies) * (1 / fst - 1))
        halves.append(linked_genotypes(rng, size, own, starts, linkage))
    return np.hstack(halves)


def stratify(noise: np.ndarray, rng: np.random.Generator, fst: float) -> None:
    """The two populations supply this share of each gene's noise, as they do of a genotype."""
    genes, n = noise.shape
    noise *= np.sqrt(1 - fst)
    noise += np.outer(
        np.sqrt(fst) * rng.choice([-1, 1], genes), np.where(np.arange(n) < n // 2, -1, 1)
    )


def reshape(noise: np.ndarray, rng: np.random.Generator, skew: float, heavy_tails: float) -> None:
    """Gamma noise of this skewness; Student's t with 1 / `heavy_tails` df. Its variance stays 1."""
    if skew:
        shape = 4 / skew**2
        noise[:] = (rng.standard_gamma(shape, noise.shape) - shape) * (skew / 2)
    if heavy_tails:
        df = 1 / heavy_tails
        noise *= np.sqrt((df - 2) / rng.chisquare(df, noise.shape))


def side_effects(graph: Graph, rng: np.random.Generator, share: float) -> Iterator[tuple[int, int]]:
    """(variant, gene): each acting genotype, by this chance, gains one more gene to act on."""
    variants = len(graph.variants)
    acting = np.setdiff1d(graph.sources[graph.sources < variants], graph.targets)
    for variant in acting[rng.random(len(acting)) < share]:
        free = np.ones(len(graph.names), bool)
        free[graph.targets[graph.sources == variant]] = False
        others = np.flatnonzero(free[variants : variants + len(graph.genes)])
        if len(others):
            yield variant, variants + others[rng.integers(len(others))]


def blur(phenotypes: np.ndarray, rng: np.random.Generator, share: float) -> None:
    """Add errors that make up this share of each measurement's variance."""
    sd = phenotypes.std(axis=1, keepdims=True) * np.sqrt(share / (1 - share))
    phenotypes += sd * rng.standard_normal(phenotypes.shape)


def confound(
    noise: np.ndarray, rng: np.random.Generator, factors: int, strength: float, reach: float
) -> np.ndarray:
    """Mix hidden factors into the noise, keeping its variance. Returns which rows share one."""
    genes, n = noise.shape
    reached = rng.random((factors, genes)).argsort(axis=1) < max(2, round(reach * genes))
    loadings = reached * rng.choice([-1.0, 1.0], (factors, genes))
    hit = reached.any(axis=0)
    shared = loadings[:, hit].T @ rng.standard_normal((factors, n))
    shared /= np.sqrt(reached.sum(axis=0))[hit, None]
    noise[hit] = np.sqrt(1 - strength) * noise[hit] + np.sqrt(strength) * shared
    return (abs(loadings.T) @ abs(loadings) > 0) & ~np.eye(genes, dtype=bool)


def add_outliers(phenotypes: np.ndarray, rng: np.random.Generator, count: int) -> None:
    genes, n = phenotypes.shape
    phenotypes[:, rng.choice(n, count, replace=False)] = rng.uniform(80, 100, (genes, count))
