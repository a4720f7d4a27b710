import numpy as np
import pandas as pd
import pytest

from harness.stats.delong import Area, roc_curve


@pytest.fixture
def scores(reference):
    table = pd.read_csv(reference / "delong" / "scores.csv")
    labels = table.pop("label").to_numpy(bool)
    return {name: (column.to_numpy(float), labels) for name, column in table.items()}


def test_areas_match_proc(reference, scores):
    for name, *expected in pd.read_csv(reference / "delong" / "expected.csv").to_numpy():
        area = Area.of(*scores[name])
        assert [area.auc, area.variance, *area.interval] == pytest.approx(expected, abs=1e-10)
        assert np.trapezoid(*roc_curve(*scores[name])[::-1]) == pytest.approx(area.auc)


def test_paired_tests_match_proc(reference, scores):
    for row in pd.read_csv(reference / "delong" / "paired.csv").itertuples():
        z, p = Area.of(*scores[row.a]).compare(Area.of(*scores[row.b]))
        assert z == pytest.approx(row.z, abs=1e-10)
        assert p == pytest.approx(row.p, rel=1e-8, abs=0)
    assert Area.of(*scores["tied"]).compare(Area.of(*scores["tied"])) == (0, 1)
