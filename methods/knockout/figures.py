"""The figures that `infer marginal_ko` adds to its report."""

from itertools import combinations

import numpy as np
import pandas as pd

from harness.model import Dataset, Targets
from harness.report.chart import Chart
from harness.report.page import Page
from harness.report.targets import with_calls

from .limma import limma

MOST_COMPARED = 50
SCATTER = (
    "Each gene's evidence according to the two methods. A gene at the upper left has less "
    "variance in the knock-outs, but no clear change in its mean. A gene at the lower right "
    "changes in a way that its relation to the knocked-out gene in the wild type does not predict."
)
OVERLAP = (
    "The number of top genes that each pair of rankings has in common. The dotted line marks full "
    "agreement."
)


def against_limma(page: Page, result: Targets, data: Dataset) -> None:
    """Figures 8 and 9 of Monneret et al., on the user's data."""
    classical = limma(data, fdr=0.05).table[["gene", "score", "log_fold_change"]]
    table = result.table.merge(classical, on="gene", suffixes=("", "_limma"))
    table = table.dropna(subset=["score", "score_limma"])
    if len(table) < 2:
        return
    page.heading("Against limma")
    x, y = "−log₁₀ p, limma", "−log₁₀ Bayes factor"
    genes = with_calls(table).rename(columns={"score_limma": x, "score": y})
    page.chart(Chart(genes, y, x=x, hue="Call", kind="scatter"), "against_limma", SCATTER)

    strengths = {
        "Bayes factor": table["score"],
        "limma's p": table["score_limma"],
        "|total effect|": table["effect"].abs(),
        "|log fold change|": table["log_fold_change"].abs(),
    }
    ranks = pd.DataFrame(strengths).rank(method="first", ascending=False)
    lengths = np.arange(1, min(MOST_COMPARED, len(table)) + 1)
    shared = {
        f"{one} and {other}": np.sort(ranks[[one, other]].max(axis=1)).searchsorted(
            lengths, "right"
        )
        for one, other in combinations(ranks, 2)
    }
    x, y = "Top genes of each ranking", "Genes in both"
    rows = pd.DataFrame({x: lengths, **shared}).melt(x, None, "Rankings", y)
    page.chart(Chart(rows.assign(nominal=rows[x]), y, x=x, hue="Rankings"), "shared_ranks", OVERLAP)
