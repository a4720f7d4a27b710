"""The p-value of Moreira's (2003) conditional likelihood-ratio test, with F in place of χ²."""

import math

import numpy as np

from harness.stats.jit import inline_kernel, kernel
from harness.stats.tails import log_beta, log_beta_cdf

# A short and then a long Gauss-Legendre rule on [0, 1], after u = sin²φ, which smooths both ends.
SHORT, LONG, FEW_INSTRUMENTS = 16, 48, 5
_NODES, _WEIGHTS = np.hstack([np.polynomial.legendre.leggauss(size) for size in (SHORT, LONG)])
NODES = np.sin(np.pi / 4 * (_NODES + 1)) ** 2
WEIGHTS = np.pi / 4 * _WEIGHTS * np.sin(np.pi / 2 * (_NODES + 1))


@kernel
def log_conditional_p(ratio: float, largest: float, k: int, df: int) -> float:
    """For the statistic `ratio`, the larger eigenvalue, k instruments and df residual freedoms.

    p is the mean of P(kF > largest / (1 + W sin²θ / ratio)) with weight cos^(k-2) θ, where
    W = largest - ratio. Integrated by parts, that is P(kF > largest) plus an integral of F's
    density from `ratio` upwards, which needs no tail at the nodes.
    """
    if ratio <= 0:
        return 0.0
    beyond = log_beta_cdf(df / (df + largest), largest / (df + largest), df / 2, k / 2)
    if k == 1 or largest <= ratio:
        return beyond
    # With df + t = (df + ratio)·exp(w), the density of t = kF falls as exp(-w·df/2).
    reach = min(math.log1p((largest - ratio) / (df + ratio)), (26 + 3 * k) / df)
    total = 0.0
    first, last = (0, SHORT) if k <= FEW_INSTRUMENTS else (SHORT, SHORT + LONG)
    for node in range(first, last):
        w = reach * NODES[node]
        excess = (df + ratio) * math.expm1(w)
        t = ratio + excess
        cosine = min(excess * largest / (t * (largest - ratio)), 1.0)  # squared
        density = math.exp(-w * df / 2) * math.sqrt(t / (df + t)) ** (k - 2)
        total += WEIGHTS[node] * density * _weight_beyond(cosine, k)
    within = math.log(reach * total) - df / 2 * math.log1p(ratio / df) - log_beta(df / 2, k / 2)
    return min(max(within, beyond) + math.log1p(math.exp(-abs(within - beyond))), 0.0)


@inline_kernel
def _weight_beyond(square: float, k: int) -> float:
    """The share of the weight cos^(k-2) that lies past the angle with this squared cosine."""
    cosine, sine = math.sqrt(square), math.sqrt(1 - square)
    if k % 2:
        share, term = 1.0, sine
    else:
        share, term = 2 / math.pi * math.asin(cosine), 2 / math.pi * sine * cosine
    for order in range(2 - k % 2, k, 2):
        share -= term
        term *= square * order / (order + 1)
    if share < 1e-9:  # lost to cancellation: the remaining terms add up to it
        share, order = 0.0, k
        while term > 1e-9 * share:
            share += term
            term *= square * order / (order + 1)
            order += 2
    return share
