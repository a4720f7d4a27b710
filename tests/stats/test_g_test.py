import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import Dataset
from harness.association.discrete import Variables, filled_calls
from harness.model import PackedGenotypes
from harness.stats.g_test import conditional_tests, marginal_tests, trend_tests


def test_matches_bnlearn(reference):
    data = Dataset(phenotypes=pd.read_csv(reference / "g2" / "data.csv"))
    variables = Variables.of(data)
    planes, find = variables.planes(slice(None)), data.names.index
    levels = planes.any(axis=2).sum(axis=1)
    for row in pd.read_csv(reference / "g2" / "expected.csv").fillna({"given": ""}).itertuples():
        target, y = planes[find(row.x)][planes[find(row.x)].any(axis=1)], find(row.y)
        subset = np.array([find(name) for name in row.given.split()], np.int64)
        found = [(conditional_tests(planes, levels, target, np.array([y]), subset), 0)]
        if not row.given:
            found.append((marginal_tests(variables.tables(target), data.n), y))
        for tests, k in found:
            assert tests.statistic[k] == pytest.approx(row.g2, abs=1e-9)
            assert (tests.df[k], tests.reliable[k]) == (row.df_adf, row.reliable)
            if row.reliable:
                assert np.exp(tests.log_p[k]) == pytest.approx(row.p_adf, rel=1e-8, abs=0)


@given(st.integers(1, 1200), st.booleans(), st.integers(0, 99))
def test_tables_count_the_chosen_samples(n, repeats, seed):
    rng = np.random.default_rng(seed)
    calls = rng.integers(0, 4, (5, n), np.uint8)
    samples = rng.choice(n, (n + 1) // 2, replace=repeats)
    packed = PackedGenotypes.from_calls(calls).take(samples, np.array([3, 0, 1]))
    cases = rng.random(len(samples)) < 0.4
    expected = [
        [[((row == level) & kind).sum() for level in range(3)] for kind in (~cases, cases)]
        for row in calls[[3, 0, 1]][:, samples]
    ]
    for genotypes in (packed, packed.unpack()):
        variables = Variables.of(Dataset(genotypes=genotypes))
        assert variables.tables(variables.classes(~cases, cases)).tolist() == expected


def test_missing_calls_are_filled_with_the_commonest():
    calls = np.array([[0, 3, 0, 1, 2], [3, 1, 1, 3, 0], [2, 2, 1, 0, 3]], np.uint8)
    packed, gaps = filled_calls(PackedGenotypes.from_calls(calls))
    assert gaps == 4
    np.testing.assert_array_equal(packed.calls(), np.where(calls == 3, [[0], [1], [2]], calls))


def test_trend_is_n_times_the_squared_correlation():
    table = np.array([[[300_000, 150_000, 20_000], [29_000, 15_500, 2_200]]], np.int32)
    outcome, count = (np.repeat(axis.ravel(), table.ravel()) for axis in np.indices((2, 3)))
    expected = table.sum() * np.corrcoef(outcome, count)[0, 1] ** 2
    assert trend_tests(table)[0][0] == pytest.approx(expected)
