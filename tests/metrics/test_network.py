import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.metrics import average_precision_score, roc_auc_score

import harness
from harness.metrics.network import METRICS
from harness.metrics.summary import Moments
from harness.stats.ranking import ranking_areas

NAMES = ("V", "A", "B", "C", "D")
CHAIN = harness.Truth(
    harness.Graph.from_edges([("V", "A"), ("A", "B"), ("B", "C")], variants="V", genes="ABCD")
)
RATES = [name for name, about in METRICS.items() if about.rate]


def network(marks, names=NAMES):
    calls = np.zeros((len(names), len(names)), bool)
    for a, b in marks.split():
        calls[names.index(a), names.index(b)] = True
    return harness.Network(names, calls, variants=names.count("V"))


def test_each_metric_on_a_worked_example():
    # A→B is right, B→C is reversed, A--C is false, and the variant's edge is missed.
    scores = harness.score(network("AB CB AC CA"), CHAIN)
    assert scores.keys() == METRICS.keys()
    assert scores == pytest.approx(
        {
            "recall": 1.5 / 2,
            "precision": 1.5 / 3,
            "f1": 3 / 5,
            "directed_f1": 2 / 5,
            "ashd": 2.5,
            "recall_all": 1.5 / 3,
            "precision_all": 1.5 / 3,
            "strict_recall": 1 / 2,
            "strict_precision": 1 / 4,
            "strict_f1": 2 / 6,
            "strict_fpr": 3 / 10,
            "ancestor_precision": 2 / 4,
            "ancestor_recall": 2 / 3,
            "fpr": 1 / 4,
            "skeleton_f1": 4 / 5,
            "concordance": 1 / 2,
            "concordance_edges": 2,
            "empty": 0,
            "auroc": (8.5 + 3.5) / 20,
            "aupr": (1 / 4 + 2 / 12) / 2,
            "skeleton_aupr": 2 / 3,
            "tested": 1,
            "fdr": 2 / 3,
            "ancestor_aupr": (2 * 2 / 4 + 3 / 12) / 3,
            "early_precision": 1 / 4,
        }
        | dict.fromkeys(("bias", "rmse", "coverage", "type1", "power"), np.nan),
        nan_ok=True,
    )


def test_undefined_values_are_missing_but_an_empty_result_has_precision_zero():
    scores = harness.score(network(""), CHAIN)
    assert (scores["precision"], scores["empty"]) == (0, 1)
    assert np.isnan(scores["concordance"])
    null = harness.Truth(harness.Graph.from_edges([("V", "A")], variants="V", genes="ABCD"))
    scores = harness.score(network(""), null)
    assert np.isnan([scores[name] for name in ("recall", "precision", "f1", "auroc")]).all()
    assert scores["fpr"] == 0


def test_scores_without_calls_are_only_ranked_and_constant_ones_earn_chance():
    scores = harness.score(harness.Network(NAMES[1:], None, np.ones((4, 4))), CHAIN)
    assert (scores["auroc"], scores["aupr"]) == (0.5, pytest.approx(2 / 12))
    assert np.isnan(scores["recall"])


def test_leaving_genes_out_earns_nothing():
    scores = harness.score(network("AB", ("A", "B")), CHAIN)
    assert (scores["recall"], scores["tested"]) == (0.5, pytest.approx(2 / 12))
    with pytest.raises(harness.InputError, match="share no gene"):
        harness.score(network("xy", ("x", "y")), CHAIN)


def test_a_partial_truth_ignores_the_pairs_that_it_does_not_cover():
    known = np.zeros((4, 4), bool)
    known[0] = True
    scores = harness.score(network("AB CD"), harness.Truth(CHAIN.graph, known=known))
    assert (scores["recall"], scores["precision"], scores["fpr"]) == (1, 1, 0)


def test_a_path_through_a_hidden_node_is_an_edge():
    graph = harness.Graph.from_edges([("A", "H"), ("H", "B"), ("H", "C")], hidden="H")
    assert harness.score(network("AB AC", ("A", "B", "C")), harness.Truth(graph))["f1"] == 1


@given(arrays(bool, (5, 5)), st.permutations("ABCD"))
def test_rates_are_rates_and_ignore_column_order(calls, order):
    found = harness.Network(NAMES, calls & ~np.eye(5, dtype=bool), variants=1)
    scores = harness.score(found, CHAIN)
    assert not any(scores[name] < 0 or scores[name] > 1 for name in RATES)
    reordered = harness.score(found.over(("V",), tuple(order)), CHAIN)
    assert reordered == pytest.approx(scores, nan_ok=True)


@given(st.lists(st.tuples(st.integers(-3, 3), st.booleans())))
def test_areas_match_scikit_learn_with_ties(items):
    scores, labels = map(np.array, zip((0.0, True), (1.0, False), *items))
    expected = roc_auc_score(labels, scores), average_precision_score(labels, scores)
    assert ranking_areas(scores, labels) == pytest.approx(expected)


def test_moments_add_up_across_blocks():
    values = np.random.default_rng(0).normal(1e6, 1, (100, 2))
    values[::3, 0] = values[:50, 1] = np.nan
    moments = Moments(2)
    for block in np.split(values, [1, 40]):
        moments.add(block)
    np.testing.assert_allclose(moments.mean, np.nanmean(values, axis=0))
    np.testing.assert_allclose(moments.sd, np.nanstd(values, axis=0, ddof=1))


def test_a_truth_without_variants_says_nothing_of_their_edges():
    truth = harness.Truth(harness.Graph.from_edges([("A", "B")], genes="ABCD"))
    scores = harness.score(network("VA AB"), truth)
    assert (scores["ashd"], scores["precision_all"]) == (0, 1)
    fewer_genes = harness.Truth(harness.Graph.from_edges([("A", "B")]))
    assert harness.score(network("VA AB"), fewer_genes)["ashd"] == 0
