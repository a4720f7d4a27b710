"""The χ² distribution's upper tail, in logarithms."""

import math

from harness.stats.jit import kernel


@kernel
def log_chi2_tail(statistic: float, df: int) -> float:
    """ln p, from the finite series that a whole number of degrees of freedom allows."""
    half = statistic / 2
    if half <= 0:
        return 0.0
    if df % 2 == 0:
        total = -half
    elif half < 700:
        total = math.log(math.erfc(math.sqrt(half)))
    else:  # where erfc underflows
        total = math.log1p((0.75 / half - 0.5) / half) - half - math.log(math.pi * half) / 2
    for twice in range(2 - df % 2, df, 2):
        term = twice / 2 * math.log(half) - half - math.lgamma(twice / 2 + 1)
        total = max(total, term) + math.log1p(math.exp(-abs(total - term)))
    return min(total, 0.0)
