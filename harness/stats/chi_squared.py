"""The χ² distribution's upper tail, in logarithms."""

import math

from harness.stats.jit import kernel


@kernel
def log_chi2_tail(statistic: float, df: int) -> float:
    """ln p, from the finite series that a whole number of degrees of freedom allows."""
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
