import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtri

import harness
from harness.stats.ranks import normal_scores

CIT_CASES = "mediation no_link reverse common_snp partial no_signal large_means two_snps".split()  # noqa: SIM905


def findr_case(reference, name):
    expression, genotypes, expected = (
        pd.read_csv(reference / f"findr/{name}_{part}.csv")
        for part in ("expression", "genotypes", "out")
    )
    data = harness.Dataset(expression, genotypes, instruments={gene: gene for gene in genotypes})
    return data, expected.set_index(["A", "B"])


def logged(network, expected):
    return network.tables["tests"].set_index(["source", "target"]).loc[expected.index]


def edges(network):
    return {(network.names[a], network.names[b]) for a, b in np.argwhere(network.calls)}


@pytest.mark.parametrize("name", ["n30", "n200", "posterior"])
def test_findr_p_values_match_the_library(reference, name):
    data, expected = findr_case(reference, name)
    tests = ["p1", "p2", "p3", "p4", "p5"]
    ours, theirs = logged(harness.infer("findr", data), expected)[tests], expected[tests]
    assert (abs(ours - theirs) <= np.where(theirs < 0.5, 1e-3 * theirs, 3e-3)).all(axis=None)


def test_findr_posteriors_rank_as_the_library_does(reference):
    data, expected = findr_case(reference, "posterior")
    log = logged(harness.infer("findr", data), expected)
    for column, traditional in (("P", False), ("P_trad", True)):
        network = harness.infer("findr", data, traditional=traditional)
        log[column] = network.score_table.set_index(["source", "target"])["score"]
    for column in ("P2", "P3", "P4", "P5", "P", "P_trad"):
        assert log[column].corr(expected[column], method="spearman") > 0.99, column
    assert network.tested.sum() == len(expected)  # genes without an eQTL are not tested


@pytest.mark.parametrize("name", CIT_CASES)
def test_cit_matches_the_package(reference, name):
    trio = pd.read_csv(reference / f"cit/{name}.csv")
    expected = pd.read_csv(reference / "cit/out.csv", index_col="case").loc[name]
    orders = pd.read_csv(reference / "cit/permutations.csv").to_numpy().T - 1
    data = harness.Dataset(trio[["G", "T"]], trio.filter(like="L"))
    ours = harness.infer("cit", data, orders=orders, skip_above=1).tables["tests"].iloc[0]
    for test in ("p1", "p2", "p3"):
        assert ours[test] == pytest.approx(expected[test], rel=1e-8, abs=0)
    assert ours["p4"] == pytest.approx(expected["p4"], rel=1e-4, abs=0)
    assert ours["p"] == pytest.approx(expected["p_cit"], rel=1e-4, abs=0)

    seeded = (harness.infer("cit", data, seed=seed, skip_above=1) for seed in range(9))
    p4 = np.median([network.tables["tests"]["p4"][0] for network in seeded])
    assert expected["p4_min"] <= p4 <= expected["p4_max"]


def test_skipping_permutations_changes_no_call():
    for replicate in range(5):
        data, _ = harness.simulate("topology=layered", "data.signal=1", replicate=replicate)
        lazy, full = (harness.infer("cit", data, skip_above=p) for p in (0, 1))
        assert edges(lazy) == edges(full) != set()
        assert lazy.tables["tests"]["p4"].count() < full.tables["tests"]["p4"].count()


@pytest.mark.parametrize(
    ("topology", "method", "options", "expected"),
    [
        ("m0", "findr", {}, {("V1", "T1")}),
        ("m0", "findr", {"union": True}, {("V1", "T1"), ("T1", "T2")}),
        ("m1", "findr", {}, {("V1", "T1"), ("T1", "T2")}),
        ("m3", "findr", {}, {("V1", "T1"), ("V1", "T2")}),
        ("m1", "cit", {}, {("V1", "T1"), ("T1", "T2")}),
        ("m3", "cit", {}, set()),
        ("star", "cit", {"pairs": ["T1:T3"]}, {("V1", "T1"), ("T1", "T3")}),
        ("star", "findr", {"pairs": "T1:T3"}, {("V1", "T1"), ("T1", "T3")}),
    ],
)
def test_strong_signals_give_the_model(topology, method, options, expected):
    data, _ = harness.simulate(f"topology={topology}", "data.n=3000", "data.signal=1")
    assert edges(harness.infer(method, data, use_instruments=False, **options)) == expected


def test_the_level_counts_the_ordered_pairs_tested():
    data, _ = harness.simulate("topology=star")
    for options, pairs in (({"use_instruments": False}, 20), ({}, 4), ({"pairs": "T1:T2"}, 1)):
        for method, tests in (("findr", 5), ("cit", 1)):
            levels = harness.infer(method, data, **options).tables["tests"]["level"]
            assert levels.tolist() == [0.05 / (tests * pairs)] * pairs


@pytest.mark.parametrize("method", ["findr", "cit"])
def test_the_coding_of_a_genotype_does_not_matter(method):
    data, _ = harness.simulate("topology=star")
    scores = harness.infer(method, data.replace(instruments=None)).scores
    for calls in (2 - data.genotypes, data.genotypes - 1, data.genotypes / 2):
        recoded = harness.infer(method, harness.Dataset(data.phenotypes, calls))
        np.testing.assert_allclose(recoded.scores, scores, rtol=1e-3)


@pytest.mark.parametrize("method", ["findr", "cit"])
def test_the_strongest_instrument_anchors_and_a_constant_one_tests_nothing(method):
    data, _ = harness.simulate("topology=m1", "data.signal=1", "data.n=2000")
    noise = np.random.default_rng(0).binomial(2, 0.3, (data.n, 4))
    genotypes = np.column_stack([noise, data.genotypes, np.ones(data.n)])
    instruments = {"T1": ["V1", "V2", "V3", "V4", "V5"], "T2": ["V6"]}
    data = harness.Dataset(
        data.phenotypes, genotypes, phenotype_names=data.phenotype_names, instruments=instruments
    )
    network = harness.infer(method, data)
    assert {("V5", "T1"), ("T1", "T2")} <= edges(network)
    assert network.score_table.set_index("source")["tested"].to_dict() == {"T1": True, "T2": False}


@pytest.mark.parametrize(
    ("method", "topology", "options", "message"),
    [
        ("findr", "complex", {}, "needs genotypes or dosages"),
        ("cit", "complex", {"use_instruments": False}, "must know each gene's own"),
        ("findr", "star", {"rule": "posterior"}, "56 genes"),
        ("findr", "star", {"pairs": "T1:T9"}, "T9"),
        ("cit", "star", {"pairs": "T1"}, "REGULATOR:TARGET"),
        ("cit", "star", {"orders": [[0, 1], [1, 0]]}, "permutations of 0 to 499"),
    ],
)
def test_refusals(method, topology, options, message):
    with pytest.raises(harness.InputError, match=message):
        harness.infer(method, harness.simulate(f"topology={topology}")[0], **options)


def test_tied_values_share_their_normal_score():
    quantiles = ndtri(np.arange(1, 6) / 6)
    tied = quantiles[:3].mean()
    scores = normal_scores(np.array([[0, 7, 0, 0, 3.0]]))
    np.testing.assert_allclose(scores, [[tied, quantiles[4], tied, tied, quantiles[3]]])
