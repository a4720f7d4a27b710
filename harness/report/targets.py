"""The figures of `infer` for the targets of a knock-out."""

from __future__ import annotations

from itertools import combinations

import numpy as np
import pandas as pd

from harness.analysis.inference import infer
from harness.model import Dataset, Targets
from harness.report.lines import Z95
from harness.report.page import Page
from harness.report.style import COLOURS, add_legend, new_figure

MOST_DRAWN, MOST_COMPARED = 25, 50
LONGEST_NAME = 30
CALLS = {
    "downstream": {"color": COLOURS["red"], "marker": "o", "linestyle": "none"},
    "not called": {"color": COLOURS["grey"], "marker": "o", "linestyle": "none"},
}


def ranked_genes(page: Page, result: Targets, data: Dataset) -> None:
    """The leading genes' scores, and their effects or fold changes where the method gives them."""
    if result.downstream is not None:
        called, tested = result.downstream.sum(), np.count_nonzero(~np.isnan(result.ranks))
        source = data.knockout or "the knock-out"
        page.text(f"Called downstream of {source}: {called:,} of the {tested:,} genes tested.")
    for note in result.notes:
        page.warning(note)
    top = result.table.dropna(subset="score").head(MOST_DRAWN)
    if top.empty:
        return
    sizes = {"score": "Score", "effect": "Total effect", "log_fold_change": "Log fold change"}
    sizes = {key: label for key, label in sizes.items() if key in top and top[key].notna().any()}
    figure, axes = new_figure(1, len(sizes), (3.2, 0.4 + 0.16 * len(top)), sharey=True)
    for panel, (key, label) in zip(axes[0], sizes.items()):
        panel.axvline(0, color=COLOURS["black"], linewidth=0.7)
        for rows, style in _by_call(top):
            errors = Z95 * rows["effect_se"] if key == "effect" and "effect_se" in rows else None
            panel.errorbar(rows[key], rows.index, xerr=errors, elinewidth=1, **style)
        panel.set_xlabel(label)
    axes[0, 0].set_yticks(top.index, [_shortened(gene) for gene in top["gene"]])
    axes[0, 0].set_ylim(len(top) - 0.5, -0.5)
    add_legend(figure, CALLS)
    caption = f"The first {len(top)} of {len(result.genes):,} genes."
    if "effect" in sizes:
        caption += f" A total effect is the change for one unit more of {data.knockout}."
    page.figure(figure, "ranked_genes", caption + " Bars are 95% intervals." * ("effect_se" in top))


def against_limma(page: Page, result: Targets, data: Dataset) -> None:
    """Figures 8 and 9 of Monneret et al., on the user's data."""
    classical = infer("limma", data).table[["gene", "score", "log_fold_change"]]
    table = result.table.merge(classical, on="gene", suffixes=("", "_limma"))
    table = table.dropna(subset=["score", "score_limma"])
    if len(table) < 2:
        return
    page.heading("Against limma")
    figure, axes = new_figure(panel=(4.4, 3.2))
    for rows, style in reversed(_by_call(table)):
        size = 4 if len(table) < 500 else 1.5
        axes[0, 0].plot(rows["score_limma"], rows["score"], ms=size, rasterized=True, **style)
    axes[0, 0].set(xlabel="−log₁₀ p, limma", ylabel="−log₁₀ Bayes factor")
    add_legend(figure, CALLS)
    page.figure(figure, "against_limma", SCATTER)

    strengths = {
        "Bayes factor": table["score"],
        "limma's p": table["score_limma"],
        "|total effect|": table["effect"].abs(),
        "|log fold change|": table["log_fold_change"].abs(),
    }
    ranks = pd.DataFrame(strengths).rank(method="first", ascending=False)
    lengths = np.arange(1, min(MOST_COMPARED, len(table)) + 1)
    figure, axes = new_figure(panel=(6.4, 3.2))
    styles = {}
    for (one, other), colour in zip(combinations(ranks, 2), COLOURS.values()):
        entries = np.sort(np.maximum(ranks[one], ranks[other]))
        style = styles[f"{one} and {other}"] = {"color": colour}
        axes[0, 0].plot(lengths, entries.searchsorted(lengths, "right"), **style)
    axes[0, 0].plot(lengths, lengths, color=COLOURS["grey"], linestyle=":", zorder=1)
    axes[0, 0].set(xlabel="Genes at the top of each ranking", ylabel="Genes in both")
    add_legend(figure, styles)
    page.figure(figure, "shared_ranks", OVERLAP)


def _by_call(table: pd.DataFrame) -> list[tuple[pd.DataFrame, dict[str, str]]]:
    called = table["downstream"].eq(True)
    return list(zip((table[called], table[~called]), CALLS.values()))


def _shortened(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


SCATTER = (
    "Each gene's evidence by the two methods. A gene high on the left loses variance in the "
    "knock-outs without a clear change of mean; one low on the right changes in a way that its "
    "wild-type relation to the knocked-out gene does not predict."
)
OVERLAP = "How many leading genes each two rankings share. The dotted line is full agreement."
