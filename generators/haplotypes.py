"""Genotypes in linkage disequilibrium, from a latent Gaussian chain along each haplotype."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np
from scipy.special import ndtri

from harness.stats.jit import kernel

CORRELATION = 0.9  # of neighbouring latent values
CALLS_A_CHUNK = 1 << 17  # so that a chunk's random bits stay in the processor's cache


def linked_genotypes(
    rng: np.random.Generator,
    n: int,
    frequencies: np.ndarray,
    starts: np.ndarray,
    correlation: float = CORRELATION,
) -> np.ndarray:
    """Allele counts as uint8, a row per SNP. `starts` is true where a new block begins.

    Within a block z[j] = correlation * z[j - 1] + noise, with variance 1, and a haplotype
    carries the allele where z[j] is below the normal quantile of its frequency.
    """
    return np.concatenate(list(genotype_chunks(rng, n, frequencies, starts, correlation)))


def genotype_chunks(
    rng: np.random.Generator,
    n: int,
    frequencies: np.ndarray,
    starts: np.ndarray,
    correlation: float = CORRELATION,
) -> Iterator[np.ndarray]:
    """The rows of `linked_genotypes`, a few at a time."""
    thresholds = ndtri(frequencies).astype(np.float32)
    carried = np.where(starts, 0, correlation).astype(np.float32)
    carried[:1] = 0
    latent = np.zeros((2, n), np.float32)
    step = max(CALLS_A_CHUNK // n, 1)
    for first in range(0, len(thresholds), step):
        rows = slice(first, first + step)
        bits = rng.bit_generator.random_raw((len(thresholds[rows]), (n + 1) // 2))
        yield _advance(latent, bits.view(np.uint16), _normals(), carried[rows], thresholds[rows])


@cache
def _normals() -> np.ndarray:
    """A normal quantile for each 16-bit number. Looking one up is far faster than drawing one."""
    quantiles = ndtri((np.arange(1 << 16) + 0.5) / (1 << 16))
    return (quantiles / quantiles.std()).astype(np.float32)


@kernel
def _advance(
    latent: np.ndarray,
    bits: np.ndarray,
    normals: np.ndarray,
    carried: np.ndarray,
    thresholds: np.ndarray,
) -> np.ndarray:
    n = latent.shape[1]
    calls = np.zeros((len(bits), n), np.uint8)
    noise = np.empty(n, np.float32)
    for snp in range(len(bits)):
        kept, threshold = carried[snp], thresholds[snp]
        fresh = np.float32(math.sqrt(1 - kept * kept))
        for haplotype in range(2):
            draws, z, row = bits[snp, haplotype * n :], latent[haplotype], calls[snp]
            for i in range(n):
                noise[i] = normals[draws[i]]
            for i in range(n):
                z[i] = kept * z[i] + fresh * noise[i]
                row[i] += z[i] < threshold
    return calls
