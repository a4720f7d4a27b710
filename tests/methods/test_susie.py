import json

import numpy as np
import pandas as pd
import pytest

import harness
from harness.methods.mrggi.susie import susie

CASES = ["independent", "ld", "monomorphic", "three_snps", "wide"]


def read(reference, case):
    variants, traits = (pd.read_csv(reference / f"susie/{case}_{part}.csv") for part in "Xy")
    return variants, traits, json.loads((reference / f"susie/{case}_out.json").read_text())


def rows(table):
    return np.ascontiguousarray(table.to_numpy(float).T)


@pytest.mark.parametrize("case", CASES)
def test_fits_match_susier(reference, case):
    variants, traits, answers = read(reference, case)
    for trait, fit in zip(traits, susie(rows(variants), rows(traits)), strict=True):
        answer = answers[trait]
        np.testing.assert_allclose(fit.pip, answer["pip"], atol=1e-5)
        assert fit.elbo == pytest.approx(answer["elbo"][-1], abs=1e-5)
        assert fit.residual_variance == pytest.approx(answer["sigma2"], rel=1e-5)
        assert fit.sweeps == answer["niter"]
        found = {frozenset(variants.columns[members]) for members in fit.sets}
        assert found == set(map(frozenset, answer["sets"]))


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("unit", [1, 1e-7, 1e7])
def test_instruments_match_the_package_in_any_unit(reference, case, unit):
    variants, traits, answers = read(reference, case)
    data = harness.Dataset(traits * unit, variants)
    table = harness.infer("mrggi", data, select="unchecked", fallback=True).tables["instruments"]
    for trait, answer in answers.items():
        assert set(table["variant"][table["gene"] == trait]) == set(answer["instruments"])


def test_a_batch_with_masks_equals_separate_fits(reference):
    variants, traits = map(rows, read(reference, "ld")[:2])
    starts = 9 * np.arange(len(traits))[:, None]
    allowed = abs(np.arange(len(variants)) - starts) < [[30], [20], [40], [3], [1], [25]]
    for trait, mask, fit in zip(traits, allowed, susie(variants, traits, allowed)):
        (alone,) = susie(variants[mask], trait[None])
        np.testing.assert_allclose(fit.pip[mask], alone.pip, atol=1e-6)
        assert fit.elbo == pytest.approx(alone.elbo)
        assert not fit.pip[~mask].any()


def test_constant_traits_and_variants_give_no_set():
    noise = np.random.default_rng(0).normal(size=(3, 50))
    for variants, traits in ((noise, np.full((1, 50), 0.1)), (np.ones((3, 50)), noise)):
        assert not any(fit.sets or fit.pip.any() for fit in susie(variants, traits))


def test_the_yeast_cross_matches_susier(real_data):
    variants, traits = (
        pd.read_csv(real_data / f"yeast/{name}.csv.gz") for name in ("genotypes", "expression")
    )
    answers = pd.read_csv(real_data / "yeast/susie.csv", index_col="gene").loc[traits.columns]
    fits = susie(rows(variants), rows(traits))
    assert [len(fit.sets) for fit in fits] == answers["sets"].tolist()
    assert [fit.sweeps for fit in fits] == answers["niter"].tolist()
    np.testing.assert_allclose([fit.elbo for fit in fits], answers["elbo"], atol=1e-4)
