"""Sparse partial least squares (Chun & Keleş 2010), with the answers of R's spls at κ = 0.5.

Predictors and responses are rows. Predictors are standardised, and responses only centred.
"""

import math
from collections.abc import Sequence

import numpy as np

from harness.stats.jit import boolean, kernel, vector_kernel
from harness.stats.vectors import dot

ETAS, MOST_COMPONENTS, FOLDS = (0.7, 0.8, 0.9), 5, 5
SETTLED, MOST_ROUNDS = 1e-4, 100  # when the search for a direction stops
VANISHED = 1e-20  # of the first sum of squares
MOST_SQUARINGS = 60
TIED = 1e-12


def sparse_pls(x: np.ndarray, y: np.ndarray, eta: float, components: int) -> np.ndarray:
    """A row of coefficients per standardised predictor: zeros unless it is selected."""
    nothing = np.zeros(x.shape[1], bool)
    x, y = _split(_plain(x), nothing, True)[0], _split(_plain(y), nothing, False)[0]
    return _path(x, y, _products(y, x), eta, components)[-1]


def prediction_errors(
    x: np.ndarray, y: np.ndarray, folds: np.ndarray, etas: Sequence[float], components: int
) -> np.ndarray:
    """Mean squared errors by eta and number of components. `folds` numbers samples from 0."""
    return _cross_validate(_plain(x), _plain(y), folds, np.array(etas), components)


def select(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The predictors that the best cross-validated fit uses. Ties go to the sparser settings.

    Samples are dealt to the folds in turn, so the answer depends on no seed.
    """
    n = x.shape[1]
    errors = prediction_errors(x, y, np.arange(n) % min(FOLDS, n), ETAS[::-1], MOST_COMPONENTS)
    eta, steps = np.argwhere(errors <= errors.min() * (1 + TIED))[0].tolist()
    return np.flatnonzero(sparse_pls(x, y, ETAS[::-1][eta], steps + 1).any(axis=1))


def _plain(values: np.ndarray) -> np.ndarray:
    """The one array type that the kernels are compiled for."""
    return np.require(values, float, ["C", "W"])


@kernel
def _cross_validate(
    x: np.ndarray, y: np.ndarray, folds: np.ndarray, etas: np.ndarray, components: int
) -> np.ndarray:
    count = folds.max() + 1
    errors = np.zeros((len(etas), components))
    held = np.empty(len(folds), np.bool_)
    for fold in range(count):
        for i in range(len(folds)):
            held[i] = folds[i] == fold
        x_train, x_test = _split(x, held, boolean(True))
        y_train, y_test = _split(y, held, boolean(False))
        products = _products(y_train, x_train)
        for e in range(len(etas)):
            path = _path(x_train, y_train, products, etas[e], components)
            for k in range(components):
                errors[e, k] += _mean_squared_error(x_test, y_test, path[k]) / count
    return errors


@vector_kernel
def _split(values: np.ndarray, held: np.ndarray, scaled: bool) -> tuple[np.ndarray, np.ndarray]:
    """The training and the held samples, by the former's mean and SD. A constant becomes 0."""
    rest, out = np.flatnonzero(~held), np.flatnonzero(held)
    train, test = np.empty((len(values), len(rest))), np.empty((len(values), len(out)))
    for row in range(len(values)):
        first, total, squares = values[row, rest[0]], 0.0, 0.0
        for i in range(len(rest)):
            train[row, i] = values[row, rest[i]] - first
            total += train[row, i]
        mean = total / len(rest)
        for i in range(len(rest)):
            squares += (train[row, i] - mean) ** 2
        scale = 0.0 if squares == 0 else math.sqrt((len(rest) - 1) / squares) if scaled else 1.0
        for i in range(len(rest)):
            train[row, i] = (train[row, i] - mean) * scale
        for i in range(len(out)):
            test[row, i] = (values[row, out[i]] - first - mean) * scale
    return train, test


@vector_kernel
def _products(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """a @ b.T, for matrices so small that a call to BLAS costs more."""
    products = np.empty((len(a), len(b)))
    for i in range(len(a)):
        for j in range(len(b)):
            total = 0.0
            for k in range(a.shape[1]):
                total += a[i, k] * b[j, k]
            products[i, j] = total
    return products


@vector_kernel
def _mean_squared_error(x: np.ndarray, y: np.ndarray, coefficients: np.ndarray) -> float:
    errors = y.copy()
    for j in range(len(x)):
        for g in range(len(y)):
            slope = coefficients[j, g]
            if slope != 0:
                for i in range(y.shape[1]):
                    errors[g, i] -= slope * x[j, i]
    return dot(errors.ravel(), errors.ravel()) / errors.size


@vector_kernel
def _path(
    x: np.ndarray, y: np.ndarray, products: np.ndarray, eta: float, components: int
) -> np.ndarray:
    """The coefficients after each of the steps. `products` is y @ x.T."""
    q, p = products.shape
    path = np.zeros((components, p, q))
    active, chosen, size = np.empty(p, np.int64), np.zeros(p, np.bool_), 0
    residual_products = products.copy()  # with x
    for step in range(components):
        direction = _direction(residual_products, eta)
        for j in range(p):
            if direction[j] != 0 and not chosen[j]:
                chosen[j], active[size] = True, j
                size += 1
        scores, loadings = _simpls(x, products, active[:size], min(step + 1, size), path[step])
        if step + 1 < components:
            along, residual_products = _products(scores, x), products.copy()
            for k in range(len(scores)):
                for g in range(q):
                    loading = loadings[k, g]
                    for j in range(p):
                        residual_products[g, j] -= loading * along[k, j]
    return path


@vector_kernel
def _direction(z: np.ndarray, eta: float) -> np.ndarray:
    """A sparse leading eigenvector of M = z.T @ z, by thresholded power iteration."""
    q, p = z.shape
    unit = _median_size(z.ravel()) ** 2  # M in this unit is what SETTLED refers to
    if unit == 0:
        return np.zeros(p)
    inner = _products(z, z)
    c, pushed = np.full(p, 10.0), np.empty(p)
    u, v = np.empty(q), np.empty(q)
    for _ in range(MOST_ROUNDS if q > 1 else 1):
        for g in range(q):
            total = 0.0
            for j in range(p):
                total += z[g, j] * c[j]
            u[g] = total
        squares = 0.0
        for g in range(q):
            total = 0.0
            for h in range(q):
                total += inner[g, h] * u[h]
            v[g] = total
            squares += total * u[g]
        for j in range(p):
            pushed[j] = 0.0
        for g in range(q):  # opposite predictors can cancel the start exactly
            weight = v[g] / (math.sqrt(squares) * unit) if squares > 0 else 1.0
            for j in range(p):
                pushed[j] += weight * z[g, j]
        cut, moved = 0.0, 0
        for j in range(p):
            cut = max(cut, eta * abs(pushed[j]))
        for j in range(p):
            value = math.copysign(max(abs(pushed[j]) - cut, 0.0), pushed[j])
            moved += abs(value - c[j]) > SETTLED
            c[j] = value
        if not moved:
            break
    return c


@kernel
def _median_size(values: np.ndarray) -> float:
    """Of the absolute values, without the zeros that constant predictors give."""
    sizes, count = np.empty(len(values) + 1), 0
    for value in values:
        sizes[count] = abs(value)
        count += value != 0
    if count == 0:
        return 0.0
    # Quickselect without branches, which random data would mispredict half of the time.
    low, high, middle = 0, count, count // 2
    while high - low > 1:
        pivot, split = sizes[middle], low
        sizes[middle], sizes[high - 1] = sizes[high - 1], pivot
        for i in range(low, high - 1):
            value = sizes[i]
            sizes[i], sizes[split] = sizes[split], value
            split += (value < pivot) | ((value == pivot) & (i & 1))
        sizes[split], sizes[high - 1] = pivot, sizes[split]
        if split == middle:
            break
        low, high = (split + 1, high) if split < middle else (low, split)
    return sizes[middle] if count % 2 else (sizes[middle] + sizes[:middle].max()) / 2


@vector_kernel
def _simpls(
    x: np.ndarray, products: np.ndarray, active: np.ndarray, components: int, out: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fit on the active predictors into `out`. The fitted values are loadings.T @ scores."""
    q, size, n = len(products), len(active), x.shape[1]
    s, r = np.empty((q, size)), np.empty(size)
    for g in range(q):
        for a in range(size):
            s[g, a] = products[g, active[a]]
    scores, loadings = np.zeros((components, n)), np.zeros((components, q))
    basis, first = np.empty((components, size)), 0.0
    for k in range(components):
        inner, trace = _products(s, s), 0.0
        for g in range(q):
            trace += inner[g, g]
        first = max(first, trace)
        if trace <= VANISHED * first:
            break
        # With a component for each predictor, any directions give the least-squares fit.
        mix = _leading_vector(inner, MOST_SQUARINGS * (components < size))
        for a in range(size):
            total = 0.0
            for g in range(q):
                total += s[g, a] * mix[g]
            r[a] = total
            for i in range(n):
                scores[k, i] += total * x[active[a], i]
        scale = _normalise(scores[k])
        for g in range(q):
            for a in range(size):
                loadings[k, g] += products[g, active[a]] * r[a] * scale
            for a in range(size):
                out[active[a], g] += r[a] * scale * loadings[k, g]
        if k + 1 < components:
            for a in range(size):
                basis[k, a] = dot(x[active[a]], scores[k])
            for earlier in range(k):
                _remove(basis[k], basis[earlier])
            _normalise(basis[k])
            for g in range(q):
                _remove(s[g], basis[k])
    return scores, loadings


@vector_kernel
def _leading_vector(matrix: np.ndarray, most_squarings: int) -> np.ndarray:
    """Of a positive semi-definite matrix, which is squared until only that vector is left."""
    for _ in range(most_squarings):
        _normalise(matrix.ravel())
        trace = 0.0
        for g in range(len(matrix)):
            trace += matrix[g, g]
        matrix = _products(matrix, matrix)
        if trace < 1 + 1e-6:  # the other eigenvalues' share, before this squaring
            break
    best = 0
    for g in range(len(matrix)):
        if matrix[g, g] > matrix[best, best]:
            best = g
    return matrix[best]


@vector_kernel
def _normalise(vector: np.ndarray) -> float:
    """Scale to length 1, and return the factor."""
    squares = dot(vector, vector)
    scale = 1 / math.sqrt(squares) if squares > 0 else 0.0
    for i in range(len(vector)):
        vector[i] *= scale
    return scale


@vector_kernel
def _remove(vector: np.ndarray, unit: np.ndarray) -> None:
    """Subtract the vector's projection on a unit vector."""
    along = dot(vector, unit)
    for i in range(len(vector)):
        vector[i] -= along * unit[i]
