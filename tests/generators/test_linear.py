import numpy as np
import pandas as pd
import pytest
from scipy import stats

import harness


def simulated(*settings, n=100_000, replicate=0):
    data, truth = harness.simulate(f"data.n={n}", *settings, replicate=replicate)
    return pd.DataFrame(data.columns.T, columns=data.names), truth


def fit(table, child, *parents):
    """The slopes and the residuals."""
    design = np.column_stack([*(table[parent] for parent in parents), np.ones(len(table))])
    slopes = np.linalg.lstsq(design, table[child])[0]
    return slopes[:-1], table[child] - design @ slopes


def near(value, tolerance=0.02):
    return pytest.approx(value, abs=tolerance)


def test_genotypes_are_in_hardy_weinberg_equilibrium():
    for maf, settings in ((0.45, []), (0.1, ["data.maf=0.1"]), (0.45, ["data.linkage=0.9"])):
        shares = simulated(*settings)[0]["V1"].value_counts(normalize=True).sort_index()
        assert shares.tolist() == near(stats.binom.pmf([0, 1, 2], 2, maf), 0.006)


def test_a_range_of_frequencies_is_drawn_for_each_variant():
    table, _ = simulated("topology=random", "data.maf=[0.1,0.3]", n=5000)
    frequencies = table.filter(like="V").mean() / 2
    assert 0.08 < frequencies.min() < 0.13 and 0.27 < frequencies.max() < 0.32


@pytest.mark.parametrize(
    "settings",
    [
        ["topology=layered"],
        ["topology=complex", "data.signal=mixed"],
        ["topology=layered", "data.signal=1", "data.standardize=true"],
        ["topology=random", "topology.genes=8"],
    ],
)
def test_regression_recovers_the_recorded_effects(settings):
    table, truth = simulated(*settings)
    edges = truth.edges.dropna(subset="target")
    loose = edges[~edges["directed"].astype(bool)]
    for child, own in edges[~edges["target"].isin([*loose["source"], *loose["target"]])].groupby(
        "target"
    ):
        assert fit(table, child, *own["source"])[0] == near(own["effect"].to_numpy())


def test_the_default_is_the_papers_generator():
    table, truth = simulated("topology=star")
    assert set(truth.effects) == {0.5}
    residuals = fit(table, "T2", "T1")[1]
    assert (residuals.std(), stats.skew(residuals), stats.kurtosis(residuals)) == near(
        (1, 0, 0), 0.05
    )
    assert set(simulated("topology=complex", "data.signal=mixed", n=5)[1].effects) == {0.2, 0.5, 1}


def test_each_sample_directs_an_undirected_edge_by_a_fair_coin():
    table, _ = simulated("topology=m4", "data.signal=1")
    (first, one), (second, two) = (fit(table, gene, "V1") for gene in ("T1", "T2"))
    assert (*first, *second) == near((1.5, 1.5))  # 1 as the cause, 2 as the effect
    without_variant = table[table["V1"] == 0]
    assert without_variant[["T1", "T2"]].cov().to_numpy().ravel() == near([1.5, 1, 1, 1.5], 0.05)
    assert one.var() == near(two.var(), 0.05)


def test_every_order_of_the_genes_is_as_likely():
    orders = pd.Series(
        harness.simulate("topology=multiparent", "data.n=5", replicate=k)[0].phenotype_names
        for k in range(120)
    ).value_counts()
    assert len(orders) == 6 and stats.chisquare(orders).pvalue > 0.001


def test_confounders_change_the_correlations_but_not_the_noise_level():
    settings = "topology=layered", "data.signal=0", "data.confounders=1"
    table, truth = simulated(*settings, "data.confounder_strength=0.4")
    genes = table[list(truth.graph.genes)]
    assert genes.var().tolist() == near([1] * 7)
    assert truth.confounded.sum() == 4 * 3  # half of seven genes
    assert abs(genes.corr().to_numpy()) == near(0.4 * truth.confounded + np.eye(7))


def test_outliers_replace_whole_samples_of_phenotypes():
    table, _ = simulated("topology=star", "data.outliers=10", n=200)
    wild = table.filter(like="T").apply(lambda column: column.between(80, 100))
    assert wild.all(axis=1).sum() == wild.any(axis=1).sum() == 10
    assert table["V1"].max() == 2


def test_measurement_error_attenuates_but_is_not_passed_on():
    table, _ = simulated("data.measurement_error=0.4")
    assert fit(table, "T2", "T1")[0] == near(0.5 * 0.6)
    assert fit(table, "T2", "V1")[0] == near(0.25)


@pytest.mark.parametrize(
    ("setting", "law"),
    [
        ("data.heavy_tails=0.2", stats.t(5, scale=np.sqrt(3 / 5))),
        ("data.skew=2", stats.expon(-1)),
        ("data.skew=-1", stats.pearson3(-1)),
    ],
)
def test_noise_takes_its_shape_with_variance_one(setting, law):
    table, _ = simulated(setting, n=20_000)
    assert stats.kstest(table["T2"] - 0.5 * table["T1"], law.cdf).pvalue > 0.001


@pytest.mark.parametrize("share", [0.36, 1])
def test_nonlinearity_hides_its_share_of_a_genes_effect(share):
    table, _ = simulated("topology=star", f"data.nonlinearity={share}")
    table["fold"] = abs(table["T1"] - table["T1"].mean())
    slopes, residuals = fit(table, "T2", "T1", "fold")
    assert slopes[0] == near(0.5 * np.sqrt(1 - share)) and residuals.var() == near(1)
    assert table["T2"].var() == near(1 + table["T1"].var() / 4, 0.03)
    assert fit(table, "T1", "V1")[0] == near(0.5)  # a variant still acts additively


def test_pleiotropy_adds_an_effect_that_the_instruments_do_not_show():
    table, truth = simulated("data.pleiotropy=1")
    assert abs(fit(table, "T2", "V1", "T1")[0]) == near([0.5, 0.5])
    assert truth.graph.instruments == {"T1": ("V1",)}


def test_linkage_decays_with_distance():
    table, _ = simulated("topology=random", "data.linkage=0.8", n=5000)
    r = table.filter(like="V").corr().to_numpy()
    for distance in (1, 2, 20):  # Sheppard's formula, near a frequency of one half
        assert r.diagonal(distance).mean() == near(2 / np.pi * np.arcsin(0.8**distance))


def test_stratification_sets_fst_and_confounds_every_gene():
    settings = "topology=random", "topology.null_variants=10", "data.signal=0"
    table, truth = simulated(*settings, "data.stratification=0.2", n=4000)
    halves = table.filter(like="V").groupby(np.arange(4000) < 2000).mean() / 2
    assert halves.var().mean() / (0.45 * 0.55) == near(0.2, 0.04)
    r = table.filter(like="T").corr().to_numpy()
    assert abs(r[truth.confounded]).mean() == near(0.2)


def test_missing_values_fall_on_the_phenotypes():
    table, _ = simulated("data.missing=0.1", "data.standardize=true")
    assert table.isna().mean()[["V1", "T1", "T2"]].tolist() == near([0, 0.1, 0.1], 0.005)


def test_all_violations_combine():
    names = "measurement_error heavy_tails skew nonlinearity pleiotropy linkage stratification"
    settings = [f"data.{name}=0.3" for name in names.split()]
    for topology in ("m3", "m4", "complex", "scale_free"):
        table, _ = simulated(f"topology={topology}", "data.confounders=2", *settings, n=5)
        assert np.isfinite(table).all(axis=None)


@pytest.mark.parametrize("setting", ["data.heavy_tails=0.5", "data.missing=1", "data.outliers=500"])
def test_impossible_values_are_refused(setting):
    with pytest.raises(harness.InputError, match=setting.partition("=")[0]):
        harness.simulate(setting)
