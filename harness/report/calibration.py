"""Whether p-values and probabilities mean what they say."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import pandas as pd
from matplotlib.figure import Figure

from harness.metrics.calibration import fdr_curve, level_curve, probability_curve, qq_curve
from harness.report.examples import example_cells
from harness.report.page import Page
from harness.report.plots import plot_lines
from harness.report.style import method_styles
from harness.results.folder import Results

MOST_PANELS = 5
CURVES: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {
    "qq": qq_curve,
    "calibration_of_p": level_curve,
    "fdr": fdr_curve,
    "calibration": probability_curve,
}
CAPTIONS = {
    "qq": "The p-values of pairs without an effect, against those of a valid test. A line above "
    "the dotted one makes too many false discoveries.",
    "calibration_of_p": "How often a pair without an effect is rejected at each level.",
    "fdr": "The mean share of false discoveries in a data set, against the rate that was asked "
    "for. Pairs are chosen from p-values by Benjamini and Hochberg's rule, and from probabilities "
    "by their expected share of errors.",
    "calibration": "How many of the ordered pairs with a given probability have an effect, with "
    "95% intervals.",
}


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
        if figure := plot_calibration(results, name, dict(examples)):
            page.figure(figure, name, CAPTIONS[name])


def plot_calibration(
    results: Results, kind: str, panels: Mapping[str, pd.DataFrame]
) -> Figure | None:
    """A "qq", "calibration_of_p", "fdr" or "calibration" figure; None if nothing is to be drawn.

    `panels` holds each panel's title, and the rows of `results.units` for one cell.
    """
    rows = results.table("calibration", ["unit", "measure", "value", "true", "false"])
    curves = [
        curve.assign(method=method, panel=title)
        for title, units in panels.items()
        for unit, method in zip(units["unit"], units["method"])
        if len(curve := CURVES[kind](rows[rows["unit"] == unit]))
    ]
    if not curves:
        return None
    x, y = curves[0].columns[:2]
    table = pd.concat(curves, ignore_index=True)
    styles = method_styles(results.methods)
    return plot_lines(
        table, x, y, col="panel", styles=styles, share_y=kind != "qq", continuous=True
    )
