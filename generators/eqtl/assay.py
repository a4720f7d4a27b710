"""From true levels on a log scale to what an array or a sequencer reports."""

import numpy as np

from .design import Design

ABUNDANCE_SPREAD = 1.5  # the standard deviation of the genes' log mean counts
DEPTH_SPREAD = 0.3  # and of the samples' log library sizes
LIBRARY_SIZE = 2e7  # of the whole transcriptome, in a typical sample
SILENT_COUNT = 0.3  # the typical count of a gene that is all but switched off
DISPERSION = 0.01  # of the negative binomial; the biological variation comes on top of it


def measurement_errors(rng: np.random.Generator, design: Design, genes: int) -> np.ndarray:
    """Errors of variance 1, which are larger in the samples of poor quality."""
    sizes = rng.lognormal(0, design.quality, design.n)
    return rng.standard_normal((genes, design.n)) * (sizes / np.sqrt(np.mean(sizes**2)))


def read_counts(
    rng: np.random.Generator, design: Design, log2_levels: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The counts, and each sample's library size."""
    genes, n = log2_levels.shape
    typical = np.where(rng.random(genes) < design.silent, SILENT_COUNT, design.depth)
    means = np.exp2(log2_levels)
    means *= (typical * rng.lognormal(0, ABUNDANCE_SPREAD, genes))[:, None]
    depths = np.exp(DEPTH_SPREAD * rng.standard_normal((n,)))
    means *= depths
    means *= rng.gamma(1 / DISPERSION, DISPERSION, means.shape)
    return rng.poisson(np.minimum(means, 1e12)).astype(float), LIBRARY_SIZE * depths
