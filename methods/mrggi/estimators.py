"""The effect of an exposure x on an outcome y, from a matrix of correlations.

Each estimator writes its estimates to `out`, and returns whether it could. The regressors are
`nodes[:size]`: the outcome's `given` variants, and then the exposure's.
"""

import math
from typing import NamedTuple

import numpy as np

from harness.stats.jit import inner_kernel, lean_kernel
from harness.stats.least_squares import (
    coefficients,
    extend,
    factorise,
    forward_select,
    inverse_column,
    residual,
)
from harness.stats.tails import log_normal_tail

from .conditional import log_conditional_p

EFFECT, ERROR, LOG_P, STRENGTH = range(4)
LEAST_RSS = 1e-10  # a gene with a smaller RSS is a function of the regressors
ENTRY = 2.0  # the z² at which a linked variant joins the outcome's own
STEIGER = 1.645


class Tile(NamedTuple):
    """The correlations among some genes and their variants, with scratch space for one pair."""

    matrix: np.ndarray
    n: int
    limits: np.ndarray  # χ² quantiles by degrees of freedom, if the instruments must be checked
    least: float  # a smaller likelihood ratio is of no interest, and gets p = 1
    nodes: np.ndarray
    work: np.ndarray
    slopes: np.ndarray
    out: np.ndarray


@lean_kernel
def joint(tile: Tile, x: int, y: int, given: int, size: int, conditional: bool) -> bool:
    """Regress both genes on all the variants.

    With `limits`, instruments that disagree with each other or act on y first are rejected: p is
    then 1, and there is no effect.
    """
    matrix, n, limits, least, nodes, work, _, out = tile
    df = n - 1 - factorise(matrix, nodes, size, work)
    nodes[size] = x
    rss_x = extend(matrix, x, nodes, size, work)
    rss_both = extend(matrix, y, nodes, size + 1, work)
    k, xx, xy, yy = 0, 0.0, 0.0, 0.0  # what the instruments explain
    for i in range(given, size):
        k += work[i, i] > 0
        xx += work[size, i] ** 2
        xy += work[size, i] * work[size + 1, i]
        yy += work[size + 1, i] ** 2
    if k == 0 or df < 2 or xx == 0 or min(rss_x, rss_both) < LEAST_RSS:
        return False
    rss_xy = work[size + 1, size] * math.sqrt(rss_x)
    rss_y = rss_both + work[size + 1, size] ** 2
    effect = xy / xx
    # The Wald test takes the instruments' effects on x as known; two-stage least squares does not.
    noise = rss_both + rss_x * (effect - rss_xy / rss_x) ** 2 if conditional else rss_y
    out[EFFECT], out[ERROR] = effect, math.sqrt(noise / df / xx)
    out[STRENGTH] = df * xx / rss_x / k

    on_outcome = largest = df * yy / rss_y
    smallest = 0.0
    if k > 1:
        trace = df * (yy * rss_x + xx * rss_y - 2 * xy * rss_xy) / (rss_x * rss_both)
        determinant = df * df * max(xx * yy - xy * xy, 0.0) / (rss_x * rss_both)
        largest = (trace + math.sqrt(max(trace * trace - 4 * determinant, 0.0))) / 2
        smallest = determinant / largest
    if conditional and on_outcome - smallest < least:
        out[LOG_P] = 0.0
    elif conditional:
        out[LOG_P] = log_conditional_p(on_outcome - smallest, largest, k, df)
    else:
        out[LOG_P] = log_normal_tail(out[EFFECT] / out[ERROR])

    if len(limits):
        valid = k * out[STRENGTH] > on_outcome
        if k > 1:
            valid &= smallest < limits[k - 1]
        else:
            all_x, all_y = xx + rss_x, yy + rss_y
            gap = math.atanh(math.sqrt(xx / all_x)) - math.atanh(math.sqrt(yy / all_y))
            agreement = math.copysign(1, xy) * (xy + rss_xy) / math.sqrt(all_x * all_y)
            valid &= gap * math.sqrt((n - 3) / (2 * (1 - agreement))) > STEIGER
        if not valid:
            out[EFFECT], out[LOG_P] = np.nan, 0.0
    return True


@lean_kernel
def inverse_variance(tile: Tile, x: int, y: int, given: int, size: int) -> bool:
    """The paper's Wald test: each instrument's ratio weighs by its own standard error."""
    matrix, n, _, _, nodes, work, slopes, out = tile
    nodes, size = nodes[given:], size - given
    k = factorise(matrix, nodes, size, work)
    df = n - 1 - k
    rss_x = extend(matrix, x, nodes, size, work)
    coefficients(work, size, slopes[0])
    rss_y = extend(matrix, y, nodes, size, work)
    coefficients(work, size, slopes[1])
    weight = total = 0.0
    for j in range(size):
        if work[j, j] > 0:
            precision = df / (rss_y * inverse_column(work, size, j, slopes[2]))
            weight += precision * slopes[0, j] ** 2
            total += precision * slopes[0, j] * slopes[1, j]
    if df < 1 or weight == 0 or rss_y < LEAST_RSS:
        return False
    out[EFFECT], out[ERROR] = total / weight, 1 / math.sqrt(weight)
    out[LOG_P] = log_normal_tail(out[EFFECT] / out[ERROR])
    out[STRENGTH] = df * (matrix[x, x] - rss_x) / rss_x / k
    return True


@lean_kernel
def residualise(tile: Tile, y: int, given: int, size: int) -> int:
    """Make the matrix's spare last column y's residual on its `given` variants, and return it."""
    matrix, nodes, work, slopes = tile.matrix, tile.nodes, tile.work, tile.slopes[0]
    spare = len(matrix) - 1
    matrix[spare, spare] = residual(matrix, y, nodes, given, work)
    coefficients(work, given, slopes)
    for i in range(given, size):
        matrix[nodes[i], spare] = matrix[nodes[i], y]
        for j in range(given):
            matrix[nodes[i], spare] -= slopes[j] * matrix[nodes[i], nodes[j]]
    return spare


@inner_kernel
def absorb_linked(tile: Tile, y: int, size: int, linked: np.ndarray) -> int:
    """Put first among `nodes` the linked variants that explain more of y. Returns how many."""
    nodes, n = tile.nodes, tile.n
    pool = np.empty(size + len(linked), np.int64)
    for i in range(len(pool)):
        pool[i] = nodes[i] if i < size else linked[i - size]
    ratios = np.empty(max(min(len(nodes) - 3, n // 2) - size, 0))
    for k in range(len(ratios)):
        ratios[k] = 1 + ENTRY / (n - size - k - 2)
    added = forward_select(tile.matrix, y, pool, size, ratios)[0]
    for i in range(len(added) + size):
        nodes[i] = added[i] if i < len(added) else pool[i - len(added)]
    return len(added)
