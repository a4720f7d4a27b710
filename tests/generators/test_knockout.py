import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import harness


def groups(data):
    table = pd.DataFrame(data.phenotypes, columns=data.phenotype_names)
    return table[~data.group], table[data.group]


def test_the_paper_graph_has_its_total_effects():
    data, truth = harness.simulate("data=knockout")
    table = truth.table.set_index("gene")
    expected = {"g9": 3, "g10": -1.3, "g11": -0.015, "g12": 2.9985, "g13": -1.3}
    assert table["effect"][table["downstream"]].to_dict() == pytest.approx(expected)
    assert not table["effect"][~table["downstream"]].any() and len(table) == 12
    assert (data.knockout, data.n, data.group.sum()) == ("g6", 48, 24)
    assert data.phenotype_names != truth.graph.genes


@pytest.mark.parametrize(
    "topology", ["knockout13", "random", "scale_free", "complex", "m4", "knockout_array"]
)
def test_a_knock_out_moves_its_descendants_by_their_total_effects_and_nothing_else(topology):
    small = ["topology.genes=40"] * (topology == "knockout_array")
    settings = ("data=knockout", "data.n=4000", "data.n_knockout=3000", "data.mean=3", *small)
    data, truth = harness.simulate(f"topology={topology}", *settings)
    wild, mutant = groups(data)
    assert (len(wild), len(mutant)) == (4000, 3000)
    assert mutant[data.knockout].std() == pytest.approx(0.1, rel=0.1)
    graph, genes = nx.DiGraph(edge[:2] for edge in truth.graph.edges), list(truth.genes)
    assert set(np.array(genes)[truth.downstream]) == nx.descendants(graph, data.knockout) != set()

    # What is left of each gene, without the knocked-out gene's part, is alike in both groups.
    wild, mutant = (
        t[genes] - np.outer(t[data.knockout], truth.total_effects) for t in groups(data)
    )
    assert stats.ks_2samp(wild, mutant).pvalue.min() > 1e-4


def test_any_gene_can_be_knocked_out():
    data, truth = harness.simulate("data=knockout", "data.knockout=g10")
    assert data.knockout == "g10" and list(np.array(truth.genes)[truth.downstream]) == ["g13"]


@pytest.mark.parametrize("relation", ["downstream", "upstream"])
def test_both_pairs_have_the_same_wild_type(relation):
    settings = (f"topology.relation={relation}", "topology.variance=high", "data.n=50000")
    wild, mutant = groups(harness.simulate("topology=knockout_pair", *settings)[0])
    slope, intercept = np.polyfit(wild["G"], wild["X"], 1)
    noise = (wild["X"] - slope * wild["G"]).std()
    measured = [wild["G"].mean(), wild["G"].std(), slope, intercept, noise]
    np.testing.assert_allclose(measured, [2, 0.3, 0.5, 1, 0.5], atol=0.04)
    assert mutant["X"].mean() == pytest.approx(1 if relation == "downstream" else 2, abs=0.02)


def test_heavy_tails_and_the_noise_factor_set_the_distribution():
    settings = ("data.tails=5", "data.noise=2", "data.n=50000")
    wild, _ = groups(harness.simulate("topology=knockout_pair", *settings)[0])
    assert stats.kstest(wild["G"], stats.t(5, 2, 0.18 * np.sqrt(3 / 5)).cdf).pvalue > 0.001


def test_the_array_has_genes_of_every_kind():
    data, truth = harness.simulate("topology=knockout_array", "topology.genes=101", "data.n=5000")
    graph, wild = nx.DiGraph(edge[:2] for edge in truth.graph.edges), groups(data)[0]
    assert (truth.downstream.sum(), len(nx.ancestors(graph, "G") - {"H"})) == (10, 20)
    assert (wild[list(truth.genes)].corrwith(wild["G"]).abs() > 0.055).sum() == 60


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["data.knockout=g66"], "Unknown gene for data.knockout 'g66'"),
        (["data.n=2"], "data.n=2 is not allowed"),
        (["data.tails=2"], "data.tails=2 is not allowed"),
        (["topology=knockout_array", "topology.upstream=0.9"], "add up to 1.3"),
    ],
)
def test_impossible_settings_are_refused(settings, message):
    with pytest.raises(harness.InputError, match=message):
        harness.simulate("data=knockout", *settings)
