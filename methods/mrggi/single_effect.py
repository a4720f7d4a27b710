"""Bayesian regression on exactly one of many variants: the step that SuSiE repeats."""

import math
from typing import NamedTuple

import numpy as np

from harness.stats.jit import inline_kernel, inner_kernel, kernel, vector_kernel

LOG_PRIORS = (-30.0, 15.0)  # where the prior variance is sought
PRECISION = 1.5e-8
GOLDEN = (3 - math.sqrt(5)) / 2


class Fit(NamedTuple):
    """A row for each trait. A product is with each variant, at length 1."""

    n: int
    allowed: np.ndarray
    varying: np.ndarray  # per variant
    noise: np.ndarray
    unexplained: np.ndarray  # the residual's products
    divergence: np.ndarray  # this sweep's Kullback-Leibler terms
    moments: np.ndarray  # this sweep's posterior second moments
    idle: np.ndarray  # the last effect stayed absent, so the next would see the same residual
    # The rest have a layer for each effect.
    explained: np.ndarray  # the products of its fitted values
    priors: np.ndarray
    alphas: np.ndarray
    means: np.ndarray


@kernel
def update_effect(traits: np.ndarray, fit: Fit, effect: int) -> np.ndarray:
    """Return one effect to each trait's residual and refit it. Returns the traits that keep it."""
    n, allowed, varying, noise, unexplained, divergence, moments, idle = fit[:8]
    explained, priors = fit.explained[effect], fit.priors[effect]
    alphas, means = fit.alphas[effect], fit.means[effect]
    count = len(varying)
    gaps, live = np.empty(count), np.zeros(len(traits), np.bool_)
    for slot, trait in enumerate(traits):
        absent, size, flat, top = True, 0, 0, 0.0
        for j in range(count):
            absent &= explained[trait, j] == 0
        if absent and idle[trait]:
            priors[trait] = 0
            continue
        for j in range(count):
            unexplained[trait, j] += explained[trait, j]
            explained[trait, j] = alphas[trait, j] = means[trait, j] = 0
            flat += allowed[trait, j] and not varying[j]
            if allowed[trait, j] and varying[j]:
                gaps[size] = unexplained[trait, j] ** 2 / (2 * noise[trait])
                top = max(top, gaps[size])
                size += 1
        for j in range(size):
            gaps[j] -= top

        scale = (n - 1) / noise[trait]
        evidence = (gaps[:size], top, flat, scale)
        prior, best = _best_prior(evidence)
        old = _log_factor(priors[trait], *evidence)
        if old > best:
            prior, best = priors[trait], old
        live[slot] = best > 0 and size > 0
        priors[trait], idle[trait] = prior * live[slot], absent and not live[slot]
        if not live[slot]:
            continue

        shrinkage = prior * scale / (1 + prior * scale)
        offset = best + math.log(size + flat)
        cross = moment = 0.0
        for j in range(count):
            if allowed[trait, j] and varying[j]:
                product = unexplained[trait, j]
                mean = shrinkage * product
                factor = mean * product / (2 * noise[trait]) - math.log1p(prior * scale) / 2
                alpha = math.exp(factor - offset) if factor - offset > -200 else 0.0
                alphas[trait, j], means[trait, j] = alpha, alpha * mean
                cross += alpha * mean * product
                moment += alpha * (shrinkage * noise[trait] + mean * mean)
            elif allowed[trait, j]:
                alphas[trait, j] = math.exp(-offset)
        divergence[trait] += (2 * cross - moment) / (2 * noise[trait]) - best
        moments[trait] += moment
    return traits[live]


@vector_kernel
def _log_factor(prior: float, gaps: np.ndarray, top: float, flat: int, scale: float) -> float:
    """The log of the mean Bayes factor. Each variant's z²/2 is `top` plus its gap."""
    shrinkage = prior * scale / (1 + prior * scale)
    total = 0.0
    for j in range(len(gaps)):
        total += _exp(shrinkage * gaps[j])
    largest = shrinkage * top - math.log1p(prior * scale) / 2
    return largest + math.log((total + flat * math.exp(-largest)) / (len(gaps) + flat))


@inline_kernel
def _exp(x: float) -> float:
    """exp(x) for x ≤ 0 to within 1e-14, as a polynomial so that its loop vectorises.

    `math.exp` makes the search three times slower. mrorder's `exp` is 2.5 times quicker than this,
    but its six digits are too few for PRECISION.
    """
    x = max(x, -40.0) / 64
    value = 1 / 720 + x * (1 / 5040 + x * (1 / 40320 + x * (1 / 362880)))
    value = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * value)))))
    for _ in range(6):
        value *= value
    return value


@inner_kernel
def _best_prior(evidence: tuple[np.ndarray, float, int, float]) -> tuple[float, float]:
    """Brent's search (1973) for the prior variance with the largest Bayes factor, and its log."""
    low, high = LOG_PRIORS
    best = second = third = low + GOLDEN * (high - low)
    loss = second_loss = third_loss = -_log_factor(math.exp(best), *evidence)
    step = earlier = 0.0
    while True:
        middle, least = (low + high) / 2, PRECISION * (abs(best) + 1 / 3)
        if abs(best - middle) <= 2 * least - (high - low) / 2:
            return math.exp(best), -loss
        near, far = (best - second) * (loss - third_loss), (best - third) * (loss - second_loss)
        vertex = ((best - third) * far - (best - second) * near) / (2 * (near - far))
        if abs(earlier) > least and abs(vertex) < abs(earlier) / 2 and low < best + vertex < high:
            earlier, step = step, vertex
            if min(best + step - low, high - best - step) < 2 * least:
                step = least if best < middle else -least
        else:
            earlier = (high if best < middle else low) - best
            step = GOLDEN * earlier
        trial = best + (step if abs(step) >= least else least if step > 0 else -least)
        trial_loss = -_log_factor(math.exp(trial), *evidence)
        if trial_loss <= loss:
            low, high = (low, best) if trial < best else (best, high)
            third, second, best = second, best, trial
            third_loss, second_loss, loss = second_loss, loss, trial_loss
        else:
            low, high = (trial, high) if trial < best else (low, trial)
            if trial_loss <= second_loss or second == best:
                third, second, third_loss, second_loss = second, trial, second_loss, trial_loss
            elif trial_loss <= third_loss or third in (best, second):
                third, third_loss = trial, trial_loss
