"""Paired comparisons of methods, in which failing or skipping earns the worst score."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtr

from harness.metrics.definition import LEVEL, Metric
from harness.stats.multiple import adjust

TOLERATED = 1.5 * LEVEL  # so that a test which is nearly exact does not count as broken

Cell = Mapping[str, np.ndarray]  # each method's values, by replicate


def contributions(values: np.ndarray, metric: Metric, distance: bool) -> np.ndarray:
    """A value for each replicate, whose mean is the cell's figure and whose spread gives its error.

    With `distance`, the figure is how far the mean lies from the metric's nominal value.
    """
    if not len(defined := values[~np.isnan(values)]):
        return values
    if metric.root_mean_square and (root := np.sqrt(np.mean(defined**2))) > 0:
        return (values**2 / root + root) / 2
    if distance and metric.nominal is not None:
        return (values - metric.nominal) * np.copysign(1, defined.mean() - metric.nominal)
    return values


def worst_value(cell: Cell, metric: Metric, distance: bool) -> float:
    """What a missing value counts as. Without bounds, it is the worst that any method got here."""
    if metric.rate:
        return float(metric.nominal or 0) if distance else float(metric.better == "lower")
    values = np.concatenate([own[~np.isnan(own)] for own in cell.values()])
    if not len(values):
        return np.nan
    if metric.better == "closer" and not distance:
        return float(values[abs(values - metric.nominal).argmax()])
    return float(values.min() if metric.better == "higher" else values.max())


def penalised(cell: Cell, answered: Cell, worst: float) -> Cell:
    """Each method's own replicates, with `worst` for each missing value.

    A replicate is left out if the metric is undefined there: no method has a value, though one
    that can earn this metric `answered`.
    """
    defined, heard = np.zeros((2, max(map(len, cell.values()))), bool)
    for label, own in cell.items():
        defined[: len(own)] |= ~np.isnan(own)
        heard[: len(own)] |= answered[label]
    kept = (defined | (~heard & (defined.any() or not heard.any()))) & ~np.isnan(worst)
    return {
        label: np.where(np.isnan(own), worst, own)[kept[: len(own)]] for label, own in cell.items()
    }


def paired(cell: Cell, method: str, rival: str) -> np.ndarray:
    """The differences on the replicates that both were given."""
    shared = min(len(cell[method]), len(cell[rival]))
    return cell[method][:shared] - cell[rival][:shared]


def overall(cells: Sequence[np.ndarray]) -> tuple[float, float]:
    """The mean of the cells' means, and its standard error."""
    cells = [values for values in cells if len(values)]
    if not cells:
        return np.nan, np.nan
    variance = sum(v.var(ddof=1) / len(v) if len(v) > 1 else np.nan for v in cells)
    return float(np.mean([values.mean() for values in cells])), np.sqrt(variance) / len(cells)


def paired_p(differences: np.ndarray) -> float:
    """A two-sided t-test, never below the chance that the non-zero differences share one sign."""
    count, changed = len(differences), np.count_nonzero(differences)
    if changed < 2:
        return 1.0
    se = differences.std(ddof=1) / np.sqrt(count)
    p = 2 * stdtr(count - 1, -abs(differences.mean()) / se) if se > 0 else 0.0
    return float(max(p, 0.5 ** (changed - 1)))


def clearly_exceeds(rates: np.ndarray, comparisons: int) -> bool:
    """Whether a method's error rates in one cell are, beyond chance, over the tolerated rate."""
    excess = rates[~np.isnan(rates)] - TOLERATED
    return excess.sum() > 0 and paired_p(excess) / 2 * comparisons <= LEVEL


def replicates_to_decide(comparisons: int) -> int:
    """The fewest with which `paired_p` can pass the correction for this many comparisons."""
    return 1 + int(np.ceil(np.log2(max(comparisons, 1) / LEVEL)))


def contest(cells: Sequence[Cell], method: str, higher_wins: bool = True) -> pd.DataFrame:
    """A row per cell and rival: the mean difference, its error, and won, tied or lost.

    Holm's correction over all the rows holds the chance of any false win or loss at 5%.
    """
    rows = [
        (number, rival, *overall([differences]), paired_p(differences))
        for number, cell in enumerate(cells)
        for rival in cell
        if method in cell and rival != method and len(differences := paired(cell, method, rival))
    ]
    table = pd.DataFrame(rows, columns=["cell", "rival", "difference", "se", "p"])
    table["adjusted_p"] = adjust(table["p"].to_numpy(), "holm")
    decided = np.where((table["difference"] > 0) == higher_wins, "won", "lost")
    return table.assign(outcome=np.where(table["adjusted_p"] <= LEVEL, decided, "tied"))
