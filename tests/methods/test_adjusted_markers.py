import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import chi2, spearmanr

import harness
from harness import Dataset, Unsuitable
from harness.association.adjustment import Regression
from harness.association.discrete import Variables
from harness.stats.delong import Area, roc_curve
from tests.populations import cohort, people


def inflation(p):
    return chi2.isf(np.nanmedian(p), 1) / chi2.isf(0.5, 1)


@pytest.mark.parametrize("model", ["adjusted", "unadjusted"])
def test_the_scan_matches_plink(reference, model):
    folder = reference / "glm"
    covariates = {"covariates": folder / "covariates.tsv"} if model == "adjusted" else {}
    data = harness.read_data(genotypes=folder / "cohort.bed", **covariates)
    ours = harness.infer("univariate", data, ancestry="none", hwe=0, missing="keep").score_table
    theirs = pd.read_csv(folder / f"{model}.tsv", sep="\t")
    ours, theirs = (table[ours["p"].notna()] for table in (ours, theirs))
    assert len(ours) > 110 and (ours["allele"] == "A").all()
    assert ours.loc[119, ["chromosome", "position"]].tolist() == ["X", 4_190_000]
    np.testing.assert_allclose(ours["odds_ratio"], theirs["OR"], 1e-3)
    np.testing.assert_allclose(ours["log_odds_se"], theirs["LOG(OR)_SE"], 2e-3)
    assert spearmanr(ours["p"], theirs["P"])[0] > 0.999
    np.testing.assert_allclose(ours["minus_log10_p"], -np.log10(theirs["P"]), 0.12)


def test_a_conditional_score_test_equals_its_formula():
    rng = np.random.default_rng(0)
    values, covariate = rng.binomial(2, 0.4, (300, 3)).astype(float), rng.normal(size=300)
    values[:, 2] = 2 - values[:, 1]
    outcome = rng.random(300) < expit(covariate + values[:, 1] - 1)
    values[rng.random(values.shape) < 0.05] = np.nan
    variables = Variables.of(Dataset(genotypes=values))
    model = Regression(variables, outcome, np.array([np.ones(300), covariate]))
    scores = model.given(variables.planes(np.array([0, 2])), variables.planes(np.array([1])))

    known = ~np.isnan(values[:, 1])
    x, given, y = values[known, 0], values[known, 1], outcome[known]
    design, slopes = np.column_stack([given == 0, given == 1, given == 2, covariate[known]]), 0
    for _ in range(20):
        risks = expit(design @ (slopes + np.zeros(4)))
        roots = np.sqrt(risks * (1 - risks))
        slopes += np.linalg.lstsq(design * roots[:, None], (y - risks) / roots)[0]
    called = ~np.isnan(x)
    squares = [
        np.linalg.lstsq((columns * roots[:, None])[called], ((y - risks) / roots)[called])[1][0]
        for columns in (design, np.column_stack([design, x == 1, x == 2]))
    ]
    assert scores.statistic[0] == pytest.approx(squares[0] - squares[1], 1e-3)
    assert scores.df.tolist() == [2, 0]  # a perfect proxy adds nothing


@pytest.mark.parametrize(("fst", "admixed"), [(0.1, False), (0.2, True), (0.01, False)])
def test_three_ancestries_leave_only_the_causal_snp(fst, admixed):
    data = cohort(
        np.random.default_rng(1), 900, 8000, fst, 0.9, admixed
    )  # λ then has an SD of 0.026
    assert inflation(harness.infer("univariate", data, ancestry="none").details["p"]) > 1.5
    data = harness.prepare(data, "tie")
    for method, options in (
        ("tie", {}),
        ("hiton", {"symmetric": True}),
        ("univariate", {"top": 1}),
    ):
        found = harness.infer(method, data, **options)
        assert found.sets == [("V1",)]
        assert 0.9 < inflation(found.details["p"]) < 1.1
    assert found.tables["qc"].set_index("step")["removed"]["Hardy-Weinberg"] < 10


def test_an_outcome_with_no_cause_gives_no_markers():
    data, _ = harness.simulate("data=cohort", "data.n=400", "data.snps=1000", "data.effect=0")
    data, rng = harness.prepare(data, "tie"), np.random.default_rng(0)
    cohorts = [data.replace(group=rng.permutation(data.group)) for _ in range(200)]
    assert np.mean([bool(harness.infer("tie", each).sets) for each in cohorts]) <= 0.05
    assert all(harness.infer("hiton", each, family_alpha="none").sets for each in cohorts[:5])
    assert "family_alpha=none" in harness.infer("hiton", data).notes[-1]


def test_the_held_out_auc_does_not_credit_ancestry():
    def marks_ancestry(data):
        assert data.covariate_names == ("ancestry1", "ancestry2")
        strength = abs((data.group - data.group.mean()) @ data.genotypes)
        return harness.Markers([[data.variant_names[k] for k in strength.argsort()[-6:]]])

    rng = np.random.default_rng(2)
    both = cohort(rng, 1400, 1000, 0.2)
    data, second = both.take(np.arange(800)), both.take(np.arange(800, 1400))
    tables = harness.evaluate_markers(marks_ancestry, data, splits=6, second_cohort=second).tables
    assert tables["splits"]["auc"].mean() == pytest.approx(0.5, abs=0.035)
    assert tables["validation"]["auc"].iloc[-1] == pytest.approx(0.5, abs=0.05)
    plain = harness.evaluate_markers("univariate", data, top=6, splits=2, ancestry="none")
    assert plain.tables["splits"]["auc"].mean() > 0.62
    causal = harness.evaluate_markers("tie", cohort(rng, 900, 1000, 0.2, 1.2), splits=3)
    assert causal.tables["splits"]["auc"].mean() > 0.62


def test_whole_weights_count_as_repeated_samples():
    rng = np.random.default_rng(0)
    scores, labels, weights = rng.integers(9, size=50), rng.random(50) < 0.4, rng.integers(1, 4, 50)
    repeated = scores.repeat(weights), labels.repeat(weights)
    assert Area.of(scores, labels, weights).auc == pytest.approx(Area.of(*repeated).auc)
    np.testing.assert_allclose(roc_curve(scores, labels, weights), roc_curve(*repeated))


@pytest.mark.parametrize("recorded", [True, False])
def test_a_disease_of_men_does_not_show_on_x(recorded):
    rng = np.random.default_rng(0)
    genotypes, _ = people(rng, 600, 200, 1e-9)
    male = np.arange(600) < 300
    genotypes[male, 100:] = 2 * rng.binomial(1, genotypes[male, 100:] / 2)
    names = [f"V{k}" for k in range(1, 201)]
    loci = pd.DataFrame({"name": names, "chromosome": np.repeat(["1", "23"], 100), "start": 1})
    group, sex = rng.random(600) < 0.15 + 0.7 * male, 2 - male if recorded else None
    data = Dataset(genotypes=genotypes, group=group, positions=loci, sex=sex)
    result = harness.evaluate_markers("tie", data, splits=3)
    assert not result.sets and "stability" not in result.tables
    blind = harness.infer("univariate", data.replace(positions=None), test="g2", hwe=0)
    assert np.nanmedian(blind.details["minus_log10_p"][100:]) > 6


def test_covariates_that_determine_the_outcome_are_refused():
    data = cohort(np.random.default_rng(0), 100, 20, 0.1)
    sites = pd.DataFrame({"site": np.where(data.group, "north", "south")})
    with pytest.raises(Unsuitable, match="differ completely in site"):
        harness.infer("tie", Dataset(genotypes=data.genotypes, group=data.group, covariates=sites))
