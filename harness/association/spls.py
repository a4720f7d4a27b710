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
    return _paths(x, y, np.array([eta], float), components)[0, -1]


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
        paths = _paths(x_train, y_train, etas, components)
        for e in range(len(etas)):
            for k in range(components):
                errors[e, k] += _mean_squared_error(x_test, y_test, paths[e, k]) / count
    return errors


@vector_kernel
def _split(values: np.ndarray, held: np.ndarray, scaled: bool) -> tuple[np.ndarray, np.ndarray]:
    """The training and the held samples, by the former's mean and SD. A constant becomes 0."""
    rest, out = np.flatnonzero(~held).view(np.uint64), np.flatnonzero(held).view(np.uint64)
    train, test = np.empty((len(values), len(rest))), np.empty((len(values), len(out)))
    for row in range(len(values)):
        first, total, squares = values[row, rest[0]], 0.0, 0.0
        for i in range(len(rest)):
            train[row, i] = values[row, rest[i]] - first
        for i in range(len(rest)):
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
def _square(a: np.ndarray, scale: float, out: np.ndarray) -> float:
    """Write scale * a @ a.T, and return its trace."""
    trace = 0.0
    for i in range(len(a)):
        for j in range(i + 1):
            total = 0.0
            for k in range(a.shape[1]):
                total += a[i, k] * a[j, k]
            out[i, j] = out[j, i] = scale * total
        trace += out[i, i]
    return trace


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
def _paths(x: np.ndarray, y: np.ndarray, etas: np.ndarray, components: int) -> np.ndarray:
    """The coefficients for each eta, after each of the steps.

    The fits need only sums of products. Those of a predictor are found when it is first chosen.
    """
    p, q = len(x), len(y)
    paths = np.zeros((len(etas), components, p, q))
    products, gram, active = _products(y, x), [np.empty(0)] * p, np.empty(p, np.uint32)
    for e in range(len(etas)):
        chosen, size, unexplained = np.zeros(p, np.bool_), 0, products
        for step in range(components):
            direction = _direction(unexplained, etas[e])
            for j in range(p):
                if direction[j] != 0 and not chosen[j]:
                    chosen[j], active[size] = True, j
                    size += 1
                    if not len(gram[j]):
                        gram[j] = _products(x[j : j + 1], x)[0]
            unexplained = _simpls(gram, products, active[:size], step + 1, paths[e, step])
    return paths


@vector_kernel
def _direction(z: np.ndarray, eta: float) -> np.ndarray:
    """A sparse leading eigenvector of M = z.T @ z, by thresholded power iteration."""
    q, p = z.shape
    inner, entries = np.empty((q, q)), z.ravel()
    _square(z, 1.0, inner)
    c, pushed = np.ones(p), np.empty(p)
    u, v = np.empty(q), np.empty(q)
    for turn in range(MOST_ROUNDS if q > 1 else 1):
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
            weight = v[g] / math.sqrt(squares) if squares > 0 else 1.0
            for j in range(p):
                pushed[j] += weight * z[g, j]
        cut = moved = 0.0
        for j in range(p):
            cut = max(cut, eta * abs(pushed[j]))
        for j in range(p):
            value = math.copysign(max(abs(pushed[j]) - cut, 0.0), pushed[j])
            moved = max(moved, abs(value - c[j]))
            c[j] = value
        # SETTLED is in units of the square of z's median size.
        if turn and not _median_is_below(entries, math.sqrt(moved / SETTLED)):
            break
    return c


@kernel
def _median_is_below(values: np.ndarray, bound: float) -> bool:
    """Of the absolute values, without the zeros that constant predictors give."""
    surplus = 0
    for i in range(len(values)):
        surplus += (values[i] != 0) * (1 if abs(values[i]) < bound else -1)
    if surplus:
        return surplus > 0
    lower, upper = 0.0, np.inf  # the two in the middle
    for value in values:
        if abs(value) < bound:
            lower = max(lower, abs(value))
        else:
            upper = min(upper, abs(value))
    return lower + upper < 2 * bound


@vector_kernel
def _simpls(
    gram: list[np.ndarray], products: np.ndarray, active: np.ndarray, most: int, out: np.ndarray
) -> np.ndarray:
    """Fit on the active predictors into `out`, and return the residuals' products with x.

    `gram` holds the active rows of x @ x.T, and `products` is y @ x.T.
    """
    (q, p), size = products.shape, len(active)
    s, r, along = np.empty((q, size)), np.empty(size), np.empty(p)
    for g in range(q):
        for a in range(size):
            s[g, a] = products[g, active[a]]
    components, unexplained, first = min(most, size), products.copy(), 0.0
    basis, inner, spare = np.empty((components, size)), np.empty((q, q)), np.empty((q, q))
    for k in range(components):
        trace = _square(s, 1.0, inner)
        first = max(first, trace)
        if trace <= VANISHED * first:
            break
        # With a component for each predictor, any directions give the least-squares fit.
        mix = _leading_vector(inner, trace, spare, MOST_SQUARINGS * (components < size))
        for j in range(p):
            along[j] = 0.0  # the products of the component's scores with x
        for a in range(size):
            total, row = 0.0, gram[active[a]]
            for g in range(q):
                total += s[g, a] * mix[g]
            r[a] = total
            for j in range(p):
                along[j] += total * row[j]
        squares = 0.0
        for a in range(size):
            basis[k, a] = along[active[a]]
            squares += r[a] * basis[k, a]
        for g in range(q if squares > 0 else 0):
            slope = 0.0
            for a in range(size):
                slope += products[g, active[a]] * r[a]
            slope /= squares
            for a in range(size):
                out[active[a], g] += slope * r[a]
            for j in range(p):
                unexplained[g, j] -= slope * along[j]
        if k + 1 < components:
            for earlier in range(k):
                _remove(basis, k, basis, earlier)
            for g in range(q):
                _remove(s, g, basis, k)
    return unexplained


@vector_kernel
def _leading_vector(
    matrix: np.ndarray, trace: float, spare: np.ndarray, most_squarings: int
) -> np.ndarray:
    """Of a positive semi-definite matrix, which is squared until only that vector is left.

    Both `matrix` and `spare` are overwritten.
    """
    for _ in range(most_squarings):
        trace = _square(matrix, 1 / (trace * trace), spare)
        matrix, spare = spare, matrix
        if trace > 1 - 2e-6:  # it lacks twice the other eigenvalues' share before this squaring
            break
    best = 0
    for g in range(len(matrix)):
        if matrix[g, g] > matrix[best, best]:
            best = g
    return matrix[best]


@vector_kernel
def _remove(vectors: np.ndarray, row: int, others: np.ndarray, other: int) -> None:
    """Subtract from a row of `vectors` its projection on a row of `others`."""
    along = squares = 0.0
    for i in range(vectors.shape[1]):
        along += vectors[row, i] * others[other, i]
        squares += others[other, i] ** 2
    share = along / squares if squares > 0 else 0.0
    for i in range(vectors.shape[1]):
        vectors[row, i] -= share * others[other, i]
