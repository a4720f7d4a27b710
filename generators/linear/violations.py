"""Ways to break a method's assumptions. Each changes, in place, a matrix with a row per gene."""

import numpy as np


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
