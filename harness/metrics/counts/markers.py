"""Compare sets of markers with the truth."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from harness.association.classifier import Classifier
from harness.association.risk import adjusted_area
from harness.errors import InputError
from harness.metrics.markers import Counts
from harness.metrics.tally import Tally
from harness.model import Dataset, Markers
from harness.model.markers import MarkerTruth
from harness.model.names import locate
from harness.stats.delong import Area
from harness.stats.ranking import ranking_areas


def count(markers: Markers, truth: MarkerTruth, tally: Tally | None = None) -> Counts:
    """A cause counts once, by whichever of its proxies are selected."""
    selected, causal = set(markers.selected), {name for group in truth.groups for name in group}
    found, true = set(map(frozenset, markers.sets)), set(map(frozenset, truth.sets))
    training = truth.training
    others = len(markers.variants if training is None else training.variant_names) - len(causal)

    auroc = aupr = test_auc = np.nan
    if markers.scores is not None:
        scores, labels = _ranking(markers, causal)
        auroc, aupr = ranking_areas(scores, labels)
        if tally is not None:
            tally.add_ranking(scores, labels)
    if training is not None and (held_out := truth.held_out) is not None:
        test_auc = held_out_area(predictor_of(markers, training), held_out).auc
    return Counts(
        causes=len(truth.groups),
        hits=sum(not selected.isdisjoint(group) for group in truth.groups),
        false=len(selected - causal),
        others=others if others > 0 else np.nan,
        true_sets=len(true),
        sets=len(found),
        exact_sets=len(found & true),
        size=len(markers.sets[0]) if markers.sets else 0,
        auroc=auroc,
        aupr=aupr,
        test_auc=test_auc,
    )


def predictor_of(markers: Markers, training: Dataset) -> Callable[[Dataset], np.ndarray]:
    """The result's own, or else a kernel ridge model on its first set."""
    if markers.predictor is not None:
        return markers.predictor
    rows = locate(markers.selected, training.names, "marker")
    return Classifier(training, rows[: len(markers.sets[0])] if markers.sets else ())


def held_out_area(predictor: Callable[[Dataset], np.ndarray], test: Dataset) -> Area:
    """The predictor is not shown the outcome, and earns nothing for what covariates explain."""
    scores = np.asarray(predictor(test.replace(group=None)), float)
    if scores.shape != (test.n,) or np.isnan(scores).any():
        raise InputError(f"A predictor must return a number for each of the {test.n:,} samples.")
    return adjusted_area(scores, test)


def _ranking(markers: Markers, causal: set[str]) -> tuple[np.ndarray, np.ndarray]:
    """Variants that are untested, or causal and not listed, rank last."""
    assert markers.scores is not None
    labels = np.fromiter(map(causal.__contains__, markers.variants), bool, len(markers.variants))
    unlisted = len(causal) - np.count_nonzero(labels)
    scores = np.append(np.fmax(markers.scores, -np.inf), [-np.inf] * unlisted)
    return scores, np.append(labels, np.ones(unlisted, bool))
