"""The figures and tables of a search for markers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from harness.errors import listing
from harness.metrics.summary import Z95
from harness.model import Dataset, Markers
from harness.model.names import locate
from harness.report.page import Page
from harness.report.style import COLOURS, new_figure
from harness.text import counted

MOST_CURVES, MOST_BARS, MOST_LABELS, MOST_UNFOLDED = 6, 20, 12, 12
WIDTH, HEIGHT = 2000, 500  # a Manhattan plot draws one point in each cell of such a grid
EFFECT_COLUMNS = ("chromosome", "position", "allele", "other_allele", "odds_ratio")
RATES = ["false_positive_rate", "true_positive_rate"]
FIRST = {"label": "first set", "color": COLOURS["blue"], "ms": 6, "marker": "o"}
OTHER = {"label": "only in other sets", "color": COLOURS["orange"], "ms": 8, "marker": "D"}
CAPTIONS = {
    "validation": "Stable variants are those that more than half of the splits select.",
    "cohort_differences": "How well the markers of the first split tell the two cohorts apart. An "
    "AUC of 0.5 means not at all.",
    "known": "Each known variant is tested twice: alone, and conditional on the smallest part of "
    "the first set of markers that explains its association.",
    "known_auc": "Held-out AUC in the first split, with a paired test.",
    "qc": "SNPs removed at each step, on all the samples.",
    "missingness": "The held-out AUC of a model that sees only which calls are missing. The table "
    "also counts the SNPs with missing calls, and those whose missingness differs between cases "
    "and controls (G² test, FDR 0.05).",
    "missingness_regions": "Whether the SNPs whose missingness differs are concentrated in a "
    "region (hypergeometric test, without correction for multiple testing).",
}

Tables = Mapping[str, pd.DataFrame]


def report_markers(page: Page, result: Markers, data: Dataset) -> None:
    """Add the selected markers to the page, with each evaluation that the result's tables hold."""
    wanted = result.extras.keys() - {"removed", "missingness_tests"}
    extras = {name: result.extras[name] for name in wanted}
    tables = Markers([], extras=extras).tables
    _selection(page, result, data, tables)
    if "splits" in tables:
        _accuracy(page, tables)
    if "validation" in tables:
        _validation(page, tables)
    if "known" in tables:
        page.heading("Known variants")
        _add_tables(page, tables, "known", "known_auc")
    if "qc" in tables:
        _quality(page, tables)


def _add_tables(page: Page, tables: Tables, *names: str) -> None:
    for name in (name for name in names if name in tables):
        page.table(tables[name], None, CAPTIONS[name], len(tables[name]) > MOST_UNFOLDED)


def _selection(page: Page, result: Markers, data: Dataset, tables: Tables) -> None:
    count = len(result.sets)
    page.text(
        f"{counted(count, 'set')} of markers, of {len(result.selected):,} variants in "
        f"all, selected on all {data.n:,} samples."
        if count
        else "No variable is associated with the outcome at this level."
    )
    if "minus_log10_p" in result.details:
        caption = "Each variant's association with the outcome. Selected variants are marked."
        page.figure(manhattan(result, data), "manhattan", caption)
    if count:
        rows = pd.DataFrame({"variants": [" or ".join(group) for group in result.groups]})
        sets = list(map(set, result.sets))
        rows["sets"] = [sum(not names.isdisjoint(g) for names in sets) for g in result.groups]
        caption = (
            "The variants in one row can stand in for each other. The column `sets` counts the "
            "sets that contain one of them."
        )
        if "stability" in tables:
            shares = tables["stability"].set_index("variant")["selected"]
            rows["share of splits"] = [shares[list(group)].max() for group in result.groups]
            caption += " A variant that few splits select was probably selected by chance."
        page.table(rows, None, caption, len(rows) > 30)
        _effects(page, result)


def _effects(page: Page, result: Markers) -> None:
    if "odds_ratio" not in result.details:
        return
    rows = locate(result.selected, result.variants, "marker")
    shown = [name for name in EFFECT_COLUMNS if name in result.details]
    table = pd.DataFrame({name: np.asarray(result.details[name])[rows] for name in shown})
    table.insert(0, "variant", result.selected)
    if "log_odds_se" in result.details:
        margins = np.exp(Z95 * np.asarray(result.details["log_odds_se"])[rows])
        table["lower95"] = table["odds_ratio"] / margins
        table["upper95"] = table["odds_ratio"] * margins
    if "p" in result.details:
        table["p"] = np.asarray(result.details["p"])[rows]
    caption = (
        "Each selected variant tested on its own, adjusted for any covariates. The odds ratio is "
        "for one more copy of the allele. Because the variants were selected on the same data, "
        "these estimates tend to be too large (the winner's curse)."
    )
    page.table(table, None, caption, len(table) > 30)


def manhattan(result: Markers, data: Dataset) -> Figure:
    figure, ((axes,),) = new_figure(panel=(8.2, 2.5))
    heights = result.details["minus_log10_p"]
    places, bands = _along_genome(axes, result, data)
    shown = np.flatnonzero(~np.isnan(heights))
    top = max(heights[shown].max(initial=0), 1)
    cells = np.rint(places[shown] / max(places.max(), 1) * WIDTH) * (HEIGHT + 1)
    shown = shown[np.unique(cells + np.rint(heights[shown] / top * HEIGHT), return_index=True)[1]]
    size = 2 if len(heights) > 2000 else 4
    for band, colour in enumerate(("#8c96a3", "#c3cad3")):
        rows = shown[bands[shown] % 2 == band]
        axes.plot(places[rows], heights[rows], "o", ms=size, mew=0, color=colour, rasterized=True)

    selected = locate(result.selected, result.variants, "marker")
    first = len(result.sets[0]) if result.sets else 0
    for rows, style in ((selected[first:], OTHER), (selected[:first], FIRST)):
        if len(rows):
            axes.plot(places[rows], heights[rows], ls="", mec="white", mew=0.5, zorder=3, **style)
    extent = np.array([max(places.max(), 1), top])
    _label_peaks(axes, result.selected, places[selected], heights[selected], extent)
    if first:
        axes.legend(loc="lower right", bbox_to_anchor=(1, 0.98), ncols=2, reverse=True)
    axes.set(ylabel="−log₁₀ p", ylim=(0, 1.12 * top))
    axes.margins(x=0.015)
    axes.grid(False, axis="x")
    return figure


def _along_genome(axes: Axes, result: Markers, data: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Each variant's place on the axis, and the number of its chromosome."""
    count = len(result.variants)
    if data.positions is None:
        axes.set_xlabel("Variable, in the order of the data")
        return np.arange(1.0, count + 1), np.zeros(count, int)
    loci = data.positions.of(result.variants)
    bands, names = pd.factorize(loci.chromosomes)
    extents = pd.Series(loci.starts).groupby(bands).agg(["min", "max"]).to_numpy()
    lengths = extents[:, 1] - extents[:, 0] + 1.0
    lengths += lengths.sum() / 300
    offsets = lengths.cumsum() - lengths
    wide = lengths > lengths.sum() / 70
    labels = [name.removeprefix("chr") for name in names[wide]]
    axes.set_xticks((offsets + lengths / 2)[wide], labels)
    axes.set_xlabel("Chromosome")
    return loci.starts - extents[bands, 0] + offsets[bands], bands


def _label_peaks(
    axes: Axes, names: Sequence[str], places: np.ndarray, heights: np.ndarray, size: np.ndarray
) -> None:
    """The highest few. Names at one spot share a label, which moves up past any that it covers."""
    spots: dict[tuple[float, float], list[str]] = {}
    for name, spot in zip(names, np.column_stack([places, heights]) / size):
        spots.setdefault(tuple(spot.round(2)), []).append(name)
    taken: list[tuple[float, float, float]] = []
    for x, y in sorted(spots, key=lambda spot: spot[1])[-MOST_LABELS:]:
        text = listing(spots[x, y], 3)
        width, level = 0.008 * len(text), y
        start = x + 0.01 if x + width < 1 else x - 0.01 - width
        while any(abs(level - b) < 0.06 and a - width < start < a + w for a, b, w in taken):
            level += 0.02
        taken.append((start, level, width))
        box = {"facecolor": "white", "alpha": 0.7, "pad": 0, "linewidth": 0}
        axes.text(start * size[0], level * size[1], text, size=7.5, va="bottom", bbox=box, zorder=2)


def _accuracy(page: Page, tables: Tables) -> None:
    page.heading("Accuracy and stability")
    page.text(
        "Each split repeats quality control, selection and tuning on its training samples alone, "
        "so its sets may differ from those above. A split that selects nothing has an AUC of 0.5."
    )
    splits, repeated = tables["splits"], len(tables["splits"]) > 1
    figure, (panels,) = new_figure(
        1, 1 + repeated + (repeated and "stability" in tables), (2.8, 2.8)
    )
    curves = {}
    if "models" in tables:
        for number, auc in tables["models"][["set", "auc"]][:MOST_CURVES].itertuples(index=False):
            curves[f"set {number}: {auc:.3f}"] = tables["roc"][tables["roc"]["set"] == number]
    _draw_curves(panels[0], curves, "First split")
    if repeated:
        auc = splits["auc"].dropna()
        panels[1].hist(auc, bins=min(30, 4 + len(auc) // 8), color=COLOURS["sky"], ec="white")
        panels[1].set(xlabel="Test AUC", ylabel="Splits")
        panels[1].locator_params(nbins=5)
        panels[1].set_title(f"{len(auc):,} splits: mean {auc.mean():.3f}, SD {auc.std():.3f}")
    if len(panels) > 2:
        rows = tables["stability"][:MOST_BARS][::-1]
        colours = np.where(rows["in_result"], COLOURS["blue"], COLOURS["grey"])
        panels[2].barh(
            range(len(rows)), rows["selected"], color=colours, tick_label=rows["variant"]
        )
        panels[2].set(xlim=(0, 1), xlabel="Share of splits", title="Selected in any set")
        panels[2].tick_params(axis="y", labelsize=7, length=0)
        panels[2].grid(False, axis="y")
    caption = "ROC curves on the first split's held-out samples, with their areas."
    if repeated:
        caption += (
            " The other panels show every split's AUC, and the variants most often selected, "
            "in blue if they are in the result."
        )
    page.figure(figure, "accuracy", caption)


def _validation(page: Page, tables: Tables) -> None:
    page.heading("The second cohort")
    rows, points = tables["validation"], tables["validation_roc"]
    model = rows["model"][0]
    figure, ((axes,),) = new_figure(panel=(3.2, 3.1))
    curves = {
        f"{on}: {auc:.3f}": points[(points["model"] == model) & (points["tested_on"] == on)]
        for on, auc in rows[rows["model"] == model][["tested_on", "auc"]].itertuples(index=False)
    }
    _draw_curves(axes, curves, f"Model from {model}")
    caption = "No tested sample was used in training."
    if (rows["tested_on"] == "second cohort's controls").any():
        caption += (
            " The second cohort's controls are set against held-out cases of the first, and its "
            "cases against held-out controls."
        )
    page.figure(figure, "validation", caption)
    _add_tables(page, tables, "validation", "cohort_differences")


def _quality(page: Page, tables: Tables) -> None:
    page.heading("Quality control")
    _add_tables(page, tables, "qc")
    if "missingness" in tables and tables["missingness"]["lower95"][0] > 0.5:
        page.warning(
            "Missing calls alone predict the outcome, as when cases and controls are genotyped "
            "in different batches. No test or model here takes a missing call for a value, but "
            "the calls that were made may differ between the batches too."
        )
    _add_tables(page, tables, "missingness", "missingness_regions")


def _draw_curves(axes: Axes, curves: Mapping[str, pd.DataFrame], title: str) -> None:
    axes.plot([0, 1], [0, 1], color=COLOURS["grey"], lw=0.8, ls=":")
    for place, (label, curve) in enumerate(curves.items()):
        axes.plot(*curve[RATES].to_numpy().T, label=label, lw=1.1, zorder=9 - place / 10)
    axes.set(xlabel="False-positive rate", ylabel="True-positive rate", title=title)
    axes.set(xlim=(0, 1), ylim=(0, 1.01))
    if curves:
        axes.legend(loc="lower right", fontsize=7.5, handlelength=1.2)
