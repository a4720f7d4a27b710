"""Which variants are each trait's markers, and how they enter a regression."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from harness.limits import require_memory
from harness.model import Dataset
from harness.model.names import pick
from harness.stats.correlation import standardised
from harness.stats.jit import kernel
from harness.stats.least_squares import cross_products


def candidate_markers(data: Dataset) -> np.ndarray:
    """A mask of variants by traits: the instruments, or without any, every variant."""
    mask = np.full((len(data.variant_names), len(data.phenotype_names)), not data.instruments)
    if data.instruments:
        row = {name: index for index, name in enumerate(data.variant_names)}
        for trait, name in enumerate(data.phenotype_names):
            for variant in data.instruments.get(name, ()):
                mask[row[variant], trait] = True
    return mask


def strongest(mask: np.ndarray, correlations: np.ndarray, most: int) -> np.ndarray:
    """The mask with only each trait's `most` best correlated markers."""
    if len(mask) <= most:
        return mask
    best = np.argpartition(np.where(mask, -abs(correlations), 1), most, axis=0)[:most]
    kept = np.zeros_like(mask)
    np.put_along_axis(kept, best, True, axis=0)
    return kept & mask


def shortlist(data: Dataset, mask: np.ndarray, most: int) -> np.ndarray:
    """`strongest`, for a method that has no matrix of correlations."""
    if len(mask) <= most or mask.sum(axis=0).max() <= most:
        return mask
    require_memory(24 * mask.size, f"Scanning {len(mask):,} variants for each trait")
    units = standardised(data.columns)
    return strongest(mask, units[: len(mask)] @ units[len(mask) :].T, most)


def marker_products(data: Dataset, used: np.ndarray, coding: str) -> tuple[np.ndarray, int]:
    """Cross-products of the `used` variants' terms and then the traits, and the terms a variant.

    As factors, all their additive terms come before all their dominance terms.
    """
    terms = 2 if coding == "factor" else 1
    count = terms * len(used) + len(data.phenotype_names)
    require_memory(8 * count**2, f"A model with {len(used):,} markers")
    return cross_products(_design(data.columns, used, len(data.variant_names), terms)), terms


def lod_ratio(lod: float, n: int) -> float:
    """The factor by which a marker with this LOD score divides the residual."""
    return 10 ** min(2 * lod / n, 300)


def marker_table(
    mask: np.ndarray, variants: Sequence[str], traits: Sequence[str]
) -> dict[str, Any]:
    genes, markers = np.nonzero(mask.T)
    return {"gene": pick(traits, genes), "variant": pick(variants, markers)}


@kernel
def _design(columns: np.ndarray, used: np.ndarray, variants: int, terms: int) -> np.ndarray:
    """Dominance marks the middle one of three genotypes, and is 0 for any other kind of column."""
    n, first = columns.shape[1], terms * len(used)
    design = np.zeros((first + len(columns) - variants, n))
    for row in range(len(used)):
        low, high, middle, factor = np.inf, -np.inf, np.nan, terms == 2
        for i in range(n):
            design[row, i] = value = columns[used[row], i]
            low, high = min(low, value), max(high, value)
        for i in range(n):
            if low < design[row, i] < high and design[row, i] != middle:
                factor, middle = factor and np.isnan(middle), design[row, i]
        for i in range(n if factor else 0):
            design[len(used) + row, i] = design[row, i] == middle
    for row in range(variants, len(columns)):
        for i in range(n):
            design[first + row - variants, i] = columns[row, i]
    return design
