import numpy as np
import pytest

import harness
from harness.generators.cohort import CAUSES, LOG_ODDS
from harness.model.alleles import matched
from harness.stats.delong import Area


@pytest.fixture(scope="module")
def simulated():
    return harness.simulate("data=cohort", "data.snps=3000")


def test_sizes_causes_and_the_proxy(simulated):
    data, truth = simulated
    assert (data.n, data.group.sum(), truth.held_out.n) == (2044, 863, 678)
    assert truth.groups == [("snp6",), ("snp16", "snp41"), ("snp26",), ("snp36",)]
    np.testing.assert_array_equal(data.genotypes[:, 15], data.genotypes[:, 40])
    risk = data.genotypes[:, CAUSES] @ LOG_ODDS
    assert Area.of(risk, data.group).auc == pytest.approx(0.82, abs=0.025)


def test_second_cohort_is_weaker_and_coded_differently(simulated):
    data, truth = simulated
    second = truth.second_cohort
    assert (second.n, second.group.sum()) == (2224, 1146)
    values, problems = matched(data, np.array([*CAUSES, 40]), second)
    assert problems == {"snp41": "absent"}
    assert Area.of(LOG_ODDS @ values[:4], second.group).auc == pytest.approx(0.71, abs=0.025)
    np.testing.assert_array_equal(second.genotypes[:, 5], 2 - values[0])


def test_missing_calls_gather_in_cases(simulated):
    data, _ = simulated
    missing = np.isnan(data.genotypes)
    assert not missing[:, :41].any()
    assert missing.any(axis=0).mean() == pytest.approx(0.67, abs=0.03)
    expected = 0.69 * 0.002 + 0.035 * 0.028 * np.array([0.03, 0.95])
    found = [missing[kind].mean() for kind in (~data.group, data.group)]
    np.testing.assert_allclose(found, expected, rtol=0.12)


def test_each_step_of_qc_removes_its_decoys():
    data, _ = harness.simulate("data=cohort", "data.snps=1500", "data.decoys=0.3")
    removed = harness.infer("univariate", data).tables["qc"]["removed"]
    np.testing.assert_allclose(removed[1:4], 146, atol=35)


def test_equivalent_has_72_boundaries_that_tie_finds():
    data, truth = harness.simulate("data=equivalent")
    assert (data.n, len(data.names), len(truth.sets)) == (750, 29, 72)
    metrics = harness.score(harness.infer("tie", data), truth)
    assert (metrics["boundary_recall"], metrics["boundary_precision"]) == (1, 1)
    assert metrics["test_auc"] > 0.96
