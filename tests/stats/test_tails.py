import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from harness.stats.tails import correlation_p, log_beta_cdf, log_chi2_tail, log_t_tail, log_t_tails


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


@pytest.mark.parametrize("df", [1, 2, 3, 8, 47])
def test_the_chi_squared_tail_matches_scipy(df):
    for statistic in (0.0, 1e-9, 0.3, 5.0, 60.0, 1300.0):
        expected = np.log(special.chdtrc(df, statistic))
        assert log_chi2_tail(statistic, df) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("statistic", [1399.0, 1401.0, 1e7])
def test_the_chi_squared_tail_goes_on_where_p_underflows(statistic):
    expected = np.log(2) + special.log_ndtr(-np.sqrt(statistic))
    assert log_chi2_tail(statistic, 1) == pytest.approx(expected, rel=1e-10)


def test_correlation_p_values_match_scipy():
    x, y = np.random.default_rng(0).normal(size=(2, 5, 12))
    expected = stats.pearsonr(x, y, axis=1)
    np.testing.assert_allclose(correlation_p(expected.statistic**2, 10), expected.pvalue)
    assert correlation_p(1 + 1e-15, 10) == 0
