"""Tail probabilities. The kernels give natural logarithms, which do not underflow."""

import math
from typing import Any

import numpy as np

from harness.stats.jit import inline_kernel, inner_kernel, kernel

PRECISION = 1e-13
MOST_TERMS = 100_000


def correlation_p(squares: Any, df: Any) -> Any:
    """The t-test's two-sided p-value for squared correlations; numbers or arrays."""
    from scipy.special import betainc

    return betainc(df / 2, 0.5, np.maximum(1 - squares, 0))


@inline_kernel
def log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


@kernel
def log_beta_cdf(x: float, y: float, a: float, b: float) -> float:
    """ln I_x(a, b). The caller gives y = 1 − x too, which it can compute without cancellation."""
    return _log_beta_cdf(x, y, a, b, log_beta(a, b))


@kernel
def log_t_tail(t: float, df: float) -> float:
    """ln of Student's two-sided p-value."""
    return log_beta_cdf(1 / (1 + t * t / df), 1 / (1 + df / (t * t)), df / 2, 0.5)


@inner_kernel
def log_normal_tail(z: float) -> float:
    """ln of the normal two-sided p-value; by its asymptotic series where erfc would underflow."""
    if abs(z) < 37:
        return math.log(math.erfc(abs(z) / math.sqrt(2)))
    u = 1 / (z * z)
    return math.log(math.sqrt(2 * u / math.pi) * (1 - u * (1 - 3 * u * (1 - 5 * u)))) - z * z / 2


@kernel
def log_chi2_tail(statistic: float, df: int) -> float:
    """ln of the χ² upper tail, from the finite series that a whole number of freedoms allows."""
    half = statistic / 2
    if df <= 0 or half <= 0:
        return 0.0
    if df == 2:
        return -half
    if df == 1 and half < 600:
        return math.log(math.erfc(math.sqrt(half)))
    # The tail is e^-half times a sum of powers of half, of which an odd df's first is erfc's.
    if df % 2 == 0:
        total, term, power = 0.0, 1.0, 0.0
    else:
        if half < 600:
            total = math.erfc(math.sqrt(half)) * math.exp(half)
        else:  # where erfc underflows
            total = (1 - (0.5 - (0.75 - 1.875 / half) / half) / half) / math.sqrt(math.pi * half)
        term, power = 2 * math.sqrt(half / math.pi), 0.5
    scale = -half
    for _ in range(df // 2):
        total += term
        power += 1
        term *= half / power
        if total > 1e200:
            total, term, scale = total * 1e-200, term * 1e-200, scale + 200 * math.log(10)
    return min(math.log(total) + scale, 0.0)


@kernel
def log_t_tails(t: np.ndarray, df: np.ndarray) -> np.ndarray:
    """`log_t_tail` of two vectors; quickest where neighbours share their degrees of freedom."""
    tails = np.empty(len(t))
    constant = 0.0
    for i in range(len(t)):
        if i == 0 or df[i] != df[i - 1]:
            constant = log_beta(df[i] / 2, 0.5)
        ratio = t[i] * t[i] / df[i]
        tails[i] = _log_beta_cdf(1 / (1 + ratio), 1 / (1 + 1 / ratio), df[i] / 2, 0.5, constant)
    return tails


@inner_kernel
def _log_beta_cdf(x: float, y: float, a: float, b: float, constant: float) -> float:
    """By the continued fraction of Abramowitz and Stegun 26.5.8, on the side where it is quick."""
    if not (x >= 0 and y >= 0 and a > 0 and b > 0):
        return np.nan
    mirrored = x * (a + b + 2) > a + 1
    if mirrored:
        x, y, a, b = y, x, b, a
    # The last two convergents, scaled so that the later one's denominator is 1.
    value = 1 / (1 - (a + b) * x / (a + 1))
    above = below = value
    for m in range(1, MOST_TERMS):
        middle = a + 2 * m
        shared = x / ((middle - 1) * middle * (middle + 1))
        even, odd = m * (b - m) * (middle + 1), -(a + m) * (a + b + m) * (middle - 1)
        above, below = value + even * shared * above, 1 + even * shared * below
        scale = 1 / (below + odd * shared)
        previous, value = value, (above + odd * shared * value) * scale
        above, below = above * scale, below * scale
        if abs(value - previous) <= PRECISION * value:
            break
    tail = a * math.log(x) + b * math.log(y) - constant
    if mirrored:
        return math.log1p(-math.exp(tail) * value / a)
    return tail + math.log(value / a)
