"""Multivariable Mendelian randomisation: each gene on all the others that have instruments.

Every target has the same instruments, its own variants and the exposures'. So one regression on
all the fitted exposures serves them all: a target only takes itself out and puts its variants in.
"""

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dpstrf

from harness.errors import Unsuitable
from harness.limits import require_pairs
from harness.model import Dataset, Network
from harness.model.prior import edge_rules
from harness.stats.jit import kernel
from harness.stats.tails import log_t_tails

from .estimates import estimated_network
from .instruments import Instruments, strong_instruments

DEPENDENT = 1e-10  # a unit vector with less of its square left is a function of others


def mvmr(data: Dataset, *, alpha: float, correction: str, least_f: float, select: str) -> Network:
    genes, n = len(data.phenotype_names), data.effective_n
    instruments = strong_instruments(data, least_f, select)
    (units, lengths), variants = instruments.genes, instruments.variants.units
    if len(variants) > n - 3:
        raise Unsuitable(
            f"mvmr needs fewer instruments than samples, and {len(variants):,} variants pass "
            f"least_f={least_f:g} with {n:,} samples. Use fewer genes, or twostage."
        )
    require_pairs(80, genes + len(variants), "mvmr", "genes and instruments")

    # The genes' fits and then the variants, in an orthonormal basis of the variants.
    spanning, factor, _ = _independent(variants @ variants.T)
    products = np.concatenate([units, variants]) @ variants[spanning].T
    fits = solve_triangular(factor, products.T, lower=True, check_finite=False).T
    candidates = instruments.instrumented
    candidates = candidates[edge_rules(data.prior, data.phenotype_names).allowed[candidates].any(1)]
    if not len(candidates):
        raise Unsuitable("mvmr has no pair to test: no candidate regulator has an instrument.")
    own_fits = instruments.first_stage()[0][candidates]
    chosen, _, entangled = _independent(own_fits @ own_fits.T)
    exposures = candidates[chosen]

    absorbed = _absorbed(instruments, exposures)
    swept = _swept(fits, exposures)
    slopes, variances, ranks = _fit_targets(
        swept, exposures, absorbed, instruments.rows + genes, instruments.starts
    )
    residuals = units - slopes[:, exposures] @ units[exposures] - slopes[:, genes:] @ variants
    df = n - 1.0 - ranks
    noise = np.vecdot(residuals, residuals)
    noise = np.where((noise > DEPENDENT) & (df > 0), noise, np.nan) / np.maximum(df, 1)

    tested = ~absorbed & ~entangled[chosen] & np.isfinite(noise)[:, None]
    targets, columns = np.nonzero(tested)
    sources = exposures[columns]
    effect, se = slopes[targets, sources], np.sqrt(noise[targets] * variances[targets, columns])
    scale = lengths[targets] / lengths[sources]
    matrices = np.full((3, genes, genes), np.nan)
    matrices[:, sources, targets] = (
        effect * scale,
        se * scale,
        log_t_tails(effect / se, df[targets]),
    )
    notes = instruments.notes
    if count := np.count_nonzero(entangled):
        notes += (
            f"{count:,} genes were not tested as regulators, because their instruments cannot "
            "tell them apart.",
        )
    estimates = dict(zip(("effect", "se", "log_p"), matrices))
    return estimated_network(data, estimates, alpha, correction, notes)


def _independent(products: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Variables that span the rest, their Cholesky factor, and a mask of all that are collinear."""
    factor, order, rank, _ = dpstrf(products, tol=DEPENDENT, lower=True)
    order, collinear = order - 1, np.zeros(len(products), bool)
    if rank < len(products):
        weights = solve_triangular(factor[:rank, :rank], factor[rank:, :rank].T, "T", lower=True)
        collinear[order[rank:]] = True
        collinear[order[:rank]] = (weights**2 > DEPENDENT).any(axis=1)
    return order[:rank], factor[:rank, :rank], collinear


def _absorbed(instruments: Instruments, exposures: np.ndarray) -> np.ndarray:
    """For each target, the exposures whose variants are all its own too. It is one of them."""
    uses = np.zeros((len(instruments.starts) - 1, len(instruments.names)), np.float32)
    uses[instruments.owners, instruments.rows] = 1
    return uses @ uses[exposures].T == np.diff(instruments.starts)[exposures]


def _swept(fits: np.ndarray, exposures: np.ndarray) -> np.ndarray:
    """The rows' products after Goodnight's sweep of the exposures, followed by a row for each.

    Among the first rows are the products of their residuals, and among the last is the negated
    inverse of the exposures' products. The slopes lie between.
    """
    inverse = np.linalg.inv(fits[exposures] @ fits[exposures].T)
    slopes = fits @ fits[exposures].T @ inverse
    residuals = fits - slopes @ fits[exposures]
    return np.block([[residuals @ residuals.T, slopes], [slopes.T, -inverse]])


@kernel
def _fit_targets(
    swept: np.ndarray,
    exposures: np.ndarray,
    absorbed: np.ndarray,
    rows: np.ndarray,
    starts: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each target, its slopes on the genes and variants, their variance factors and number."""
    genes, count = absorbed.shape
    first = len(swept) - count
    slopes, variances = np.zeros((genes, first)), np.empty((genes, count))
    ranks, nodes = np.full(genes, count), np.empty(len(swept), np.int64)
    places = np.empty(len(swept), np.int64)  # of the pivots among `nodes`, and then the target's
    for y in range(genes):
        width, pivots = count, 0
        for x in range(count):
            nodes[x], variances[y, x] = first + x, -swept[first + x, first + x]
            if absorbed[y, x]:
                places[pivots] = x
                pivots += 1
        for slot in range(starts[y], starts[y + 1]):
            nodes[width], places[pivots] = rows[slot], width
            width, pivots = width + 1, pivots + 1
        panel = np.empty((pivots + 1, width))
        for j in range(pivots + 1):
            row = swept[nodes[places[j]] if j < pivots else y]
            for c in range(width):
                panel[j, c] = row[nodes[c]]
        for k in range(pivots):
            place = places[k]
            pivot, enters = panel[k, place], place >= count
            if enters and pivot <= DEPENDENT:
                continue
            ranks[y] += 1 if enters else -1
            for j in range(k + 1, pivots + 1):
                ratio = panel[j, place] / pivot
                for c in range(width):
                    panel[j, c] -= ratio * panel[k, c]
                panel[j, place] = ratio if enters else -ratio
            for x in range(count):
                variances[y, x] += panel[k, x] ** 2 / pivot
        for c in range(width):
            if c >= count:
                slopes[y, nodes[c]] = panel[pivots, c]
            elif not absorbed[y, c]:
                slopes[y, exposures[c]] = panel[pivots, c]
    return slopes, variances, ranks
