import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

import harness
from harness.report.graph import MOST_EDGES
from harness.report.layout import lay_out


def parts(figure):
    """The edges, arrowheads, nodes and texts of a picture that can be saved."""
    figure.savefig(io.BytesIO(), dpi=20)
    lines, heads, nodes = (collection.get_paths() for collection in figure.axes[0].collections)
    return lines, heads, nodes, [text.get_text() for text in figure.axes[0].texts]


def test_a_small_network_shows_kinds_directions_and_support():
    calls = np.array([[0, 1, 0], [0, 0, 1], [0, 1, 0]], bool)
    network = harness.Network(
        ("V", "$x^$", "B"), calls, variants=1, details={"support": calls * 0.85}
    )
    lines, heads, nodes, texts = parts(network.plot())
    assert (len(lines), len(heads)) == (2, 1)
    assert len(nodes[0]) < len(nodes[1]) == len(nodes[2])  # a square, and two circles
    assert sorted(texts) == ["$x^$", "85%", "85%", "B", "V"]
    network.reciprocal = True
    assert len(parts(network.plot())[1]) == 3


@given(st.integers(2, 90), st.floats(0, 3), st.booleans())
def test_nodes_never_overlap_and_causes_lie_above(count, degree, cyclic):
    rng = np.random.default_rng(count)
    marks = np.triu(rng.random((count, count)) < degree / count, -count if cyclic else 1)
    np.fill_diagonal(marks, False)
    names = [f"g{number}" for number in rng.permutation(count)]
    layout = lay_out(sorted(names), [(names[a], names[b]) for a, b in np.argwhere(marks)])
    assert pdist(layout.points).min() > 2 * layout.radii.max()
    if not (cyclic or layout.clusters):
        height = dict(zip(layout.names, layout.points[:, 1]))
        assert all(height[names[a]] > height[names[b]] for a, b in np.argwhere(marks))


def test_a_huge_network_shows_its_best_edges_and_says_so():
    scores = np.random.default_rng(0).random((300, 300)) * ~np.eye(300, dtype=bool)
    names = tuple(f"g{number}" for number in range(300))
    figure = harness.Network(names, scores > 0.5, scores, reciprocal=True).plot()
    assert len(parts(figure)[0]) == MOST_EDGES
    assert f"best of {(scores > 0.5).sum():,} edges" in figure.axes[0].get_title()


@pytest.mark.parametrize("count", [1, 3, 100])
def test_an_empty_network_says_so(count):
    network = harness.Network(tuple(map(str, range(count))), np.zeros((count, count), bool))
    assert not parts(figure := network.plot())[0] and figure.axes[0].get_title() == "No edges"


def test_a_network_of_scores_shows_the_best_pairs():
    data, _ = harness.simulate("topology=layered")
    figure = harness.Network(data.phenotype_names, None, abs(np.corrcoef(data.phenotypes.T))).plot()
    assert parts(figure)[0] and "calls no edges" in figure.axes[0].get_title()


@pytest.mark.parametrize("prefix", ["g", "ENSG00000000000000"])
@pytest.mark.parametrize("count", [3, 4])
def test_no_edge_hides_behind_a_node_and_reads_as_a_chain(prefix, count):
    names = tuple(f"{prefix}{number}" for number in range(count))
    network = harness.Network(names, np.triu(np.ones((count, count), bool), 1), variants=1)
    lines, _, nodes, _ = parts(network.plot())
    assert not any(
        node.contains_points(line.vertices[2:-2]).any() for line in lines for node in nodes
    )


@pytest.mark.parametrize(
    ("count", "prefix"), [(5, "ENSG0000000000"), (8, "ENSG0000000000"), (22, "g")]
)
def test_edges_go_round_wide_nodes_or_else_over_them(count, prefix):
    names = tuple(f"{prefix}{number}" for number in range(count))
    marks = np.triu(np.random.default_rng(0).random((count, count)) < 3 / count, 1)
    figure = harness.Network(names, marks).plot()
    lines, _, nodes, _ = parts(figure)
    crossing = [any(n.contains_points(line.vertices[2:-2]).any() for n in nodes) for line in lines]
    assert crossing and not any(crossing)
    edges, heads, shapes = (collection.zorder for collection in figure.axes[0].collections)
    assert min(edges, heads) > shapes


def ensembl(marks):
    return harness.Network(tuple(f"ENSG{number:011}" for number in range(len(marks))), marks)


def boxes(figure):
    """Those of the nodes and of the texts, in pixels."""
    nodes, axes = parts(figure)[2], figure.axes[0]
    figure.draw_without_rendering()
    texts = [text.get_window_extent() for text in axes.texts]
    return [node.get_extents(axes.transData) for node in nodes], texts


def test_long_names_cover_no_node_of_a_clustered_network():
    nodes, texts = boxes(ensembl(np.kron(np.eye(30), [[0, 1], [0, 0]]) > 0).plot())
    assert len(texts) == 60 and not any(text.count_overlaps(nodes) for text in texts)


def test_names_cover_no_arrowhead_of_a_clustered_network():
    chains = np.kron(np.eye(20), np.eye(3, k=1)) > 0
    figure = harness.Network(tuple(f"g{number}" for number in range(60)), chains).plot()
    heads = [head.get_extents(figure.axes[0].transData) for head in parts(figure)[1]]
    texts = boxes(figure)[1]
    assert len(texts) == 60 and not any(text.count_overlaps(heads) for text in texts)


def test_long_names_fit_their_nodes_and_leave_room_for_the_edges_of_a_neighbourhood():
    network = ensembl(np.triu(np.ones((3, 3), bool), 1))
    nodes, texts = boxes(harness.draw_neighbourhood(network, network.names[0]))
    assert all(text.width < node.width for node, text in zip(nodes, texts, strict=True))
    assert [node.padded(node.height).count_overlaps(nodes) for node in nodes] == [1, 1, 1]


def test_a_large_network_is_drawn_without_the_genes_that_have_only_a_variant():
    names = (*(f"V{k}" for k in range(40)), *(f"T{k}" for k in range(40)))
    calls = np.eye(80, k=40, dtype=bool)
    calls[40, 41] = True
    axes = harness.Network(names, calls, variants=40).plot().axes[0]
    assert {text.get_text() for text in axes.texts} == {"V0", "V1", "T0", "T1"}
