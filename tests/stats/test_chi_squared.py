import math

import pytest
from scipy.special import chdtrc, log_ndtr

from harness.stats.chi_squared import log_chi2_tail


@pytest.mark.parametrize("df", [1, 2, 3, 8, 47])
def test_the_tail_matches_scipy(df):
    for statistic in (0.0, 1e-9, 0.3, 5.0, 60.0, 1300.0):
        expected = math.log(chdtrc(df, statistic))
        assert log_chi2_tail(statistic, df) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("statistic", [1399.0, 1401.0, 1e7])
def test_the_tail_goes_on_where_p_underflows(statistic):
    expected = math.log(2) + log_ndtr(-math.sqrt(statistic))
    assert log_chi2_tail(statistic, 1) == pytest.approx(expected, rel=1e-10)
