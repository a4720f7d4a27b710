import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.association.spls import _median_is_below, prediction_errors, select, sparse_pls


@pytest.fixture(scope="module")
def tables(reference):
    return {file.stem: pd.read_csv(file) for file in (reference / "spls").glob("*.csv")}


@pytest.mark.parametrize("number", range(1, 10))
def test_selections_and_coefficients_match_r(tables, number):
    case = tables["cases"].set_index("case").loc[number]
    x, y = tables["x"], tables["y"] if case.responses == "all" else tables["y"][["g1"]]
    found = sparse_pls(x.to_numpy().T, y.to_numpy().T, case.eta, int(case.K))
    selected = found.any(axis=1)
    assert list(x.columns[selected]) == case.selected.split()
    expected = tables["coefficients"].query("case == @number")[y.columns]
    np.testing.assert_allclose(found[selected], expected, rtol=0, atol=1e-8)


def test_cross_validation_matches_r(tables):
    expected = tables["cv"].pivot(index="eta", columns="K", values="mspe")
    x, y = (tables[name].to_numpy().T for name in "xy")
    folds = tables["folds"]["fold"].to_numpy() - 1
    found = prediction_errors(x, y, folds, expected.index, len(expected.columns))
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-8)


@given(st.lists(st.integers(-5, 5), min_size=1, max_size=60))
def test_the_median_is_numpys(values):
    sizes = [abs(value) for value in values if value]
    median = np.median(sizes) if sizes else np.inf
    for bound in np.arange(0, 6, 0.25):
        assert _median_is_below(np.array(values, float), bound) == (median < bound)


@given(st.integers(0, 1000))
def test_constant_repeated_and_opposite_predictors_are_harmless(seed):
    rng = np.random.default_rng(seed)
    cause = rng.integers(0, 3, 40).astype(float)
    y = cause + 0.1 * rng.standard_normal((3, 40))
    assert list(select(np.array([np.ones(40), cause, 2 - cause]), y)) == [1, 2]
    assert list(select(np.array([cause, cause]), y)) == [0, 1]
    assert not len(select(np.ones((2, 40)), y))
