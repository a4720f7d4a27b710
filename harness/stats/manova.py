"""MANOVA with one predictor, of which Hotelling's two-sample test is a case.

With one predictor, Pillai's trace is the R² of the predictor regressed on the responses.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc, fdtri

from harness.stats.correlation import standardised


class Manova(NamedTuple):
    """Arrays with an entry per predictor. Collinear responses count once."""

    pillai: np.ndarray
    f: np.ndarray
    p: np.ndarray


class Hotelling(NamedTuple):
    t2: float
    f: float
    p: float


def manova(
    responses: np.ndarray, predictors: np.ndarray, n: int | None = None, inflation: float = 1.0
) -> Manova:
    """Test each row of `predictors` alone.

    `n` is the sample size left after any covariates, and `inflation` the factor by which they raise
    the variance of a predictor's slopes.
    """
    n = n or responses.shape[1]
    units = standardised(np.ascontiguousarray(responses))
    sizes, axes = np.linalg.eigh(units @ units.T)
    kept = sizes > 1e-10
    along = standardised(np.ascontiguousarray(predictors)) @ units.T @ axes[:, kept]
    pillai = np.minimum((along**2 / sizes[kept]).sum(axis=1), 1)
    pillai /= 1 + (inflation - 1) * (1 - pillai)
    q = kept.sum()
    with np.errstate(divide="ignore", invalid="ignore"):
        f = pillai * (n - q - 1) / (q * (1 - pillai))
    return Manova(pillai, f, fdtrc(q, n - q - 1, f))


def hotelling(
    responses: np.ndarray, group: np.ndarray, n: int | None = None, inflation: float = 1.0
) -> Hotelling:
    """Whether the rows' means differ between the samples in `group` and the rest."""
    n = n or len(group)
    pillai, f, p = (
        values[0] for values in manova(responses, group[None].astype(float), n, inflation)
    )
    with np.errstate(divide="ignore"):
        return Hotelling((n - 2) * pillai / (1 - pillai), f, p)


def critical_pillai(alpha: float, q: np.ndarray, n: int) -> np.ndarray:
    """The trace that q responses must exceed for p < alpha; NaN if the samples are too few."""
    ratio = fdtri(n - q - 1, q, alpha) * (n - q - 1) / q  # residual over explained
    return 1 / (1 + ratio)
