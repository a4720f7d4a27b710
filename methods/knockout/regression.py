"""Each gene's weighted least-squares fit to one design."""

from typing import NamedTuple

import numpy as np

from harness.stats.jit import vector_kernel

from .groups import ROUNDING

ALIASED = 1e-14  # of a column's squares: with less left, the earlier columns determine it


class Fits(NamedTuple):
    """Vectors over the genes. A missing value costs only its own gene that sample."""

    change: np.ndarray  # the coefficient of the design's last column; NaN if it is aliased
    unscaled: np.ndarray  # its variance, for each unit of residual variance
    squares: np.ndarray  # the residuals' weighted sum of squares
    df: np.ndarray


def regress(
    genes: np.ndarray, design: np.ndarray, weights: np.ndarray | None = None
) -> tuple[Fits, np.ndarray]:
    """The fits, and the fitted values. Genes and the design's terms are in rows."""
    roots = np.ones((1, genes.shape[1])) if weights is None else np.sqrt(weights)
    table, fitted = _regress(genes, design, roots)
    return Fits(*table), fitted


@vector_kernel
def _regress(
    genes: np.ndarray, design: np.ndarray, roots: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """By Gram-Schmidt. A gene with the same weights and gaps as the last reuses its basis."""
    terms, n = design.shape
    table, fitted = np.empty((4, len(genes))), np.empty(genes.shape)
    basis, scales, left = np.empty((terms, n)), np.full(n, -1.0), np.empty(n)
    rank, length, along = 0, 0.0, 0.0
    for gene in range(len(genes)):
        changed = present = 0
        total, row = 0.0, min(gene, len(roots) - 1)
        for i in range(n):
            known = genes[gene, i] == genes[gene, i]
            scale = roots[row, i] if known else 0.0
            changed += scale != scales[i]
            present += known
            scales[i], left[i] = scale, genes[gene, i] * scale if known else 0.0
            total += left[i] * left[i]
        if changed:
            rank, length = _orthonormalise(design, scales, basis)
        for term in range(rank):
            along = _remove(left, basis, term)
        squares = 0.0
        for i in range(n):
            squares += left[i] * left[i]
            fitted[gene, i] = genes[gene, i] - left[i] / scales[i]
        table[0, gene], table[1, gene] = along / length, 1 / (length * length)
        table[2, gene] = squares if squares > ROUNDING * total else 0.0
        table[3, gene] = present - rank
    return table, fitted


@vector_kernel
def _orthonormalise(design: np.ndarray, scales: np.ndarray, basis: np.ndarray) -> tuple[int, float]:
    """The weighted design's rank, and the length of its last term beyond the others, or NaN."""
    rank, length = 0, np.nan
    for term in range(len(design)):
        vector, before, after = basis[rank], 0.0, 0.0
        for i in range(len(scales)):
            vector[i] = design[term, i] * scales[i]
            before += vector[i] * vector[i]
        for earlier in range(rank):
            _remove(vector, basis, earlier)
        for i in range(len(scales)):
            after += vector[i] * vector[i]
        length = np.sqrt(after) if after > ALIASED * before else np.nan
        if length == length:
            for i in range(len(scales)):
                vector[i] /= length
            rank += 1
    return rank, length


@vector_kernel
def _remove(vector: np.ndarray, basis: np.ndarray, term: int) -> float:
    """Take one direction out of the vector, and return how far it lay along it."""
    along = 0.0
    for i in range(len(vector)):
        along += vector[i] * basis[term, i]
    for i in range(len(vector)):
        vector[i] -= along * basis[term, i]
    return along
