"""Two-stage penalised least squares (2SPLS; Chen, Ren, Zhang & Zhang 2018)."""

import numpy as np

from harness.errors import Unsuitable
from harness.limits import require_pairs
from harness.model import Dataset, Network
from harness.model.prior import edge_rules
from harness.stats.correlation import ALIASED

from ..lasso import tuned_lasso
from .instruments import Instruments, strong_instruments

# Ridge penalties. The package's suit few variants; the wide ones are multiples of the sample size.
PACKAGE_GRID, WIDE_GRID = np.linspace(0, 0.1, 101), np.geomspace(1e-3, 1e2, 51)


def twostage(
    data: Dataset,
    rng: np.random.Generator,
    *,
    tuning: str,
    folds: int,
    ridge: str,
    least_f: float,
    select: str,
) -> Network:
    genes = len(data.phenotype_names)
    require_pairs(8 * (2 * folds + 5), genes, "twostage")
    if tuning == "cv" and data.n < 2 * folds:
        raise Unsuitable(f"twostage needs {2 * folds} samples for {folds} folds, not {data.n}.")
    instruments = strong_instruments(data, least_f, select)
    tested = edge_rules(data.prior, data.phenotype_names).allowed
    tested[np.diff(instruments.starts) == 0] = False

    # The samples are shuffled once, so that each fold is a run of them.
    order, (units, lengths) = rng.permutation(data.n), instruments.genes
    fits, units = ridge_fits(instruments, data.effective_n, ridge)[:, order], units[:, order]
    scores, effects = np.zeros((genes, genes)), np.full((genes, genes), np.nan)
    for y in np.flatnonzero(tested.any(axis=0) & (lengths > 0)).tolist():
        sources = np.flatnonzero(tested[:, y])
        own = instruments.variants.units[instruments.of(y)][:, order]
        rows = np.vstack([fits[sources], units[y]])
        rows -= rows @ np.linalg.pinv(own) @ own
        squares = np.vecdot(rows, rows)
        scales = np.where(squares > ALIASED, squares, np.inf) ** -0.5
        slopes = _adaptive_lasso(rows * scales[:, None], folds if tuning == "cv" else 0)
        scores[sources, y] = abs(slopes)
        natural = slopes * scales[:-1] * squares[-1] ** 0.5 * lengths[y] / lengths[sources]
        effects[sources, y] = natural
    return Network(
        data.phenotype_names,
        scores > 0,
        scores,
        tested=tested,
        reciprocal=True,
        details={"effect": effects},
        notes=instruments.notes,
    )


def ridge_fits(instruments: Instruments, n: int, ridge: str) -> np.ndarray:
    """Each gene's fit on all the variants, with the penalty of least generalised CV error."""
    genes, variants = instruments.genes.units, instruments.variants.units
    _, sizes, basis = np.linalg.svd(variants, full_matrices=False)
    basis, squares = basis[sizes**2 > ALIASED], n * sizes[sizes**2 > ALIASED] ** 2
    wide = ridge == "wide" or (ridge == "auto" and len(variants) > n / 4)
    # With many variants it matters that the mean has cost a degree of freedom.
    penalties, freedom = (n * WIDE_GRID, n - 1) if wide else (PACKAGE_GRID, n)
    shares, coordinates = squares / (squares + penalties[:, None]), genes @ basis.T
    rss = 1 - coordinates**2 @ (shares * (2 - shares)).T
    best = np.argmin(rss / (freedom - shares.sum(axis=1)) ** 2, axis=1)
    return coordinates * shares[best] @ basis


def _adaptive_lasso(rows: np.ndarray, folds: int) -> np.ndarray:
    """Of the last row on the others. A second lasso goes easier on the first one's large slopes."""
    products = np.empty((folds + 1, len(rows), len(rows)))
    sizes = np.full(folds + 1, rows.shape[1])
    if folds:
        for fold, part in enumerate(np.array_split(rows, folds, axis=1), 1):
            np.matmul(part, part.T, out=products[fold])
            sizes[fold] -= part.shape[1]
        products[1:].sum(axis=0, out=products[0])
        np.subtract(products[0], products[1:], out=products[1:])
    else:
        products[0] = rows @ rows.T
    slopes = tuned_lasso(products, sizes)
    if len(kept := np.flatnonzero(slopes)) > 1:
        weights, block = np.append(abs(slopes[kept]), 1), np.append(kept, len(slopes))
        weighted = products[:, block[:, None], block] * np.outer(weights, weights)
        slopes[kept] = tuned_lasso(np.ascontiguousarray(weighted), sizes) * weights[:-1]
    return slopes
