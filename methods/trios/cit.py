"""The causal inference test (Millstein et al. 2009): does gene G carry variant L's effect to T?"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import betainc, betaincinv, ncfdtr, ndtr, ndtri

from harness.errors import InputError
from harness.limits import require_memory
from harness.model import Dataset, Network
from harness.model.pairs import Shortlist
from harness.stats.correlation import ALIASED, standardised
from harness.stats.jit import kernel, vector_kernel
from harness.stats.vectors import dot

from .design import Trios, choose_trios, explained_shares
from .findings import Findings

BLOCK_PAIRS = 2**21


class Regressions(NamedTuple):
    """Of the standardised traits on each regulator's variants."""

    traits: np.ndarray
    basis: np.ndarray  # this and `ranks` are as `_orthonormal` gives them
    ranks: np.ndarray
    loadings: np.ndarray  # [regulator, basis vector, trait]
    regulators: np.ndarray


def cit(
    data: Dataset,
    rng: np.random.Generator,
    *,
    alpha: float,
    permutations: int,
    orders: Sequence[Sequence[int]] | None,
    skip_above: float,
    variants: int,
    use_instruments: bool,
    pairs: Sequence[str] | None,
    keep: int | None,
) -> Network:
    genes = len(data.phenotype_names)
    trios = choose_trios(data, variants, use_instruments, pairs)
    traits = standardised(data.phenotypes.T)
    basis, ranks = _orthonormal(data.columns, trios.anchors)
    trios.wanted[(ranks == 0) | (ranks > data.effective_n - 5)] = False
    level, drawn = trios.level(alpha), list[np.ndarray]()
    findings = Findings(data, trios, Shortlist.for_genes(genes, keep, -math.log10(level)))

    def shuffles(trio_count: int) -> np.ndarray:
        """Drawn once, when the first trio needs them."""
        require_memory(8 * permutations * (data.n + 4 * trio_count), "cit's permutations")
        if not drawn:
            n = data.n
            drawn.append(_shuffles(rng, permutations, n) if orders is None else _given(orders, n))
        return drawn[0]

    for rows, block in trios.blocks(BLOCK_PAIRS):
        fits = Regressions(
            traits, basis[rows], ranks[rows], basis[rows] @ traits.T, block.regulators
        )
        # A trio with any larger p can be neither called nor kept.
        useful = 10 ** -max(findings.shortlist.floor, 0) if findings.shortlist else 1
        p, unexplained = _first_three(fits, data.effective_n, useful)
        promising = p[:3].max(axis=0) <= min(max(skip_above, level), useful)
        places, targets = np.nonzero(block.wanted & promising)
        if len(places):
            permuted = _permuted(fits, places, targets, shuffles(len(places)))
            permuted[:, 0] = unexplained[places, targets]
            p[3, places, targets] = _equivalence(
                permuted, fits.ranks[places, None], data.effective_n
            )
        _add_verdicts(findings, block, p, level)
    return findings.network()


def _first_three(fits: Regressions, n: int, useful: float) -> tuple[np.ndarray, np.ndarray]:
    """The p-values, with room for p4; and the share of T that L leaves given G.

    A trio whose p1 exceeds `useful` gets 1 for all three, which saves most of the time.
    """
    unexplained, (a, b) = _unexplained(fits, fits.traits[fits.regulators] @ fits.traits.T, n)
    p = np.full(unexplained.shape, np.nan)
    if useful < 1:
        p[:3] = 1
        rows, targets = np.nonzero(unexplained[0] <= betaincinv(b[0], a[0], useful) + ALIASED)
        p[:3, rows, targets] = betainc(b[:, rows, 0], a[:, rows, 0], unexplained[:3, rows, targets])
    else:
        betainc(b, a, unexplained[:3], out=p[:3])
    return p, unexplained[3]


def _add_verdicts(findings: Findings, block: Trios, p: np.ndarray, level: float) -> None:
    omnibus = np.fmax.reduce(p)
    calls = block.wanted & (omnibus < level)

    def describe(rows: np.ndarray, targets: np.ndarray) -> dict[str, Any]:
        table = {f"p{test}": values for test, values in enumerate(p[:, rows, targets], 1)}
        return table | {"p": omnibus[rows, targets], "level": np.full(len(rows), level)}

    reached = np.zeros(calls.shape, bool)
    reached[np.arange(len(calls)), block.regulators] = calls.any(axis=1)
    findings.add(block, calls, np.where(block.wanted, -np.log10(np.maximum(omnibus, 1e-300)), 0))
    findings.add_variant_edges(block, reached)
    findings.add_log(block, describe)


def _equivalence(unexplained: np.ndarray, q: np.ndarray, n: int) -> np.ndarray:
    """p4, from the share of T that L leaves given G (column 0) and given each permuted G."""
    df = n - q - 2
    f = (1 / unexplained - 1) * (df / q)
    count = unexplained.shape[1] - 1
    # The moment estimate has df - 2 where cit has df - q.
    centrality = np.maximum(
        f[:, 1:].sum(axis=1, keepdims=True) * (q * (df - q) / df / count) - q, 0
    )
    z = ndtri(np.fmin(np.fmax(ncfdtr(q, df, centrality, f), 1e-300), 1 - 1e-16))
    z -= z[:, 1:].sum(axis=1, keepdims=True) / count
    spread = np.sqrt((z[:, 1:] ** 2).sum(axis=1) / (count - 1))
    return ndtr(z[:, 0] / np.maximum(spread, 1e-12))


def _given(orders: Sequence[Sequence[int]], n: int) -> np.ndarray:
    try:
        given = np.array(orders, dtype=np.uint32, ndmin=2)
    except (TypeError, ValueError, OverflowError):
        given = np.empty((0, 0), np.uint32)
    if len(given) < 2 or given.shape[1:] != (n,) or (np.sort(given) != np.arange(n)).any():
        raise InputError(f"cit.orders must hold two or more permutations of 0 to {n - 1}.")
    return given


@kernel
def _shuffles(rng: np.random.Generator, count: int, n: int) -> np.ndarray:
    """One set of permutations serves every trio of a data set."""
    orders = np.empty((count, n), np.uint32)
    for row in range(count):
        for i in range(n):
            j = np.uint32(rng.random() * (i + 1))
            orders[row, i] = orders[row, j]
            orders[row, j] = i
    return orders


@vector_kernel
def _orthonormal(columns: np.ndarray, anchors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An orthonormal basis of each regulator's variants, padded with zeros; and its rank."""
    (count, most), n = anchors.shape, columns.shape[1]
    basis, ranks = np.zeros((count, most, n)), np.zeros(count, np.int64)
    for row in range(count):
        for variant in anchors[row]:
            if variant < 0:
                continue
            units = standardised(columns[variant : variant + 1])
            new, rank = units[0], ranks[row]
            for j in range(rank):
                overlap = dot(basis[row, j], new)
                for i in range(n):
                    new[i] -= overlap * basis[row, j, i]
            length = math.sqrt(dot(new, new))
            if length > 1e-5:
                for i in range(n):
                    basis[row, rank, i] = new[i] * (1 / length)
                ranks[row] += 1
    return basis, ranks


@kernel
def _unexplained(
    fits: Regressions, correlations: np.ndarray, n: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each test's ratio of residual sums of squares, and half its two degrees of freedom."""
    (count, genes), loadings = correlations.shape, fits.loadings
    unexplained, shapes = np.empty((4, count, genes)), np.empty((2, 3, count, 1))
    for row, g in enumerate(fits.regulators):
        q = max(fits.ranks[row], 1)
        for test in range(3):
            shapes[0, test, row] = (1 if test == 1 else q) / 2
            shapes[1, test, row] = max(n - q - 1 - (test > 0), 1) / 2
        for t in range(genes):
            of_g = of_t = shared = 0.0
            for j in range(q):
                of_g += loadings[row, j, g] ** 2
                of_t += loadings[row, j, t] ** 2
                shared += loadings[row, j, g] * loadings[row, j, t]
            direct, _, linked = explained_shares(of_g, of_t, shared, correlations[row, t])
            reverse = explained_shares(of_t, of_g, shared, correlations[row, t])[0]
            for test, share in enumerate((of_t, linked, reverse, direct)):
                unexplained[test, row, t] = min(max(1 - share, ALIASED), 1)
    return unexplained, shapes


@vector_kernel
def _permuted(
    fits: Regressions, rows: np.ndarray, targets: np.ndarray, orders: np.ndarray
) -> np.ndarray:
    """The share of T that L leaves given G with permuted residuals, from column 1 on."""
    traits, basis, ranks, loadings, regulators = fits
    n = traits.shape[1]
    unexplained = np.empty((len(rows), len(orders) + 1))
    residuals, shuffled, fit = np.empty(n), np.empty(n), np.empty(basis.shape[1])
    start = 0
    while start < len(rows):  # the trios of one regulator share its permuted values
        row, stop = rows[start], start
        while stop < len(rows) and rows[stop] == row:
            stop += 1
        g, q = regulators[row], ranks[row]
        for i in range(n):
            residuals[i] = traits[g, i]
        for j in range(q):
            for i in range(n):
                residuals[i] -= loadings[row, j, g] * basis[row, j, i]
        for k in range(len(orders)):
            for i in range(n):
                shuffled[i] = residuals[orders[k, i]]
            squares, of_g = 1.0, 0.0
            for j in range(q):
                overlap = dot(shuffled, basis[row, j])
                fit[j] = loadings[row, j, g] + overlap
                squares += 2 * loadings[row, j, g] * overlap
                of_g += fit[j] ** 2
            scale = 1 / math.sqrt(squares)
            for trio in range(start, stop):
                t = targets[trio]
                product, of_t, shared = dot(shuffled, traits[t]), 0.0, 0.0
                for j in range(q):
                    product += loadings[row, j, g] * loadings[row, j, t]
                    of_t += loadings[row, j, t] ** 2
                    shared += fit[j] * loadings[row, j, t]
                direct = explained_shares(of_g / squares, of_t, shared * scale, product * scale)[0]
                unexplained[trio, k + 1] = min(max(1 - direct, ALIASED), 1)
        start = stop
    return unexplained
