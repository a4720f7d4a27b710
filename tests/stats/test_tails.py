import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from harness.stats.tails import log_beta_cdf, log_t_tail, log_t_tails


@given(st.floats(0.001, 0.999), st.floats(0.05, 80), st.floats(0.05, 80))
def test_the_beta_distribution_matches_scipy(x, a, b):
    assert np.exp(log_beta_cdf(x, 1 - x, a, b)) == pytest.approx(special.betainc(a, b, x), 1e-9, 0)


@pytest.mark.parametrize("df", [1.0, 2.5, 8.0, 46.0, 1e3, 1e6])
def test_t_tails_match_scipy(df):
    t = np.array([0, 1e-9, -0.3, 1, 1.7, -2, 5, 30, np.inf, np.nan])
    expected = 2 * special.stdtr(df, -abs(t))
    np.testing.assert_allclose(np.exp(log_t_tails(t, np.full(len(t), df))), expected, 1e-8)
    np.testing.assert_allclose(np.exp([log_t_tail(value, df) for value in t]), expected, 1e-8)


def test_a_tail_too_small_for_a_float_keeps_its_logarithm():
    assert log_t_tail(50.0, 1e9) == pytest.approx(np.log(2) + special.log_ndtr(-50), 1e-5)
