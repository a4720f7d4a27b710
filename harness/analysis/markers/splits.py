"""Select and tune on some samples, and test on the others."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from harness.analysis.calling import run_method
from harness.association.classifier import Classifier
from harness.association.risk import confounders_of
from harness.association.sex import HAPLOID, on_chromosomes
from harness.errors import Unsuitable
from harness.mapping import Map, serial_map
from harness.metrics.counts.markers import held_out_area, predictor_of
from harness.model import Dataset, Markers
from harness.model.names import locate
from harness.plugins.plugin import Configured
from harness.stats.delong import Area, roc_curve

FEWEST_A_CLASS = 6
MOST_MODELS = 100
FEWEST_A_TASK, MOST_TASKS = 10, 32  # each task sends the variants' names to a worker
CALLS_WORTH_WORKERS = 10**8  # over all splits; less is done before a worker has started

Tables = dict[str, pd.DataFrame]


class Split:
    def __init__(self, configured: Configured, data: Dataset, seed: int, holdout: float) -> None:
        assert data.group is not None
        rng = np.random.default_rng(seed)
        self.held = held_out(data.group, holdout, rng)
        self.training, self.test = data.take(~self.held), data.take(self.held)
        self.markers: Markers = run_method(configured, self.training, rng)
        self.predictor = predictor_of(self.markers, self.training)

    def summary(self) -> tuple[dict[str, Any], tuple[str, ...]]:
        sets = self.markers.sets
        row = {"auc": held_out_area(self.predictor, self.test).auc, "sets": len(sets)}
        return row | {"size": len(sets[0]) if sets else 0}, self.markers.selected


def held_out(labels: np.ndarray, share: float, rng: np.random.Generator) -> np.ndarray:
    """A stratified mask, with at least two of each class on either side."""
    held = np.zeros(len(labels), bool)
    for members in (np.flatnonzero(~labels), np.flatnonzero(labels)):
        count = min(max(round(share * len(members)), 2), len(members) - 2)
        held[rng.permutation(members)[:count]] = True
    return held


def set_models(split: Split) -> Tables:
    """A model for each of the split's sets, tested against the first on the held-out samples."""
    sets, labels = split.markers.sets[:MOST_MODELS], split.test.group
    assert labels is not None
    weights = confounders_of(split.test).weights
    selected = split.markers.selected
    row_of = dict(zip(selected, locate(selected, split.training.names, "marker")))
    rows, curves, areas = [], [], []
    for number, names in enumerate(sets, 1):
        classifier = Classifier(split.training, [row_of[name] for name in names])
        scores, fit = classifier(split.test), classifier.model.fit
        areas.append(Area.of(scores, labels, weights))
        p = areas[-1].compare(areas[0])[1] if number > 1 else np.nan
        rows.append(
            {"set": number, "variants": " ".join(names), **area_columns(areas[-1])}
            | {"p_against_first": p, "gamma": fit.gamma, "lambda": float(fit.penalty)}
        )
        curves.append(curve_table(scores, labels, weights, set=number))
    return {"models": pd.DataFrame(rows), "roc": pd.concat(curves)} if sets else {}


def repeated_splits(
    configured: Configured,
    data: Dataset,
    first: Split,
    seeds: Sequence[int],
    holdout: float,
    map: Map,
    result: Markers,
    notes: list[str],
) -> Tables:
    """Each split's test AUC, and how often each variant is in any of a split's sets."""
    if configured.plugin.built_in:  # send the workers only what changes the selection
        positions = data.positions if on_chromosomes(data, HAPLOID).any() else None
        data = data.replace(positions=positions, alleles=None)
    if data.n * len(data.names) * len(seeds) < CALLS_WORTH_WORKERS:
        map = serial_map
    step = max(FEWEST_A_TASK, -(-len(seeds) // MOST_TASKS))
    tasks = [seeds[i : i + step] for i in range(0, len(seeds), step)]
    done = map(partial(_summaries, configured, data, holdout), tasks)
    outcomes = [first.summary(), *(summary for task in done for summary in task)]
    splits = pd.DataFrame([{"split": i, **row} for i, (row, _) in enumerate(outcomes, 1)])
    counts = Counter(dict.fromkeys(result.selected, 0))
    counts.update(name for _, selected in outcomes for name in selected)
    stability = pd.DataFrame(counts.most_common(), columns=["variant", "selected"])
    stability["selected"] /= len(outcomes)
    stability["in_result"] = stability["variant"].isin(result.selected)

    auc = splits["auc"]
    spread = f" (mean of {auc.count():,} splits; SD {auc.std():.3f})" if auc.count() > 1 else ""
    notes.append(f"AUC on {first.test.n:,} held-out samples: {auc.mean():.3f}{spread}.")
    if confounders_of(first.test):
        notes.append(
            "For each AUC, cases and controls are weighted to have similar covariates, so it "
            "shows what the markers add to the covariates."
        )
    if failed := auc.isna().sum():
        notes.append(f"The method could not run on {failed:,} splits; splits.csv says why.")
    return {"splits": splits, "stability": stability}


def area_columns(area: Area) -> dict[str, float]:
    return dict(zip(("auc", "lower95", "upper95"), (area.auc, *area.interval)))


def curve_table(
    scores: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, **keys: object
) -> pd.DataFrame:
    false, true = roc_curve(scores, labels, weights)
    return pd.DataFrame({**keys, "false_positive_rate": false, "true_positive_rate": true})


def _summaries(
    configured: Configured, data: Dataset, holdout: float, seeds: Sequence[int]
) -> list[tuple[dict[str, Any], tuple[str, ...]]]:
    outcomes = []
    for seed in seeds:
        try:
            outcomes.append(Split(configured, data, seed, holdout).summary())
        except Unsuitable as reason:
            outcomes.append(({"message": str(reason)}, ()))
    return outcomes
