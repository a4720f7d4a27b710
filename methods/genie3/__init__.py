"""GENIE3 (Huynh-Thu et al. 2010) and GRNBoost2 (Moerman et al. 2019).

Trees predict each gene from the others, and a regulator scores by the variance that it removes.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from harness.limits import require_pairs
from harness.model import Dataset, Network
from harness.model.prior import edge_rules
from harness.stats.correlation import standardised

from .trees import Features, boosting_importance, forest_importance

MOST_JOBS = 64  # each carries a copy of the data to its worker
USUAL_TREES = {"forest": 1000, "grnboost2": 5000}
BOOSTING_SHARE = 0.1  # of the regulators, tried at each split


def genie3(
    data: Dataset,
    rng: np.random.Generator,
    map: Callable[..., Any],
    *,
    ensemble: str,
    trees: int | None,
    mtry: int | None,
) -> Network:
    genes = len(data.phenotype_names)
    require_pairs(16, genes, "genie3")
    values = standardised(data.phenotypes.T) * math.sqrt(data.n)
    varying = values.any(axis=1)
    tested = edge_rules(data.prior, data.phenotype_names).allowed & np.outer(varying, varying)
    targets = zip(range(genes), tested.T, rng.integers(2**63, size=genes).tolist())
    jobs, size = list(targets), math.ceil(genes / MOST_JOBS)
    fit = partial(_importances, _ranked(values), values, ensemble, trees, mtry)
    columns = map(fit, (jobs[first : first + size] for first in range(0, genes, size)))
    scores = np.ascontiguousarray(np.concatenate(list(columns)).T)
    return Network(data.phenotype_names, None, scores, tested=tested)


def _ranked(values: np.ndarray) -> Features:
    samples = np.argsort(values, axis=1)
    levels = np.take_along_axis(values, samples, axis=1)
    levels = np.cumsum(np.diff(levels, prepend=levels[:, :1]) > 0, axis=1)
    return Features(*(part.astype(np.uint32) for part in (np.argsort(samples), samples, levels)))


def _importances(
    features: Features,
    values: np.ndarray,
    ensemble: str,
    trees: int | None,
    mtry: int | None,
    targets: list[tuple[int, np.ndarray, int]],
) -> np.ndarray:
    """A row for each target, given as its number, a mask of its regulators and a seed."""
    fit = forest_importance if ensemble == "forest" else boosting_importance
    rows = np.zeros((len(targets), len(values)))
    for row, (target, allowed, seed) in zip(rows, targets):
        if count := len(regulators := np.flatnonzero(allowed)):
            usual = math.sqrt(count) if ensemble == "forest" else BOOSTING_SHARE * count
            tried, rng = mtry or max(int(usual), 1), np.random.default_rng(seed)
            most = trees or USUAL_TREES[ensemble]
            row[:] = fit(features, values[target], regulators, tried, most, rng)
    return rows
