"""Fine-mapping by the sum of single effects (Wang et al. 2020), with susieR's defaults.

Traits that share variants are fitted in step, so that the work is in matrix products.
"""

from typing import NamedTuple

import numpy as np

from harness.stats.correlation import standardised

from .single_effect import Fit, update_effect

MOST_EFFECTS = 10
MOST_SWEEPS = 100
TOLERANCE = 1e-3  # on the rise of the evidence lower bound
ACTIVE = 1e-9  # an effect with a smaller prior variance is absent
COVERAGE = 0.95
PURITY = 0.5


class FineMap(NamedTuple):
    pip: np.ndarray  # each variant's posterior inclusion probability
    sets: list[np.ndarray]  # the credible sets
    correlations: np.ndarray  # of the trait with each variant
    residual_variance: float
    elbo: float
    sweeps: int


def susie(
    variants: np.ndarray, traits: np.ndarray, allowed: np.ndarray | None = None
) -> list[FineMap]:
    """A fit for each row of `traits`, on the rows of `variants` that its row of `allowed` marks."""
    units, n = standardised(variants), variants.shape[1]
    if allowed is None:
        allowed = np.ones((len(traits), len(units)), bool)
    centred = traits - traits.mean(axis=1, keepdims=True)
    squares = np.einsum("ij,ij->i", centred, centred)
    marginal = centred @ units.T
    varying = (units[:, 0] != 0) | units.any(axis=1)
    effects = np.minimum(allowed.sum(axis=1), MOST_EFFECTS)

    shape = (MOST_EFFECTS, *marginal.shape)
    alphas, means = np.zeros(shape), np.zeros(shape)
    explained = np.zeros(shape)
    unexplained = marginal.copy()
    noise = squares / (n - 1)
    priors = 0.2 * noise * (np.arange(MOST_EFFECTS)[:, None] < effects)
    elbo, sweeps = np.full(len(traits), -np.inf), np.zeros(len(traits), np.int64)
    running = np.flatnonzero(squares > 0)

    divergence, moments = np.zeros((2, len(traits)))
    idle, layers = np.zeros(len(traits), bool), (explained, priors, alphas, means)
    fit = Fit(n, allowed, varying, noise, unexplained, divergence, moments, idle, *layers)
    for sweep in range(1, MOST_SWEEPS + 1):
        divergence[:] = moments[:] = idle[:] = 0
        for effect in range(effects.max()):
            live = update_effect(running[effects[running] > effect], fit, effect)
            if len(live):
                fitted = means[effect, live] @ units
                explained[effect, live] = products = fitted @ units.T
                unexplained[live] -= products
                moments[live] -= np.einsum("ij,ij->i", fitted, fitted)
        errors = (
            squares + moments - np.einsum("ij,ij->i", means.sum(axis=0), marginal + unexplained)
        )
        errors, variance = errors[running], noise[running]
        bound = -n / 2 * np.log(2 * np.pi * variance) - errors / (2 * variance)
        bound -= divergence[running]
        rising = bound - elbo[running] >= TOLERANCE
        elbo[running], sweeps[running] = bound, sweep
        running = running[rising]
        noise[running] = np.maximum(errors[rising] / n, squares[running] / (n - 1) / 1e4)
        if not len(running):
            break

    fits = []
    for trait, size in enumerate(np.sqrt(squares)):
        active = alphas[priors[:, trait] > ACTIVE, trait]
        pip, sets = 1 - np.prod(1 - active, axis=0), _credible_sets(active, units)
        correlations = marginal[trait] / (size or 1)
        fits.append(FineMap(pip, sets, correlations, noise[trait], elbo[trait], sweeps[trait]))
    return fits


def _credible_sets(alphas: np.ndarray, units: np.ndarray) -> list[np.ndarray]:
    sets: dict[bytes, np.ndarray] = {}
    for alpha in alphas:
        # In single precision, so that identical variants tie whatever the products' rounding.
        ranked = np.argsort(-alpha.astype(np.float32), kind="stable")
        members = ranked[: alpha[ranked].cumsum().searchsorted(COVERAGE) + 1]
        # A few members are enough to expose most impure sets, which are also the large ones.
        samples = members[:: len(members) // 16 + 1], members
        if all(abs(units[rows] @ units[rows].T).min() >= PURITY for rows in samples):
            sets.setdefault(np.sort(members).tobytes(), np.sort(members))
    return list(sets.values())
