import numpy as np
import pandas as pd
import pytest
from scipy.special import stdtr

import harness
from harness.graphs.paths import reachable
from harness.stats.correlation import pearson
from harness.stats.family_scores import bic_score
from tests.graphs.scores import network_score
from tests.methods.test_constraint import cases, data_of, marks  # noqa: F401


@pytest.fixture(scope="module")
def data():
    return harness.simulate("topology=random", "topology.parents=2")[0]


def test_graphs_match_bnlearn(cases):  # noqa: F811
    for case in cases:
        network = harness.infer("mmhc", data_of(case))
        assert marks(network) == set(case["mmhc"].split()), case["label"]


def test_variants_first_leaves_variants_without_parents(data):
    variants = len(data.variant_names)
    assert harness.infer("mmhc", data).calls[:, :variants].any()
    network = harness.infer("mmhc", data, variants_first=True)
    assert not network.calls[:, :variants].any() and network.calls[:variants].any()
    assert network.scores[network.calls].min() > network.scores[~network.calls].max()


def test_restarts_find_a_better_dag(data):
    score = bic_score(pearson(data.columns), data.n)
    once, often = (harness.infer("mmhc", data, restarts=restarts).calls for restarts in (0, 50))
    assert network_score(score, often) > network_score(score, once)
    assert not reachable(often).diagonal().any()


def test_a_hub_is_found_without_trying_every_subset_of_its_children():
    traits = np.random.default_rng(0).normal(size=(5000, 41))
    traits[:, 1:] += 0.3 * traits[:, :1]
    network = harness.infer("mmhc", harness.Dataset(traits))
    assert (network.calls[0] | network.calls[:, 0])[1:].all()
    assert "smaller subsets" in network.notes[-1]


def test_the_log_holds_true_p_values_and_explains_the_edges():
    data, _ = harness.simulate("topology=complex")
    network, correlation = harness.infer("mmhc", data), pearson(data.columns)
    log = network.tables["tests"]
    for test in log.itertuples():
        nodes = [data.names.index(name) for name in (test.x, test.y, *test.given.split())]
        inverse, df = np.linalg.inv(correlation[np.ix_(nodes, nodes)]), data.n - len(nodes)
        square = inverse[0, 1] ** 2 / (inverse[0, 0] * inverse[1, 1])
        assert test.p == pytest.approx(2 * stdtr(df, -np.sqrt(df * square / (1 - square))))
    pairs = pd.Series(map(frozenset, zip(log["x"], log["y"])))
    separated = set(pairs[~log["dependent"]])
    edges = set(map(frozenset, zip(network.edges["source"], network.edges["target"])))
    assert not edges & separated
    assert len(edges) + len(separated) >= 0.98 * 22 * 21 / 2
