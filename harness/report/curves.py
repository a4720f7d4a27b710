"""How well scores rank the pairs, and whether p-values and probabilities mean what they say."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import pandas as pd

from harness.metrics import calibration, curves
from harness.report.chart import MOST_LINES, Chart
from harness.report.examples import example_cells
from harness.report.page import Page
from harness.results.folder import Results

MOST_PANELS, MOST_METHODS = 5, 40
CURVES: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {
    "qq": calibration.qq_curve,
    "calibration_of_p": calibration.level_curve,
    "fdr": calibration.fdr_curve,
    "calibration": calibration.probability_curve,
    "roc_and_precision_recall": curves.ranking_curves,
}
CAPTIONS = {
    "qq": "The p-values of pairs without an effect, against those expected of a valid test. A "
    "method whose line is above the dotted one gives too many small p-values.",
    "calibration_of_p": "How often a pair without an effect is rejected at each level.",
    "fdr": "The mean share of false discoveries in a data set, against the rate that was asked "
    "for. If a method gives p-values, pairs are called by the Benjamini-Hochberg "
    "procedure. If it gives probabilities, the best pairs are called until their expected "
    "share of errors reaches that rate.",
    "calibration": "Among the ordered pairs that were given a certain probability, the share that "
    "truly have an effect, with 95% intervals.",
}
SOME_CELLS = (
    " This shows {:,} of {:,} such cells, at the middle value of each setting. The others may "
    "differ, so read the summary table too."
)


def add_calibration(page: Page, results: Results) -> None:
    rows = results.table("calibration", ["unit", "measure", "value", "true", "false"])
    if not len(rows):
        return
    page.heading("Calibration")
    pairs = rows[rows["measure"].isin(["p", "probability"])]
    with_effects = pairs["unit"].isin(pairs["unit"][pairs["true"] > 0])
    nulls = (pairs["measure"] == "p") & (pairs["false"] > 0)
    probabilities = pairs["measure"] == "probability"
    sources = {  # the rows that each figure can use, and those of the cells that suit it best
        "qq": (nulls, ~with_effects),
        "calibration_of_p": (nulls, ~with_effects),
        "fdr": (nulls | probabilities, with_effects),
        "calibration": (probabilities, with_effects),
    }
    for name, (usable, best) in sources.items():
        source = pairs[usable & best] if (usable & best).any() else pairs[usable]
        examples = [*example_cells(results, source).items()][:MOST_PANELS]
        cells = results.units.loc[results.units["unit"].isin(source["unit"]), "cell"].nunique()
        some = SOME_CELLS.format(len(examples), cells) if cells > len(examples) else ""
        add_curves(page, rows, name, dict(examples), CAPTIONS[name] + some)


def add_ranking_curves(page: Page, results: Results) -> None:
    scores = results.table("scores", ["unit", "score", "true", "false"])
    scores = scores[(scores.groupby("unit")[["true", "false"]].transform("sum") > 0).all(axis=1)]
    if examples := example_cells(results, scores):
        page.heading("Ranking")
        caption = "ROC and precision-recall curves, pooled over the replicates of one cell."
        add_curves(page, scores, "roc_and_precision_recall", examples, caption)


def add_curves(
    page: Page, counts: pd.DataFrame, name: str, cells: Mapping[str, pd.DataFrame], caption: str
) -> None:
    """Add a figure of calibration or ROC curves to the page.

    `name` says which of CURVES to draw from the table `counts`. `cells` maps each panel's title to
    its rows of `results.units`.

    Methods that are too many for one panel get a panel each, with a line for each cell.
    """
    by_unit = dict(iter(counts.groupby("unit")))
    parts = [
        curve.assign(method=method, Cell=title)
        for title, units in cells.items()
        for unit, method in zip(units["unit"][:MOST_METHODS], units["method"])
        if unit in by_unit and len(curve := CURVES[name](by_unit[unit]))
    ]
    if parts:
        table, (x, y) = pd.concat(parts, ignore_index=True), parts[0].columns[:2]
        hue, col = "method", "Cell"
        if table["method"].nunique() > MOST_LINES:
            hue, col, table["Cell"] = col, hue, table["Cell"].str.replace("\n", ", ")
        chart = Chart(table, y, x=x, hue=hue, col=col, kind="curve", free=name == "qq")
        if max(map(len, cells.values())) > MOST_METHODS:
            caption += f" Only the first {MOST_METHODS} methods are shown."
        page.chart(chart, name, caption)
