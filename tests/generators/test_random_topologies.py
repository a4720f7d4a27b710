import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harness
from harness.generators.topologies.random import random_graph

DEFAULTS = {"hubs": False, "genes": 30, "parents": 1.5, "instrumented": 0.7, "null_variants": 1}


def graphs(count=200, **options):
    return [random_graph(np.random.default_rng(k), **DEFAULTS | options) for k in range(count)]


@given(st.integers(2, 25), st.floats(0, 1), st.floats(0, 1), st.integers(0, 3), st.booleans())
def test_any_graph_is_acyclic_with_cis_variants_of_its_own(genes, density, share, nulls, hubs):
    options = {"genes": genes, "instrumented": share, "null_variants": nulls, "hubs": hubs}
    (graph,) = graphs(1, parents=density * (genes - 1) / 2, **options)
    arcs = nx.DiGraph(edge[:2] for edge in graph.edges)
    assert nx.is_directed_acyclic_graph(arcs) and len(arcs.edges) == len(graph.edges)
    cis = [graph.instruments.get(gene, ()) for gene in graph.genes]
    assert sorted(sum(cis, ())) == sorted(graph.variants)
    acting = np.array([sum(variant in arcs for variant in own) for own in cis])
    assert (np.array([*map(len, cis)]) - acting == nulls).all()
    assert acting.max() <= 3 and (acting > 0).sum() == round(share * genes)


@pytest.mark.parametrize("hubs", [False, True])
def test_density_and_effects_are_as_set(hubs):
    drawn = graphs(hubs=hubs)
    assert np.mean([graph.gene_marks.sum() / 30 for graph in drawn]) == pytest.approx(1.5, abs=0.05)
    weights = np.concatenate([graph.weights for graph in drawn])
    assert (weights > 0).mean() == pytest.approx(0.5, abs=0.02)
    assert np.quantile(abs(weights), [0, 0.5, 1]) == pytest.approx([0.5, 1, 1.5], abs=0.02)


def test_scale_free_graphs_have_hubs():
    plain, hubs = (
        np.mean([graph.gene_marks.sum(axis=1).max() for graph in graphs(20, genes=200, hubs=hubs)])
        for hubs in (False, True)
    )
    assert hubs > 2 * plain


def test_neither_names_nor_the_order_of_instruments_give_the_truth_away():
    drawn = graphs()
    forward = np.mean([np.triu(graph.gene_marks).sum() / graph.gene_marks.sum() for graph in drawn])
    assert forward == pytest.approx(0.5, abs=0.03)
    first_is_null = [
        own[0] in graph.null_variants[gene]
        for graph in drawn
        for gene, own in graph.instruments.items()
        if len(own) == 2
    ]
    assert np.mean(first_is_null) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("topology", ["random", "scale_free"])
def test_each_replicate_has_a_new_graph_with_unit_variances(topology):
    (data, first), (_, second) = (
        harness.simulate(f"topology={topology}", "data.signal=2", replicate=k) for k in (0, 1)
    )
    assert not np.array_equal(first.graph.gene_marks, second.graph.gene_marks)
    np.testing.assert_allclose(data.phenotypes.var(axis=0), 1)


def test_too_many_parents_are_refused():
    with pytest.raises(harness.InputError, match="the most is 2"):
        harness.simulate("topology=random", "topology.genes=5", "topology.parents=3")
