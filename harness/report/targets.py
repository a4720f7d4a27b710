"""The figures of `infer` for the targets of a knock-out."""

from __future__ import annotations

import numpy as np
import pandas as pd

from harness.model import Dataset, Targets
from harness.report.chart import Chart
from harness.report.page import Page
from harness.report.style import COLOURS

MOST_DRAWN = 25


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
    genes = with_calls(top).assign(Gene=top["gene"], nominal=0.0)
    rows = pd.concat(
        genes.assign(metric=label, mean=top[key], se=top.get(f"{key}_se", np.nan))
        for key, label in sizes.items()
        if key in top
    )
    caption = f"The first {len(top)} of {len(result.genes):,} genes."
    if "effect" in top and top["effect"].notna().any():
        caption += (
            " A total effect is the change in a gene's expression for each unit increase in "
            f"{data.knockout}."
        )
    if "effect_se" in top:
        caption += " Bars are 95% intervals."
    page.chart(Chart(rows, x="Gene", hue="Call", kind="point"), "ranked_genes", caption)


def with_calls(table: pd.DataFrame) -> pd.DataFrame:
    """With each gene's call in words, and its colour."""
    called = table["downstream"].eq(True)
    calls = np.where(called, "downstream", "not called")
    return table.assign(Call=calls, colour=np.where(called, COLOURS["red"], COLOURS["grey"]))
