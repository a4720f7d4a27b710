import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import solve_ivp

import harness
from harness.generators.sysgen import inbred_lines
from harness.generators.sysgen.steady import regulation_of, steady_states
from harness.generators.topologies.dream import dream

# DREAM5's own ranges of edges, genes with targets and genes with regulators.
COUNTS = {
    1: [(1983, 2048), (445, 494), (794, 822)],
    2: [(3055, 3106), (513, 541), (835, 863)],
    3: [(3763, 3825), (562, 576), (867, 879)],
    4: [(4740, 4840), (611, 634), (879, 893)],
    5: [(5273, 5669), (643, 650), (886, 902)],
}


@pytest.mark.parametrize("density", COUNTS)
def test_networks_have_about_dream5s_counts(density):
    rng = np.random.default_rng(0)
    graphs = [dream(rng, genes=1000, density=density, module=70, rewired=0.1) for _ in range(4)]
    counts = [(len(g.sources), len(set(g.sources)), len(set(g.targets))) for g in graphs]
    for mean, (low, high) in zip(np.mean(counts, axis=0), COUNTS[density]):
        assert 0.93 * low < mean < 1.07 * high
    assert all(graph.gene_paths.diagonal().any() for graph in graphs)  # cycles


@given(st.integers(20, 150), st.integers(1, 5), st.integers(20, 200), st.floats(0, 1))
def test_networks_are_simple_and_leave_no_gene_out(genes, density, module, rewired):
    rng = np.random.default_rng(genes)
    graph = dream(rng, genes=genes, density=density, module=module, rewired=rewired)
    marks = graph.gene_marks
    assert marks.sum() == len(graph.sources) and not marks.diagonal().any()
    assert (marks | marks.T).any(axis=0).all()
    assert len({*zip(graph.sources, graph.weights)}) == len({*graph.sources})  # a sign each


def test_markers_switch_as_under_selfing():
    lines = inbred_lines(np.random.default_rng(0), 1000, 400, 50, 5.0)
    switches = (lines[1:] != lines[:-1]).mean(axis=1)
    r = (1 - np.exp(-0.1)) / 2
    assert np.delete(switches, np.s_[49::50]).mean() == pytest.approx(
        2 * r / (1 + 2 * r), abs=0.003
    )
    assert switches[49::50].mean() == pytest.approx(0.5, abs=0.02)


def test_steady_states_solve_the_differential_equation():
    rng = np.random.default_rng(0)
    sources, targets = np.array([[4, 3], [3, 1], [1, 2], [2, 3], [2, 0], [4, 0]]).T
    signs, hill = np.array([1.0, 1, -1, 1, -1, 1]), rng.uniform(1, 3, 6)
    rates, potency = rng.uniform(0.5, 1.3, (2, 3, 5))
    levels, unsettled = steady_states(
        regulation_of(5, sources, targets, signs, hill), rates, potency
    )

    def change(_, level, line):
        bound = level[sources] ** hill / (level[sources] ** hill + potency[line, sources] ** -hill)
        synthesis = rates[line].copy()
        np.multiply.at(synthesis, targets, 1 + signs * bound)
        return synthesis - level

    ends = [solve_ivp(change, (0, 60), np.ones(5), args=(i,), rtol=1e-8).y[:, -1] for i in range(3)]
    np.testing.assert_allclose(levels, ends, rtol=1e-4)
    assert unsettled == 0


@pytest.mark.parametrize(("cis", "moved"), [(1, {"T1", "T2"}), (0, {"T2"})])
def test_a_trans_variant_moves_its_genes_target_but_not_its_gene(cis, moved):
    data, truth = harness.simulate("topology=m1", "data=sysgen", f"data.cis={cis}", "data.n=5000")
    marker = data.columns[data.names.index("T1_variant")]
    controls = np.column_stack(
        [np.ones(data.n), data.columns[data.names.index("T2_variant")], marker]
    )
    slopes = np.linalg.lstsq(controls, data.phenotypes)[0][-1]
    assert {gene for gene, slope in zip(data.phenotype_names, slopes) if abs(slope) > 0.03} == moved
    assert truth.edges.query("source == 'T1_variant'")["target"].tolist() == [min(moved)]
    assert data.instruments == {"T1": ("T1_variant",), "T2": ("T2_variant",)}


def test_filters_show_a_part_of_the_same_data():
    whole, _ = harness.simulate("topology=dream", "topology.genes=100")
    part, truth = harness.simulate(
        "topology=dream", "topology.genes=100", "data.correlation=0.5", "data.cis_effect=0.2"
    )
    np.testing.assert_array_equal(part.columns, whole.select(part.names).columns)
    assert 0 < len(part.variant_names) < len(part.phenotype_names) < len(truth.graph.genes) == 100
    assert (np.sort(abs(np.corrcoef(part.phenotypes.T)))[:, -2] >= 0.5).all()


def test_an_undirected_edge_is_refused():
    with pytest.raises(harness.InputError, match="undirected edge T1 – T2"):
        harness.simulate("topology=m4", "data=sysgen")
