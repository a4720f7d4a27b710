import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import harness
from harness.graphs.orientation import equivalence_class
from harness.methods.structure.lrps import split_precision


def mean_f1(method, *settings, replicates=5):
    sets = (harness.simulate("topology=random", *settings, replicate=r) for r in range(replicates))
    return np.mean([harness.score(harness.infer(method, d), t)["directed_f1"] for d, t in sets])


@pytest.mark.parametrize("seed", range(4))
def test_boss_finds_the_best_of_all_dags(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(200, 5)) @ np.linalg.inv(
        np.eye(5) - np.triu(rng.normal(size=(5, 5)), 1) / 2
    )
    values -= values.mean(axis=0)

    def bic(y, parents):
        design = values[:, list(parents)]
        residuals = values[:, y] - design @ np.linalg.lstsq(design, values[:, y])[0]
        return 200 * np.log(residuals @ residuals) + 2 * len(parents) * np.log(200)

    subsets = [c for size in range(5) for c in itertools.combinations(range(5), size)]
    ranked = [sorted((bic(y, c), c) for c in subsets if y not in c) for y in range(5)]

    def families(order):
        before = {y: {*order[: order.index(y)]} for y in order}
        return [next(family for family in ranked[y] if {*family[1]} <= before[y]) for y in range(5)]

    best = min(map(families, itertools.permutations(range(5))), key=lambda f: sum(s for s, _ in f))
    dag = np.array([[x in parents for _, parents in best] for x in range(5)])
    calls = harness.infer("boss", harness.Dataset(values)).calls
    assert (calls == equivalence_class(dag, 0)).all()


def test_boss_recovers_a_linear_network():
    assert mean_f1("boss") > 0.95


def test_lrps_withstands_hidden_factors_that_mislead_boss():
    assert mean_f1("lrps", "data.confounders=3") > mean_f1("boss", "data.confounders=3") + 0.15


def test_the_split_meets_the_conditions_for_an_optimum():
    data, _ = harness.simulate("topology=random", "topology.genes=15", "data.confounders=2")
    correlation = np.corrcoef(data.phenotypes.T)
    sparse, low_rank, factors = split_precision(correlation, 0.02, 0.05)
    slack = np.linalg.inv(sparse - low_rank) - correlation
    links = (abs(sparse) > 0.01) & ~np.eye(15, dtype=bool)
    assert factors and links.any() and abs(slack).max() < 0.022
    assert_allclose(slack[links], 0.02 * np.sign(sparse[links]), atol=0.002)
    assert_allclose(np.linalg.eigvalsh(slack)[:factors], -0.05, atol=0.003)


def test_lrps_can_cross_validate():
    data, truth = harness.simulate("topology=random", "topology.genes=6")
    assert harness.score(harness.infer("lrps", data, tuning="cv"), truth)["directed_f1"] > 0.8


def test_dagma_matches_its_authors_code(reference):
    genes = pd.read_csv(reference / "dagma/phenotypes.csv", index_col=0)
    network = harness.infer("dagma", harness.Dataset(genes / genes.std()))
    expected = pd.read_csv(reference / "dagma/expected.csv")
    pairs = tuple(genes.columns.get_indexer(expected[end]) for end in ("source", "target"))
    assert_allclose(network.details["effect"][pairs], expected["weight"], atol=0.003)
    assert (network.calls[pairs] == expected["called"]).all()


def test_lingam_matches_causal_learn_and_wins_where_noise_is_skewed():
    lingam = pytest.importorskip("causallearn.search.FCMBased.lingam")
    data, truth = harness.simulate("topology=random", "topology.genes=10", "data.skew=2")
    network = harness.infer("lingam", data)
    expected = lingam.DirectLiNGAM().fit(data.phenotypes).adjacency_matrix_.T
    assert (network.calls == (expected != 0)).all()
    assert harness.score(network, truth)["directed_f1"] > 0.9


@pytest.mark.parametrize("method", ["lrps", "dagma", "lingam"])
def test_too_many_genes_are_refused_at_once(method):
    data = harness.Dataset(np.random.default_rng(0).normal(size=(20, 1001)))
    with pytest.raises(harness.Unsuitable, match="Raise most_genes"):
        harness.infer(method, data)


def test_boss_piles_up_no_chance_parents_among_more_genes_than_samples():
    noise = harness.Dataset(np.random.default_rng(0).normal(size=(25, 150)))
    assert len(harness.infer("boss", noise, restarts=0).edges) < 300
