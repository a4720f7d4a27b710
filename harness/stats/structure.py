"""Principal components of genotypes that show population structure, and not linkage.

Genotypes have a standardised row for each variant, in the order of the genome where that is known.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

LINKED = 0.2  # the r² above which one of two variants is pruned
CHANCE = 20  # n·r², which unlinked variants hardly ever reach; it matters under 100 samples
WINDOW, BLOCK = 1000, 250  # a block of variants is pruned against this many kept before it
PRUNING_SAMPLES = 500
FEWEST_VARIANTS = 50  # after pruning
MOST_COMPONENTS = 20
TRACY_WIDOM = 3.27  # the distribution's upper 0.1% point
STRETCH = 0.05  # of the pruned variants: the length of a region that may carry a component alone
HANDFUL = 12  # variants, as an effective number
MOST_ROUNDS = 6


class Components(NamedTuple):
    scores: np.ndarray  # a row per sample and a column per component
    variants: np.ndarray  # the rows that they summarise
    weights: np.ndarray  # a row for each of those; they give the scores of further samples


def spread_out(count: int, most: int) -> np.ndarray:
    """At most `most` of the numbers below `count`, evenly spaced."""
    return np.arange(min(count, most)) * count // max(min(count, most), 1)


def pruned(genotypes: np.ndarray, scores: np.ndarray | None = None) -> np.ndarray:
    """A mask that keeps one of any linked variants. What `scores` explain is not linkage."""
    samples = spread_out(genotypes.shape[1], PRUNING_SAMPLES)
    known = np.ones((len(samples), 1), np.float32)
    basis = np.linalg.qr(known if scores is None else np.hstack([known, scores[samples]]))[0]
    limit = math.sqrt(max(LINKED, CHANCE / len(samples)))
    kept, earlier = np.zeros(len(genotypes), bool), np.empty((0, len(samples)), np.float32)
    for first in range(0, len(genotypes), BLOCK):
        block = genotypes[first : first + BLOCK].take(samples, axis=1)
        block -= block @ basis @ basis.T
        block /= np.linalg.norm(block, axis=1, keepdims=True) + 1e-6
        free = kept[first : first + BLOCK]
        free[:] = abs(block @ earlier.T).max(axis=1, initial=0) < limit
        linked = np.triu(abs(block @ block.T) >= limit, 1)
        for row in np.flatnonzero(free & linked.any(axis=1)):
            if free[row]:
                free &= ~linked[row]
        earlier = np.concatenate([earlier, block[free]])[-WINDOW:]
    return kept


def components(genotypes: np.ndarray, unlinked: np.ndarray, count: int | None) -> Components:
    """The first `count` components of the `unlinked` variants, or else the significant ones.

    A region that carries a component by itself, such as an inversion, is left out. Ancestry
    correlates its best markers, so those that pruning took for linked are then brought back.
    """
    n = genotypes.shape[1]
    products = np.zeros((n, n), np.float32)
    used, allowed = np.zeros(len(genotypes), bool), np.ones(len(genotypes), bool)
    wanted, restored = unlinked, bool(unlinked.mean() > 0.95)  # too few to be worth restoring
    for _ in range(MOST_ROUNDS):
        products += _products(genotypes, wanted & ~used) - _products(genotypes, used & ~wanted)
        used, variants = wanted, np.flatnonzero(wanted)
        vectors, significant = _spectrum(products, len(variants), count or 0)
        loadings = (genotypes @ vectors)[variants]
        if (local := _local_stretches(loadings[:, :significant])).any():
            allowed[variants[local]] = False
            wanted = unlinked & allowed
        elif significant and not restored:
            unlinked, restored = pruned(genotypes, vectors[:, :significant]), True
            wanted = unlinked & allowed
        if np.array_equal(wanted, used) or wanted.sum() < FEWEST_VARIANTS:
            break
    chosen = np.arange(count) if count else _genome_wide(loadings[:, :significant])
    # Without each sample's product with itself, its scores are on the scale of further samples'.
    own = products.diagonal()[:, None] * vectors[:, chosen]
    return Components(products @ vectors[:, chosen] - own, variants, loadings[:, chosen])


def _products(genotypes: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Between samples, over the chosen variants."""
    rows, n = np.flatnonzero(chosen), genotypes.shape[1]
    products = np.zeros((n, n), np.float32)
    for first in range(0, len(rows), 8192):
        block = genotypes[rows[first : first + 8192]]
        products += block.T @ block
    return products


def _spectrum(products: np.ndarray, variants: int, fewest: int) -> tuple[np.ndarray, int]:
    """The leading eigenvectors, and how many of them are significant.

    The diagonal is levelled, since it shows inbreeding and missing calls and not ancestry.
    """
    from scipy.sparse.linalg import eigsh
    from threadpoolctl import threadpool_limits

    n = len(products)
    relationships = products / products.diagonal().mean()
    np.fill_diagonal(relationships, 1)
    most = max(min(MOST_COMPONENTS, n // 10, variants // 10), 1)
    start = np.random.default_rng(0).standard_normal(n, np.float32)
    with threadpool_limits(1):  # SciPy's idle threads would slow NumPy's for a while afterwards
        values, vectors = eigsh(relationships, max(most, fewest), which="LA", v0=start, tol=1e-4)
    values, vectors = values[::-1].astype(float), vectors[:, ::-1]
    squares = np.einsum("ij,ij->i", relationships, relationships).sum(dtype=float)
    passed = np.flatnonzero(values[:most] > _noise_limits(values[:most], squares, n, variants))
    return vectors * np.sign(np.sum(vectors**3, axis=0) + 1e-30), int(passed.max(initial=-1)) + 1


def _noise_limits(values: np.ndarray, squares: float, n: int, variants: int) -> np.ndarray:
    """For each eigenvalue, the largest that noise like the eigenvalues after it could give.

    This is the test of Patterson, Price and Reich (2006), with a margin for the linkage that
    pruning leaves. In a cross, that linkage alone would pass their test.
    """
    others = n - 1 - np.arange(1, len(values) + 1)
    mean = (n - values.cumsum()) / others
    ratio = np.maximum((squares - np.cumsum(values**2)) / others / mean**2 - 1, others / variants)
    edge = 1 + np.sqrt(ratio)  # `ratio` is of samples to effectively independent variants
    chance = TRACY_WIDOM * edge ** (4 / 3) * np.sqrt(ratio) / others ** (2 / 3)
    linkage = np.maximum(ratio * variants / others - 1, 0)  # a variant's summed r² with the others
    # A chain of linked variants raises an eigenvalue by about √(2·linkage) variants' worth.
    # With many more variants than samples that fades, and only the spectrum's skew is left.
    margin = (0.5 + 2 * np.sqrt(linkage)) * min(n / variants, 1) + 2 * linkage
    return mean * (edge**2 + chance + margin * n / variants)


def _local_stretches(loadings: np.ndarray) -> np.ndarray:
    """A mask of each component's heaviest run of variants, if that far outweighs the others.

    A handful of variants that carry a component count as such a run wherever they lie.
    """
    count = len(loadings)
    length = max(round(STRETCH * count), 10)
    local = np.zeros(count, bool)
    for squares in loadings.T.astype(float) ** 2:
        totals = np.append(0, squares.cumsum())
        runs = totals[length:] - totals[:-length]
        first = int(runs.argmax())
        elsewhere = (totals[-1] - runs[first]) / (count - length)
        if runs[first] / length > elsewhere * (1.5 + 6 * math.sqrt(2 / length)):
            local[first : first + length] = True
        elif totals[-1] ** 2 < HANDFUL * np.sum(squares**2):
            local[squares.argsort()[-HANDFUL:]] = True
    return local


def _genome_wide(loadings: np.ndarray) -> np.ndarray:
    return np.flatnonzero([not _local_stretches(each[:, None]).any() for each in loadings.T])
