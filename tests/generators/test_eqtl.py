import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harness
from harness.generators.eqtl import eqtl
from harness.generators.eqtl.regulation import Regulation, regulate
from harness.generators.topologies.regulome import regulome
from harness.model import Graph
from harness.preparation.pipeline import Preparation

NETWORK = {"regulators": 0.1, "parents": 1.0, "hubs": 0.55, "feedback": 0.0, "instrumented": 1.0}
QUIET = {"factor_share": 0, "unmeasured": 0, "measurement_error": 0, "assay": "array"}


def study(preset, seed=0, genes=150, network=None, **options):
    rng = np.random.default_rng(seed)
    graph = regulome(rng, genes=genes, **NETWORK | (network or {}))
    return eqtl(graph, rng, preset=preset, **options)


def column(data, name):
    return data.columns[data.names.index(name)]


def test_a_tenth_of_the_regulators_hold_the_stated_share_of_the_edges():
    marks = regulome(np.random.default_rng(0), genes=3000, **NETWORK).gene_marks
    reach = np.sort(marks.sum(axis=1))[::-1]
    assert np.count_nonzero(reach) <= 300
    assert reach.sum() / 3000 == pytest.approx(1, abs=0.1)
    assert reach[:30].sum() / reach.sum() == pytest.approx(0.55, abs=0.05)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.integers(2, 40), st.floats(0.1, 1))
def test_without_feedback_there_is_no_cycle(seed, genes, regulators):
    options = NETWORK | {"regulators": regulators}
    graph = regulome(np.random.default_rng(seed), genes=genes, **options)
    assert not graph.gene_paths.diagonal().any()
    assert not (graph.gene_paths & graph.gene_paths.T).any()


def test_a_cycle_settles_where_each_gene_obeys_its_equation():
    rng = np.random.default_rng(0)
    inputs = rng.standard_normal((3, 50))
    edges = Regulation(np.array([0, 1, 1]), np.array([1, 0, 2]), np.array([0.9, -0.8, 0.5]))
    levels = inputs.copy()
    effects = regulate(levels, edges, np.zeros((2, 50)), np.zeros(2))
    np.add.at(inputs, edges.targets, effects[:, None] * levels[edges.sources])
    assert levels == pytest.approx(inputs)


def test_the_truth_holds_the_effects_that_regression_finds():
    graph = Graph.from_edges([("V", "A"), ("A", "B")], variants=["V"])
    options = QUIET | {"n": 20_000, "protein_variants": 0, "cis": 0.3, "population": "outbred"}
    data, truth = eqtl(graph, np.random.default_rng(1), preset="cross", **options)
    assert len(truth.graph.edges) == 2
    for (source, target, *_), effect in zip(truth.graph.edges, truth.effects):
        slope = np.polyfit(column(data, source), column(data, target), 1)[0]
        assert slope == pytest.approx(effect, rel=0.1)


def test_targets_predict_each_other_better_than_a_level_that_hides_its_activity():
    graph = Graph.from_edges([("A", "B"), ("A", "C")])

    def gap(hidden):
        options = QUIET | {"n": 5000, "signal": 2.0, "hidden_activity": hidden}
        data, _ = eqtl(graph, np.random.default_rng(0), preset="compendium", **options)
        r = np.corrcoef([column(data, name) for name in "ABC"])
        return r[1, 2] - r[0, 1]

    assert gap(0) < -0.05 and gap(0.8) > 0.1


@pytest.mark.parametrize(
    ("preset", "first", "ten"), [("human", 6, 26), ("cross", 19, 60), ("compendium", 26, 78)]
)
def test_each_preset_has_the_leading_components_of_its_real_study(preset, first, ten):
    shares = []
    for seed in range(5):
        data = Preparation().normalise(study(preset, seed)[0], [])
        sizes = np.linalg.eigvalsh(np.corrcoef(data.phenotypes.T))[::-1]
        shares.append(100 * sizes[:10] / sizes.sum())
    shares = np.mean(shares, axis=0)
    assert shares[0] == pytest.approx(first, rel=0.25)
    assert shares[:10].sum() == pytest.approx(ten, rel=0.15)


def test_an_edge_into_a_variant_or_without_direction_is_refused():
    with pytest.raises(harness.InputError, match="must have a direction"):
        harness.simulate("data=eqtl", "topology=m4")
