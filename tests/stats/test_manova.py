import numpy as np
import pandas as pd
import pytest
from scipy.special import fdtrc

import harness
from harness.preparation.steps import regress_out
from harness.stats.manova import critical_pillai, hotelling, manova


@pytest.fixture(scope="module")
def samples(reference):
    return pd.read_csv(reference / "hotelling" / "data.csv")


def rows(samples, names):
    return samples[names.split()].to_numpy(float).T


def test_hotelling_matches_r(reference, samples):
    group = (samples["group"] == samples["group"][0]).to_numpy()
    for case in pd.read_csv(reference / "hotelling" / "hotelling.csv").itertuples():
        found = hotelling(rows(samples, case.genes), group)
        assert found == pytest.approx((case.t2, case.F, case.p), rel=1e-8, abs=0)


def test_manova_matches_r(reference, samples):
    cases = pd.read_csv(reference / "hotelling" / "manova.csv").query("coding == 'additive'")
    assert len(cases) == 35
    for case in cases.itertuples():
        found = np.ravel(manova(rows(samples, case.genes), rows(samples, case.snp)))
        assert found == pytest.approx([case.pillai, case.F, case.p], rel=1e-8, abs=0)


def test_a_repeated_or_constant_response_changes_nothing(samples):
    genes, snps = rows(samples, "g1 g2"), rows(samples, "snp1 snp2")
    padded = np.vstack([genes, 2 * genes[0], np.ones(57)])
    assert np.allclose(manova(padded, snps), manova(genes, snps))


def test_the_critical_trace_has_the_stated_level():
    q = np.arange(1, 11)
    trace = critical_pillai(0.05, q, 57)
    assert fdtrc(q, 56 - q, trace * (56 - q) / (q * (1 - trace))) == pytest.approx(0.05)
    assert np.isnan(critical_pillai(0.05, np.array([7, 8]), 8)).all()


def test_hotelling_holds_its_level_after_a_covariate_that_follows_the_group():
    rng, group = np.random.default_rng(0), np.arange(30) >= 15
    batch = (group + rng.normal(0, 0.4, 30))[:, None]
    data = harness.Dataset(rng.normal(size=(30, 3000)), group=group, covariates=batch)
    data = regress_out(data, [], genotypes=False)
    tests = (
        hotelling(genes, group, data.effective_n, data.group_inflation)
        for genes in np.split(data.phenotypes.T, 1000)
    )
    assert 0.03 < np.mean([test.p < 0.05 for test in tests]) < 0.07
