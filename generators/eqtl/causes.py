"""What moves a gene apart from the network: its variants, hidden factors and hidden regulators."""

import numpy as np
from scipy import sparse
from scipy.special import betaincinv

from ..linear.violations import reshape
from ..topologies.regulome import edge_weights, regulons
from .design import Design
from .genome import Genome
from .regulation import mixed, varied_shares

CIS_SHAPE = 0.3  # of the beta distribution of cis effects: most are near zero and a few are large
DETECTABLE = 0.2  # the upper part of that distribution, where a study of usual size finds an eQTL
MAJOR_VARIANT = 0.5  # the share of a protein's own variation that a coding variant explains
MODULE_SIZE = 10  # the mean number of targets of an unmeasured regulator


def z_scores(values: np.ndarray) -> np.ndarray:
    """Each row with mean 0 and variance 1. A constant row becomes 0."""
    centred = values - values.mean(axis=1, keepdims=True)
    return np.asarray(centred / np.maximum(centred.std(axis=1, keepdims=True), 1e-12))


def cis_shares(rng: np.random.Generator, mean: float, chosen: np.ndarray) -> np.ndarray:
    """The share of each gene's variance that is due to its variants.

    The genes marked in `chosen` were picked for having an eQTL, so they get the larger effects.
    """
    if not mean:
        return np.zeros(len(chosen))
    quantiles = 1 - rng.random(len(chosen)) * np.where(chosen, DETECTABLE, 1)
    return np.asarray(betaincinv(CIS_SHAPE, CIS_SHAPE * (1 / mean - 1), quantiles))


def factor_loadings(rng: np.random.Generator, design: Design, genes: int) -> np.ndarray:
    """Genes by factors. The squares of a gene's loadings add up to `factor_share`, on average."""
    strengths = np.arange(1, design.factors + 1) ** -float(design.factor_decay)
    sizes = np.sqrt(design.factor_share * strengths / strengths.sum())
    return sizes * rng.standard_normal((genes, design.factors))


def biological_factors(
    rng: np.random.Generator, design: Design, genome: Genome | None, count: int, n: int
) -> np.ndarray:
    """Skewed, as the shares of cell types are, and partly inherited, as growth is."""
    factors = rng.standard_normal((count, n))
    reshape(factors, rng, design.skew, heavy_tails=0)
    return _inherited(rng, factors, genome, varied_shares(rng, design.heritable, count))


def technical_factors(rng: np.random.Generator, design: Design, count: int) -> np.ndarray:
    """Some are batches, which take two values."""
    factors = rng.standard_normal((count, design.n))
    return np.where(rng.random((count, 1)) < design.batches, np.sign(factors), factors)


def unmeasured_regulation(
    rng: np.random.Generator, design: Design, genome: Genome | None, genes: int, n: int
) -> np.ndarray:
    """The effects of regulators outside the study. One with a major variant is a trans hotspot."""
    count = max(round(design.unmeasured * genes / MODULE_SIZE), 1)
    sources, targets = regulons(rng, count, genes, design.unmeasured)
    effects = design.unmeasured_signal * edge_weights(rng, len(sources))
    shares = MAJOR_VARIANT * (rng.random(count) < design.hotspots)
    activities = _inherited(rng, rng.standard_normal((count, n)), genome, shares)
    return np.asarray(sparse.csr_array((effects, (targets, sources)), (genes, count)) @ activities)


def with_coding_variants(
    rng: np.random.Generator, proteins: np.ndarray, variants: np.ndarray, share: float
) -> np.ndarray:
    """This share of the proteins are changed by their row of `variants`, where that varies."""
    coding = (rng.random(len(proteins)) < share) & (np.ptp(variants, axis=1) > 0)
    signs = rng.choice([-1, 1], (len(proteins), 1))
    return mixed(proteins, signs * z_scores(variants), MAJOR_VARIANT * coding)


def _inherited(
    rng: np.random.Generator, values: np.ndarray, genome: Genome | None, shares: np.ndarray
) -> np.ndarray:
    """Each row takes its share of variance from a marker anywhere in the genome."""
    if genome is None:
        return values
    markers = rng.integers(len(genome.calls), size=len(values))
    return mixed(values, z_scores(genome.calls[markers]), shares)
