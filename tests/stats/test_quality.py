import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, false_discovery_control

from harness.stats.quality import hardy_weinberg, missingness_tests


def test_hardy_weinberg_matches_plink(reference):
    table = pd.read_csv(reference / "qc" / "plink2.hardy", sep="\t")
    for *counts, p in table[["HOM_A1_CT", "HET_A1_CT", "TWO_AX_CT", "P"]].itertuples(index=False):
        assert hardy_weinberg(*counts) == pytest.approx(p, rel=1e-5, abs=0)


def test_hardy_weinberg_at_biobank_size():
    assert hardy_weinberg(125_000, 250_000, 125_000) > 0.99
    assert hardy_weinberg(250_000, 0, 250_000) == 0


def test_missingness_tests_match_scipy():
    rng, sizes = np.random.default_rng(0), np.array([3000, 2000])
    gaps = 1 + rng.binomial(sizes, rng.choice([0.002, 0.003, 0.05], (120, 2), p=[0.6, 0.3, 0.1]))
    tables = np.zeros((120, 2, 3), np.int32)
    tables[:, :, 1] = sizes - gaps
    found, log_p, differs = missingness_tests(tables, np.arange(120), tuple(sizes.tolist()))
    p = [chi2_contingency([row, sizes - row], False, "log-likelihood").pvalue for row in gaps]
    np.testing.assert_array_equal(found, gaps)
    np.testing.assert_allclose(np.exp(log_p), p, rtol=1e-5)
    np.testing.assert_array_equal(differs, false_discovery_control(p) <= 0.05)
