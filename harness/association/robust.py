"""Correlations that outlying samples cannot move (Badsha et al. 2013)."""

import numpy as np

TOLERANCE = 0.005  # of a step's change, per variable and in the data's units, as in MRPC
MOST_STEPS = 1000
SINGULAR = 1.5e-8  # a direction with a smaller share of the largest variance is ignored


def robust_correlation(variables: np.ndarray, beta: float) -> np.ndarray:
    """Between rows. A sample at squared Mahalanobis distance d has the weight exp(-beta·d/2)."""
    centred = variables - np.median(variables, axis=1, keepdims=True)
    distances = np.einsum("ij,ij->j", centred, centred)
    inner = centred[:, distances <= np.median(distances)]
    centred -= inner.mean(axis=1, keepdims=True)
    covariance = np.atleast_2d(np.cov(inner))
    for _ in range(MOST_STEPS):
        whitened = _whitener(covariance) @ centred
        distances = np.einsum("ij,ij->j", whitened, whitened)
        weights = np.exp(-beta / 2 * (distances - distances.min()))
        weights /= weights.sum()
        shift, rooted = centred @ weights, centred * np.sqrt((1 + beta) * weights)
        previous, covariance = covariance, rooted @ rooted.T
        centred -= shift[:, None]
        change = np.linalg.norm(shift) + np.linalg.norm(covariance - previous)
        # In large units rounding alone exceeds the tolerance.
        if change <= max(TOLERANCE * len(variables), 1e-10 * covariance.trace()):
            break
    scales = _inverse_deviations(covariance)
    return covariance * np.outer(scales, scales)


def _whitener(covariance: np.ndarray) -> np.ndarray:
    """A square root of the pseudo-inverse, taken so that a variable in small units still counts."""
    scales = _inverse_deviations(covariance)
    values, vectors = np.linalg.eigh(covariance * np.outer(scales, scales))
    kept = values > SINGULAR * values[-1]
    return (vectors[:, kept] / np.sqrt(values[kept])).T * scales


def _inverse_deviations(covariance: np.ndarray) -> np.ndarray:
    variances = covariance.diagonal()
    return 1 / np.sqrt(np.where(variances > 0, variances, np.inf))
