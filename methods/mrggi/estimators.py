"""The effect of an exposure x on an outcome y, from a matrix of correlations.

Each estimator writes the effect, its standard error, log p and the instruments' F to `out`, and
returns whether it could. `nodes` and `work` are as in harness.stats.least_squares.
"""

import math

import numpy as np

from harness.stats.jit import inline_kernel, lean_kernel
from harness.stats.least_squares import coefficients, extend, factorise, residual
from harness.stats.tails import log_normal_tail

from .conditional import log_conditional_p

EFFECT, ERROR, LOG_P, STRENGTH = range(4)
EXHAUSTED = 1e-10  # a gene with less of its variance left is a function of the regressors
ENTRY = 2.0  # the z² at which a linked variant joins the outcome's own
STEIGER = 1.645


@lean_kernel
def joint(
    matrix: np.ndarray,
    x: int,
    y: int,
    nodes: np.ndarray,
    given: int,
    size: int,
    n: int,
    conditional: bool,
    limits: np.ndarray,
    work: np.ndarray,
    out: np.ndarray,
) -> bool:
    """Regress both genes on the outcome's `given` variants and then the exposure's, up to `size`.

    With `limits`, the χ² quantiles by degrees of freedom, instruments that disagree with each
    other or act on y first are rejected: p is then 1, and there is no effect.
    """
    df = n - 1 - factorise(matrix, nodes, size, work)
    nodes[size] = x
    left_x = extend(matrix, x, nodes, size, work)
    left_both = extend(matrix, y, nodes, size + 1, work)
    k, xx, xy, yy = 0, 0.0, 0.0, 0.0  # what the instruments explain
    for i in range(given, size):
        k += work[i, i] > 0
        xx += work[size, i] ** 2
        xy += work[size, i] * work[size + 1, i]
        yy += work[size + 1, i] ** 2
    if k == 0 or df < 2 or xx == 0 or min(left_x, left_both) < EXHAUSTED:
        return False
    left_xy = work[size + 1, size] * math.sqrt(left_x)
    left_y = left_both + work[size + 1, size] ** 2
    effect = xy / xx
    # The Wald test takes the instruments' effects on x as known; two-stage least squares does not.
    noise = left_both + left_x * (effect - left_xy / left_x) ** 2 if conditional else left_y
    out[EFFECT], out[ERROR] = effect, math.sqrt(noise / df / xx)
    out[STRENGTH] = df * xx / left_x / k

    on_outcome = largest = df * yy / left_y
    smallest = 0.0
    if k > 1:
        trace = df * (yy * left_x + xx * left_y - 2 * xy * left_xy) / (left_x * left_both)
        determinant = df * df * max(xx * yy - xy * xy, 0.0) / (left_x * left_both)
        largest = (trace + math.sqrt(max(trace * trace - 4 * determinant, 0.0))) / 2
        smallest = determinant / largest
    if conditional:
        out[LOG_P] = log_conditional_p(on_outcome - smallest, largest, k, df)
    else:
        out[LOG_P] = log_normal_tail(out[EFFECT] / out[ERROR])

    if len(limits):
        sound = k * out[STRENGTH] > on_outcome
        if k > 1:
            sound &= smallest < limits[k - 1]
        else:
            all_x, all_y = xx + left_x, yy + left_y
            gap = math.atanh(math.sqrt(xx / all_x)) - math.atanh(math.sqrt(yy / all_y))
            agreement = math.copysign(1, xy) * (xy + left_xy) / math.sqrt(all_x * all_y)
            sound &= gap * math.sqrt((n - 3) / (2 * (1 - agreement))) > STEIGER
        if not sound:
            out[EFFECT], out[LOG_P] = np.nan, 0.0
    return True


@lean_kernel
def inverse_variance(
    matrix: np.ndarray,
    x: int,
    y: int,
    nodes: np.ndarray,
    size: int,
    n: int,
    work: np.ndarray,
    slopes: np.ndarray,
    out: np.ndarray,
) -> bool:
    """The paper's Wald test: each instrument's ratio weighs by its own standard error."""
    k = factorise(matrix, nodes, size, work)
    df = n - 1 - k
    left_x = extend(matrix, x, nodes, size, work)
    coefficients(work, size, slopes[0])
    left_y = extend(matrix, y, nodes, size, work)
    coefficients(work, size, slopes[1])
    weight = total = 0.0
    for j in range(size):
        if work[j, j] > 0:
            precision = df / (left_y * _inverse_diagonal(work, size, j, slopes[2]))
            weight += precision * slopes[0, j] ** 2
            total += precision * slopes[0, j] * slopes[1, j]
    if df < 1 or weight == 0 or left_y < EXHAUSTED:
        return False
    out[EFFECT], out[ERROR] = total / weight, 1 / math.sqrt(weight)
    out[LOG_P] = log_normal_tail(out[EFFECT] / out[ERROR])
    out[STRENGTH] = df * (matrix[x, x] - left_x) / left_x / k
    return True


@lean_kernel
def residualise(
    matrix: np.ndarray,
    y: int,
    nodes: np.ndarray,
    given: int,
    size: int,
    work: np.ndarray,
    slopes: np.ndarray,
) -> int:
    """Make the matrix's spare last column y's residual on its `given` variants, and return it."""
    spare = len(matrix) - 1
    matrix[spare, spare] = residual(matrix, y, nodes, given, work)
    coefficients(work, given, slopes)
    for i in range(given, size):
        matrix[nodes[i], spare] = matrix[nodes[i], y]
        for j in range(given):
            matrix[nodes[i], spare] -= slopes[j] * matrix[nodes[i], nodes[j]]
    return spare


@lean_kernel
def absorb_linked(
    matrix: np.ndarray,
    y: int,
    nodes: np.ndarray,
    size: int,
    linked: np.ndarray,
    n: int,
    work: np.ndarray,
) -> int:
    """Put first among `nodes`, by forward selection, the linked variants that explain more of y.

    Returns how many were added.
    """
    factorise(matrix, nodes, size, work)
    last, outcome = size, work[-1]
    while last < min(len(nodes) - 3, n // 2):
        left = extend(matrix, y, nodes, last, work)
        for i in range(last):
            outcome[i] = work[last, i]
        best, most = -1, left * ENTRY / (n - last - 2 + ENTRY)
        for variant in linked:
            extend(matrix, variant, nodes, last, work)
            product = matrix[y, variant]
            for i in range(last):
                product -= work[last, i] * outcome[i]
            gain = (product * work[last, last]) ** 2
            if gain > most:
                best, most = variant, gain
        if best < 0:
            break
        extend(matrix, best, nodes, last, work)
        nodes[last] = best
        last += 1
    for _ in range(size, last):
        for i in range(last - 1, 0, -1):
            nodes[i], nodes[i - 1] = nodes[i - 1], nodes[i]
    return last - size


@inline_kernel
def _inverse_diagonal(work: np.ndarray, size: int, j: int, column: np.ndarray) -> float:
    """Entry (j, j) of the inverse of the factored predictors' products."""
    total = 0.0
    for i in range(j, size):
        value = 1.0 if i == j else 0.0
        for m in range(j, i):
            value -= work[i, m] * column[m]
        column[i] = value * work[i, i]
        total += column[i] ** 2
    return total
