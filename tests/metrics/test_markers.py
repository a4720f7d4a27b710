import math

import numpy as np
import pytest

import harness
from harness import InputError, Markers, MarkerTruth

TRUTH = MarkerTruth(sets=[("a", "b", "c"), ("a", "proxy", "c")])


def test_a_cause_counts_once_by_any_proxy():
    metrics = harness.score(Markers([["a", "proxy", "x"], ["a", "b", "x"]]), TRUTH)
    assert (metrics["recall"], metrics["precision"]) == (2 / 3, 2 / 3)
    assert (metrics["boundary_recall"], metrics["false_variants"]) == (0, 1)
    metrics = harness.score(Markers([{"c", "proxy", "a"}]), TRUTH)
    assert (metrics["f1"], metrics["boundary_recall"], metrics["boundary_precision"]) == (1, 0.5, 1)
    assert math.isnan(metrics["test_auc"]) and math.isnan(metrics["fpr"])


def test_untested_and_unlisted_causes_rank_last():
    found = Markers([], ["a", "b", "x", "y"], [3, np.nan, 1, 2])
    assert harness.score(found, TRUTH)["auroc"] == 0.25


def test_test_auc_of_any_method():
    data, truth = harness.simulate("data=cohort", "data.snps=50", "data.held_out=2000")
    assert harness.score(Markers(truth.sets), truth)["test_auc"] == pytest.approx(0.82, abs=0.03)
    nothing = harness.score(Markers([]), truth)
    assert (nothing["test_auc"], nothing["precision"], nothing["fpr"]) == (0.5, 0, 0)
    own = Markers([], predictor=lambda test: -test.genotypes[:, 5] * (test.group is None))
    assert harness.score(own, truth)["test_auc"] < 0.4
    with pytest.raises(InputError, match="Unknown marker 'snp0'"):
        harness.score(Markers([[data.names[0], "snp0"]]), truth)


def test_malformed_markers_are_refused():
    with pytest.raises(InputError, match="list of sets"):
        Markers(["rs1", "rs2"])
    with pytest.raises(InputError, match="a name for each score"):
        Markers([], scores=[1, 2])
