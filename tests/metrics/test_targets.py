import numpy as np
import pytest
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score

import harness

GENES = ("a", "b", "c", "d", "e")
TRUTH = harness.TargetsTruth(
    harness.Graph.from_edges([("G", "a"), ("a", "b")], genes=GENES),
    knockout="G",
    genes=GENES,
    downstream=np.array([True, True, False, False, False]),
    total_effects=np.array([2.0, 1, 0, 0, 0]),
)


def network(*marks, scores=None, **fields):
    names = ("G", *GENES)
    calls = np.zeros((6, 6), bool)
    calls[*np.array([[names.index(end) for end in mark] for mark in marks]).T] = True
    matrix = None if scores is None else np.zeros((6, 6))
    for (source, target), score in zip(marks, scores or ()):
        matrix[names.index(source), names.index(target)] = score
    return harness.Network(names, calls, matrix, **fields)


def test_metrics_agree_with_scikit_learn_whatever_the_order():
    calls, scores = np.array([1, 0, 1, 1, 0]), np.array([5, 1, 3, 1, 0])
    effects = np.array([2.5, 0.9, 7, 7, 7])
    values = harness.score(harness.Targets(GENES, calls, scores, effects), TRUTH)
    assert values == pytest.approx(
        {
            "recall": 1 / 2,
            "precision": 1 / 3,
            "f1": f1_score(TRUTH.downstream, calls),
            "fpr": 2 / 3,
            "fdr": 2 / 3,
            "complement_f1": f1_score(~TRUTH.downstream, 1 - calls),
            "auroc": roc_auc_score(TRUTH.downstream, scores),
            "aupr": average_precision_score(TRUTH.downstream, scores),
            "effect_error": 0.3,
            "tested": 1,
        }
    )
    vectors = (np.append(vector[::-1], 1) for vector in (calls, scores, effects))
    assert harness.score(harness.Targets((*GENES[::-1], "G"), *vectors), TRUTH) == values


def test_no_call_is_no_false_discovery_and_constant_scores_earn_chance():
    values = harness.score(harness.Targets(GENES, [False] * 5), TRUTH)
    assert [values[key] for key in ("fdr", "precision", "auroc", "aupr")] == [0, 0, 0.5, 0.4]
    assert np.isnan(values["effect_error"])


def test_leaving_genes_out_or_adding_some_gains_nothing():
    values = harness.score(harness.Targets(["a", "z"], [True, True]), TRUTH)
    assert (values["recall"], values["precision"], values["tested"]) == (0.5, 0.5, 2 / 6)
    with pytest.raises(harness.InputError, match="share no gene"):
        harness.score(harness.Targets(["z"], [True]), TRUTH)


def test_a_truth_can_be_narrowed_to_the_genes_studied():
    values = harness.score(harness.Targets(["c", "a"], [False, True]), TRUTH.among("caG"))
    assert (values["f1"], values["tested"]) == (1, 1)


def test_scores_alone_leave_the_metrics_of_calls_undefined():
    values = harness.score(harness.Targets(GENES, None, [2, 1, 0, 0, 0]), TRUTH)
    assert np.isnan(values["f1"]) and values["auroc"] == 1


def test_a_network_is_judged_by_its_directed_paths():
    assert harness.score(network("Ga", "ab", "cG", "cd"), TRUTH)["f1"] == 1
    values = harness.score(network("Ga", "ab", "ba"), TRUTH)
    assert (values["recall"], values["auroc"]) == (0.5, 1)
    assert harness.score(network("Ga", "ab", "ba", reciprocal=True), TRUTH)["recall"] == 1


def test_a_network_without_the_knocked_out_gene_calls_nothing():
    assert harness.score(network("ab").over((), GENES), TRUTH)["recall"] == 0


def test_a_path_scores_as_its_weakest_edge():
    assert harness.score(network("Ga", "ab", "Gc", "cd", scores=[3, 4, 2, 9]), TRUTH)["auroc"] == 1
    weak = network("Ga", "ab", "Gc", scores=[1, 4, 2])
    assert harness.score(weak, TRUTH)["auroc"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("vectors", "message"),
    [
        (([True],), "one number for each of its 5 genes"),
        (([0.2] * 5,), "give numbers as scores"),
        ((None, list("abcde")), "scores as one number"),
        ((None,), "downstream, scores or both"),
    ],
)
def test_a_malformed_result_is_refused(vectors, message):
    with pytest.raises(harness.InputError, match=message):
        harness.Targets(GENES, *vectors)
