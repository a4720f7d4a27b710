"""Why a metric has no value, in words for someone who scores a file."""

from __future__ import annotations

from collections.abc import Iterable
from math import isnan
from typing import Any

from harness.errors import listing

EFFECTS = "both files would need a column `effect` that is not standardised"
# The metrics that need something which most files lack.
NEEDS = {
    ("bias", "rmse", "effect_error"): EFFECTS,
    ("coverage",): f"{EFFECTS}, and the prediction a column `se`",
    ("type1", "power"): "the prediction would need a column `p`, for true and false pairs",
    ("tested",): "a list of edges does not say which other pairs were tested",
    ("test_auc",): "no samples were held out",
}
RANKING = ("auroc", "aupr", "skeleton_aupr", "ancestor_aupr", "early_precision")


def reasons(metrics: Iterable[str], counts: Any) -> list[str]:
    """A sentence for each reason why these metrics are undefined, given the task's counts."""
    grouped: dict[str, list[str]] = {}
    for metric in metrics:
        grouped.setdefault(_reason(metric, counts._asdict()), []).append(metric)
    return [f"Undefined ({listing(names, 30)}): {why}." for why, names in grouped.items()]


def _reason(metric: str, counts: dict[str, float]) -> str:
    for names, need in NEEDS.items():
        if metric in names:
            return need
    calls = counts.get("found", counts.get("called", 0))
    if isnan(calls) and metric not in RANKING:
        column = "called" if "found" in counts else "downstream"
        return f"the prediction only ranks; a column `{column}` would say which rows are calls"
    if not counts.get("true", counts.get("causes")):
        return "the truth has nothing to find"
    if metric == "concordance":
        return "no edge has a direction in both files"
    if "causes" in counts:
        return "the prediction does not score or list the variants that are not causes"
    return "every gene or pair is true, so there is no false one to compare with"
