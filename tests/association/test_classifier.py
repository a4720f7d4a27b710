import numpy as np
import pytest

from harness import Dataset, InputError
from harness.association import classifier
from harness.association.classifier import Classifier, Model
from harness.stats.kernel_ridge import PENALTIES, WIDTHS, cross_validated, deal_folds


def sample(n, count, effect, seed=0):
    rng = np.random.default_rng(seed)
    values = rng.binomial(2, 0.35, (count, n)).astype(float)
    return values, rng.logistic(size=n) < effect * (values[:2].sum(axis=0) - 1.4)


def squared_distances(a, b):
    return ((a[:, None] - b) ** 2).sum(axis=2)


def plain_ridge(x, labels, new, gamma, penalty):
    system = np.exp(-gamma * squared_distances(x, x)) + penalty * np.eye(len(x))
    return np.exp(-gamma * squared_distances(new, x)) @ np.linalg.solve(system, 2.0 * labels - 1)


def merged_fits(values, labels, gamma):
    distinct, points = np.unique(values.T, axis=0, return_inverse=True)
    distances = squared_distances(distinct, distinct)
    return cross_validated(distances, points, labels, deal_folds(labels), gamma)


@pytest.mark.parametrize("gamma", [0.0025, 0.25])
def test_folds_equal_refitting_without_them(gamma):
    values, labels = sample(150, 4, 1)
    x, folds = values.T, deal_folds(labels)
    fits = merged_fits(values, labels, gamma)
    assert [fit.penalty for fit in fits] == list(PENALTIES)
    for fit in fits:
        for held in folds == np.arange(10)[:, None]:
            expected = plain_ridge(x[~held], labels[~held], x[held], gamma, fit.penalty)
            np.testing.assert_allclose(
                fit.out_of_fold[held], expected, atol=1e-8 + 1e-12 / fit.penalty
            )


def test_rounding_error_never_leaks_a_held_out_label():
    draws = [sample(400, 5, 0, seed) for seed in range(8)]
    for width in WIDTHS:
        areas = [[fit.auc for fit in merged_fits(*draw, width / 5)] for draw in draws]
        np.testing.assert_allclose(np.mean(areas, axis=0), 0.5, atol=0.04)


def test_model_is_plain_kernel_ridge_and_hides_missing_calls():
    (values, labels), (new, _) = sample(200, 3, 1), sample(30, 3, 1, seed=1)
    model = Model(values, labels)
    expected = plain_ridge(values.T, labels, new.T, model.fit.gamma, model.fit.penalty)
    np.testing.assert_allclose(model.scores(new), expected, atol=1e-4)
    gaps = np.where(new == model.usual, np.nan, new)
    np.testing.assert_array_equal(model.scores(gaps), model.scores(new))


def test_too_many_points_are_thinned(monkeypatch):
    monkeypatch.setattr(classifier, "MOST_POINTS", 50)
    values, labels = sample(300, 6, 2)
    thinned = Classifier(Dataset(genotypes=values.T, group=labels), range(6))
    assert len(thinned.model.points) == 50
    assert np.corrcoef(thinned.out_of_fold, labels)[0, 1] > 0.3


def test_only_the_same_variables_of_the_same_data_share_a_model():
    values, labels = sample(100, 3, 1)
    data, other = (Dataset(genotypes=values.T, group=group) for group in (labels, ~labels))
    model = Classifier(data, [0, 1]).model
    assert Classifier(data, [0, 1]).model is model
    assert Classifier(data, [0, 2]).model is not model
    assert Classifier(other, [0, 1]).model is not model


def test_alleles_are_matched_by_name():
    values, labels = sample(200, 3, 1)

    def cohort(rows, names, alleles):
        return Dataset(
            None, rows.T, variant_names=names, alleles=[*map(list, alleles)], group=labels
        )

    first = cohort(values, "abc", ["AG", "CT", "AT"])
    predict = Classifier(first, [0, 1, 2])
    expected, swapped = predict(first), np.array([2 - values[2], values[1], 2 - values[0]])
    for alleles in (["TA", "CT", "GA"], ["T0", "C0", "G0"]):
        np.testing.assert_array_equal(predict(cohort(swapped, "cba", alleles)), expected)
    other_strand = cohort(swapped, "cba", ["TA", "GA", "CT"])
    two = Classifier(first, [0, 1])
    np.testing.assert_array_equal(two(other_strand), two(first))
    with pytest.raises(InputError, match=r"c \(A/T on an unknown strand\)"):
        predict(other_strand)
    with pytest.raises(InputError, match=r"c \(absent\), a \(alleles A/C, not A/G\)"):
        predict(cohort(values, "abx", ["AC", "CT", "AT"]))


def test_unnamed_alleles_that_look_swapped_are_refused():
    values, labels = sample(400, 2, 1)
    predict = Classifier(Dataset(genotypes=values.T, group=labels), [0, 1])
    assert predict(Dataset(genotypes=values.T)).shape == (400,)
    with pytest.raises(InputError, match=r"data: V2 \(its frequency suggests"):
        predict(Dataset(genotypes=np.column_stack([values[0], 2 - values[1]])))
