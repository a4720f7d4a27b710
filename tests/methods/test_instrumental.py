import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import harness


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
