"""Scores from the genes' correlations alone. They rank pairs, and give no direction."""

import numpy as np

from harness.association.correlation import correlation_of
from harness.model import Dataset, Network
from harness.stats.correlation import ALIASED, standardised


def clr(data: Dataset, *, beta: float) -> Network:
    """Context likelihood of relatedness: how far |r| stands out among either gene's own."""
    strength = abs(correlation_of(data, variants=False, beta=beta))
    varying = strength.diagonal() > 0
    background = np.outer(varying, varying) & ~np.eye(len(strength), dtype=bool)
    others = np.maximum(background.sum(axis=1, keepdims=True), 1)
    strength *= background
    strength -= strength.sum(axis=1, keepdims=True) / others
    strength *= background
    variances = np.vecdot(strength, strength)[:, None] / others
    squares = np.maximum(strength, 0) ** 2 / np.where(variances > ALIASED, variances, np.inf)
    return Network(data.phenotype_names, None, np.sqrt(squares + squares.T))


def pcor(data: Dataset, *, shrinkage: float | None) -> Network:
    """GeneNet's partial correlations, from a correlation matrix that is shrunk towards zero."""
    units = standardised(data.phenotypes.T)
    correlation = units @ units.T
    np.fill_diagonal(correlation, 0)
    if shrinkage is None:
        shrinkage = _best_shrinkage(units, correlation)
    correlation *= 1 - shrinkage
    np.fill_diagonal(correlation, 1)
    precision = np.linalg.inv(correlation)
    scales = precision.diagonal() ** -0.5
    partial = (precision + precision.T) * np.outer(scales, scales / -2)
    np.fill_diagonal(partial, 0)
    note = f"The correlations were shrunk towards zero by a share of {shrinkage:.3g}."
    return Network(
        data.phenotype_names, None, abs(partial), details={"pcor": partial}, notes=(note,)
    )


def _best_shrinkage(units: np.ndarray, correlation: np.ndarray) -> float:
    """Schäfer and Strimmer's Σ var(r) / Σ r² over all pairs, without a pass over the pairs."""
    n, squares = units.shape[1], units**2
    products = np.sum(squares.sum(axis=0) ** 2) - np.vdot(squares, squares)
    total = np.vdot(correlation, correlation)
    return float(np.clip((n * products / total - 1) / (n - 1), 1e-9, 1)) if total else 1.0
