import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.stats.jit import kernel
from harness.stats.least_squares import (
    coefficients,
    cross_products,
    factorise,
    forward_select,
    log_determinant,
    residual,
)


@kernel
def fit(products, y, nodes):
    size = len(nodes)
    work, slopes = np.empty((size + 1, size + 1)), np.empty(size)
    rank = factorise(products, nodes, size, work)
    rss = residual(products, y, nodes, size, work)
    coefficients(work, size, slopes)
    return rss, slopes, rank, log_determinant(work, size)


@given(st.integers(0, 1000), st.integers(0, 6))
def test_a_regression_matches_numpy_at_any_scale(seed, size):
    rng = np.random.default_rng(seed)
    scales = 10.0 ** rng.integers(-8, 9, size + 1)
    plain = rng.normal(size=(size + 1, 20))
    centred = plain - plain.mean(axis=1, keepdims=True)
    expected = np.linalg.lstsq(centred[1:].T, centred[0])[0]
    products = cross_products((plain + 100) * scales[:, None])
    rss, slopes, rank, volume = fit(products, 0, np.arange(1, size + 1))
    assert rss / scales[0] ** 2 == pytest.approx(np.sum((centred[0] - expected @ centred[1:]) ** 2))
    assert slopes * scales[1:] / scales[0] == pytest.approx(expected)
    assert rank == size
    assert volume == pytest.approx(np.linalg.slogdet(products[1:, 1:])[1])


def test_constant_and_aliased_predictors_are_dropped():
    y, a, b = np.random.default_rng(0).normal(size=(3, 30))
    products = cross_products(np.array([y, a, np.full(30, 0.1), b, a - 2 * b]))
    rss, slopes, rank, volume = fit(products, 0, np.array([1, 2, 3, 4]))
    sound = fit(products, 0, np.array([1, 3]))
    assert (rss, rank, volume) == pytest.approx((sound[0], 2, sound[3]))
    assert slopes == pytest.approx([sound[1][0], 0, sound[1][1], 0])
    assert 0 < fit(products, 4, np.array([1, 3]))[0] < 1e-9


@given(st.integers(0, 1000), st.integers(0, 3), st.floats(1.001, 1.3))
def test_forward_selection_matches_refitting_with_numpy(seed, forced, ratio):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(8, 8)) @ rng.normal(size=(8, 30))
    rows[2], rows[7] = 2 * rows[1], 0  # a copy and a constant explain nothing
    rows -= rows.mean(axis=1, keepdims=True)

    def rss(nodes):
        return np.sum((rows[0] - np.linalg.lstsq(rows[nodes].T, rows[0])[0] @ rows[nodes]) ** 2)

    pool = np.arange(1, 8)
    added, shares = forward_select(rows @ rows.T, 0, pool, forced, np.full(3, ratio))
    model = list(pool[:forced])
    for node in added:
        assert rss([*model, node]) == pytest.approx(min(rss([*model, x]) for x in pool))
        assert rss(model) > ratio * rss([*model, node])
        model.append(node)
    ratios = np.array([rss(model) / rss([*model, x]) for x in pool])
    assert len(added) == 3 or ratios.max() <= ratio
    assert shares == pytest.approx(1 - 1 / ratios, abs=1e-9)
