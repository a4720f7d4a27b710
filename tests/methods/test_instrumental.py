import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import harness
from harness.methods.instrumental.instruments import strong_instruments
from harness.methods.instrumental.twostage import ridge_fits


def read(folder):
    genes, variants = (
        pd.read_csv(folder / f"{name}.csv", index_col=0) for name in ("phenotypes", "genotypes")
    )
    listed = pd.read_csv(folder / "instruments.csv").groupby("gene")["variant"].agg(list)
    data = harness.Dataset(genes, variants, instruments=listed.to_dict())
    return data, pd.read_csv(folder / "expected.csv")


def beside(network, expected):
    """Our rows for the expected pairs, which must be all that we tested."""
    table = network.score_table.query("tested").set_index(["source", "target"])
    assert len(table) == len(expected)
    return table.loc[list(zip(expected["source"], expected["target"]))]


@pytest.mark.parametrize("estimator", ["2sls", "ivw", "egger", "median"])
def test_mr_matches_ivreg_and_the_mendelian_randomization_package(reference, estimator):
    data, expected = read(reference / "mr")
    expected = expected[expected["estimator"] == estimator].dropna(axis=1)
    found = beside(harness.infer("mr", data, estimator=estimator), expected)
    random = estimator == "median"
    assert_allclose(found["se"], expected["se"], rtol=0.08 if random else 1e-7)
    assert_allclose(found["p"], expected["p"], atol=0.03 if random else 1e-7)
    for column in {"effect", "intercept", "intercept_se"} & {*expected}:
        assert_allclose(found[column], expected[column], rtol=1e-7)


def test_mvmr_matches_ivreg(reference):
    data, expected = read(reference / "mvmr")
    columns = ["effect", "se", "p"]
    assert_allclose(beside(harness.infer("mvmr", data), expected)[columns], expected[columns], 1e-7)


def test_mrgn_matches_its_package(reference):
    data, expected = read(reference / "mrgn")
    network = harness.infer("mrgn", data)
    trios = network.extra("trios")
    pd.testing.assert_frame_equal(trios, expected, check_dtype=False, rtol=1e-7, atol=0)
    arcs = {*zip(*trios.query("model == 'M1.1'")[["cis", "trans"]].T.to_numpy())}
    arcs |= {*zip(*trios.query("model in ('M1.2', 'M2.1')")[["trans", "cis"]].T.to_numpy())}
    directed = network.edges.query("directed")
    assert {*zip(directed["source"], directed["target"])} == {
        (a, b) for a, b in arcs if (b, a) not in arcs
    }


def test_twostage_matches_bigsem(reference):
    data, expected = read(reference / "twostage")
    instruments = strong_instruments(data, 10)
    fits = ridge_fits(instruments, data.n, "auto").T * instruments.genes.lengths
    stage1 = pd.read_csv(reference / "twostage/stage1.csv", index_col=0)
    assert_allclose(fits + data.phenotypes.mean(axis=0), stage1, atol=1e-5)
    for seed in range(3):
        found = beside(harness.infer("twostage", data, seed=seed), expected)["score"].to_numpy()
        assert_allclose(found, abs(expected["mean"]), atol=0.15)
        assert found[(expected["share_called"] == 1) & (abs(expected["mean"]) > 0.15)].all()


def test_twostage_gives_effects_in_the_genes_units():
    data = study(n=5000)
    effects = harness.infer("twostage", data).details["effect"]
    assert effects[2, 3] == pytest.approx(0.7, abs=0.07)


def test_the_median_withstands_invalid_instruments_that_mislead_ivw():
    rng = np.random.default_rng(0)
    calls = rng.binomial(2, 0.4, (20_000, 10))
    x = calls @ rng.uniform(0.2, 0.4, 10) + rng.normal(size=len(calls))
    y = 0.5 * x + 0.3 * calls[:, :2].sum(axis=1) + rng.normal(size=len(calls))
    data = harness.Dataset(np.c_[x, y], calls, instruments={"T1": [f"V{k + 1}" for k in range(10)]})
    ivw, median = (
        harness.infer("mr", data, estimator=e).edges["effect"][0] for e in ("ivw", "median")
    )
    assert abs(median - 0.5) < 0.05 < 0.1 < ivw - 0.5


def study(n=400, seed=0):
    """A and B share their only variant, C causes D, and E is constant."""
    rng = np.random.default_rng(seed)
    u, v, w = rng.binomial(2, 0.4, (3, n))
    a, b, c, d = rng.normal(size=(4, n)) + np.array([u, u, v, w])
    genes = pd.DataFrame({"A": a, "B": b, "C": c, "D": d + 0.7 * c, "E": 1.0})
    variants = pd.DataFrame({"u": u, "v": v, "v_copy": v, "w": w})
    listed = {"A": ["u"], "B": ["u"], "C": ["v", "v_copy"], "D": ["w"]}
    return harness.Dataset(genes, variants, instruments=listed)


@pytest.mark.parametrize(
    ("method", "options"), [("mr", {}), ("mr", {"estimator": "ivw"}), ("mvmr", {})]
)
def test_shared_and_repeated_variants_give_no_false_edge(method, options):
    network = harness.infer(method, study(), **options)
    edge = network.edges.squeeze()
    assert (edge["source"], edge["target"]) == ("C", "D")
    assert abs(edge["effect"] - 0.7) < 3 * edge["se"]
    assert not network.tested[0, 1] and not network.tested[:, 4].any()


def test_a_repeated_variant_is_no_further_evidence():
    data = study()
    single = data.replace(instruments=data.instruments | {"C": ("v",)})
    twice, once = (harness.infer("mr", d, estimator="ivw").details["se"] for d in (data, single))
    assert_allclose(twice, once)


def test_too_few_or_too_many_instruments_are_refused_with_the_reason():
    with pytest.raises(harness.Unsuitable, match="3 strong, unlinked"):
        harness.infer("mr", study(), estimator="egger")
    with pytest.raises(harness.Unsuitable, match="F statistic above 1000"):
        harness.infer("mvmr", study(), least_f=1000)
    data, _ = harness.simulate("topology=random", "data.n=40")
    with pytest.raises(harness.Unsuitable, match="fewer instruments than samples"):
        harness.infer("mvmr", data, least_f=0)
