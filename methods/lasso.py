"""The lasso by coordinate descent on cross-products, with its penalty chosen along a path."""

import math

import numpy as np

from harness.stats.jit import kernel, lean_kernel
from harness.stats.vectors import dot

STEP = 1e-4 ** (1 / 99)  # from one penalty to the next, as on glmnet's path of 100
PATIENCE = 12  # the path ends this many penalties after the best so far
SETTLED = 1e-7  # of the response's sum of squares, for one coefficient's last change
MOST_PASSES = 1000


@kernel
def tuned_lasso(products: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The slopes of the last variable on the others.

    `products[0]` is from all `sizes[0]` samples. Any further matrices each leave out one fold,
    and choose the penalty by cross-validation. Without them, BIC chooses it.
    """
    fits, count, n = len(products), products.shape[1] - 1, sizes[0]
    slopes, gradients, best = np.zeros((fits, count)), np.empty((fits, count)), np.zeros(count)
    penalty, least, since = 0.0, np.inf, 0
    for x in range(count):
        penalty = max(penalty, abs(products[0, count, x]) / n)
        for fit in range(fits):
            gradients[fit, x] = products[fit, count, x]
    for _ in range(100):
        error = 0.0
        for fit in range(fits):
            _descend(products[fit], penalty * sizes[fit], slopes[fit], gradients[fit])
            if fit:
                error += _rss(products[0], slopes[fit]) - _rss(products[fit], slopes[fit])
        kept = np.count_nonzero(slopes[0])
        if fits == 1:
            error = n * math.log(_rss(products[0], slopes[0])) + kept * math.log(n)
        since += 1
        if error < least:
            least, since, best = error, 0, slopes[0].copy()
        if since == PATIENCE or kept > n / 2:
            break
        penalty *= STEP
    return best


@lean_kernel
def _descend(
    products: np.ndarray, penalty: float, slopes: np.ndarray, gradient: np.ndarray
) -> None:
    """`gradient` holds each predictor's product with the residual, and is kept up to date."""
    count = len(slopes)
    for _ in range(MOST_PASSES):
        largest = 0.0
        for x in range(count):
            if slopes[x] == 0 and abs(gradient[x]) <= penalty:
                continue
            row = products[x]
            pull = gradient[x] + row[x] * slopes[x]
            slope = (pull - math.copysign(penalty, pull)) / row[x] if abs(pull) > penalty else 0.0
            change, slopes[x] = slope - slopes[x], slope
            for other in range(count):
                gradient[other] -= change * row[other]
            largest = max(largest, change * change * row[x])
        if largest <= SETTLED * products[count, count]:
            return


@lean_kernel
def _rss(products: np.ndarray, slopes: np.ndarray) -> float:
    count = len(slopes)
    rss = products[count, count]
    for x in range(count):
        if slopes[x]:
            rss += slopes[x] * (dot(slopes, products[x]) - 2 * products[x, count])
    return rss
