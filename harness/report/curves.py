"""ROC and precision-recall curves, from the scores binned by truth."""

from __future__ import annotations

import numpy as np

from harness.report.examples import example_cells
from harness.report.page import Page
from harness.report.style import add_legend, method_styles, new_figure
from harness.results.folder import Results

COLUMNS = 5
RECALLS = np.linspace(0, 1, 201)[1:]


def add_ranking_curves(page: Page, results: Results) -> None:
    scores = results.table("scores", ["unit", "score", "true", "false"])
    totals = scores.groupby("unit")[["true", "false"]].transform("sum")
    scores = scores[(totals > 0).all(axis=1)].sort_values("score", ascending=False)
    if not (examples := example_cells(results, scores)):
        return
    columns, bands = min(len(examples), COLUMNS), -(-len(examples) // COLUMNS)
    single = len(examples) == 1
    figure, grid = new_figure(*(1, 2) if single else (2 * bands, columns), panel=(2.3, 2.2))
    grid = grid.T if single else grid
    styles = {
        label: style | {"marker": ""} for label, style in method_styles(results.methods).items()
    }
    for place in range(len(examples), bands * columns):
        for axes in grid[-2:, place % COLUMNS]:
            axes.remove()
    for place, (title, units) in enumerate(examples.items()):
        band, column = divmod(place, COLUMNS)
        roc, curve = grid[2 * band : 2 * band + 2, column]
        for unit, method in zip(units["unit"], units["method"]):
            bins = scores[scores["unit"] == unit]
            true, false = (np.append(0, bins[key].cumsum()) for key in ("true", "false"))
            roc.plot(false / false[-1], true / true[-1], **styles[method])
            curve.plot(RECALLS, _precision_at(RECALLS * true[-1], true, false), **styles[method])
        roc.axline((0, 0), slope=1, color="#BBBBBB", linewidth=0.7, zorder=1)
        limits = {"xlim": (-0.03, 1.03), "ylim": (-0.03, 1.03)}
        roc.set(title=title, xlabel="False-positive rate", **limits)
        curve.set(title=title if single else "", xlabel="Recall", **limits)
        if column == 0:
            roc.set_ylabel("True-positive rate")
            curve.set_ylabel("Precision")
    add_legend(figure, styles)
    page.heading("Ranking")
    caption = (
        "ROC and precision-recall curves of the scores, pooled over the replicates of one cell."
    )
    page.figure(figure, "roc_and_precision_recall", caption)


def _precision_at(hits: np.ndarray, true: np.ndarray, false: np.ndarray) -> np.ndarray:
    """Within a bin, true and false items arrive at a steady rate."""
    after = np.searchsorted(true, hits)
    share = (hits - true[after - 1]) / (true[after] - true[after - 1])
    return hits / (hits + false[after - 1] + share * (false[after] - false[after - 1]))
