import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, false_discovery_control

import harness
from harness.association.quality import hardy_weinberg, missingness_tests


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


def test_the_x_chromosome_is_spared_the_equilibrium_test():
    calls = np.random.default_rng(0).binomial(2, 0.4, (400, 5))
    calls[:, 3:] = 2 * (calls[:, 3:] > 0)  # no heterozygotes, as in males
    loci = {"name": [f"V{i}" for i in range(1, 6)], "start": range(5)}
    loci["chromosome"] = ["1", "1", "1", "chrX", "2"]
    data = harness.Dataset(genotypes=calls, group=np.arange(400) % 2, positions=loci)
    assert harness.infer("univariate", data).tables["removed"]["variant"].tolist() == ["V5"]
