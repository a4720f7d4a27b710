"""The paper's grid, scored as the paper scores it, and the pictures of it that the items share."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import harness

TOPOLOGIES = ["m0", "m1", "m2", "m3", "m4", "multiparent", "star", "layered", "complex"]
NULLS = ["m0", "m3"]  # no edge joins their genes
SIGNALS, SIZES = [0.2, 0.5, 1], [50, 200, 500, 1000]
CELL = ["topology", "signal", "n"]
METRICS = ["recall", "precision"]
LABELS = {"recall": "Recall", "precision": "Precision", "type1": "Type I error"}
QPSO = "QPSO-like"


def replicates(study: harness.Study) -> int:
    return study.size(1000, 50)


def grid(study: harness.Study) -> pd.DataFrame:
    results = study.run("grid", "mrpc_comparators", replicates=replicates(study))
    study.page.colours[QPSO] = study.page.colours["qpso"]
    return excused(study, cells_of(results), results)


def excused(study: harness.Study, cells: pd.DataFrame, results: harness.Results) -> pd.DataFrame:
    """The only edges of m0 and m3 are a variant's. The paper excuses CIT there, and so we excuse
    any added method that never calls such an edge."""
    if not (added := study.added_labels(results)):
        return cells
    edges = results.table("edges", ["method", "source", "target", "kind", "directed", "undirected"])
    edges = edges[(edges["kind"] == "variant") & (edges["directed"] + edges["undirected"] > 0)]
    genes_only = [m for m in added if m not in {*edges["method"]} and results.defines("recall", m)]
    for label in genes_only:
        study.leave_out(
            label, "calls no variant's edge, so it has no recall or precision on m0 and m3."
        )
    columns = [metric + suffix for metric in METRICS for suffix in ("", "_sd", "_se")]
    cells.loc[cells["method"].isin(genes_only) & cells["topology"].isin(NULLS), columns] = np.nan
    return cells


def cells_of(results: harness.Results) -> pd.DataFrame:
    """A row per cell and method. The variants' edges count only where the genes have none."""
    wanted = ("recall", "precision", "recall_all", "precision_all", "fpr", "seconds")
    means, sds, ses = (results.means(*wanted, value=v, fixed=True) for v in ("mean", "sd", "se"))
    cells = means[["topology", "data.signal", "data.n", "method"]].set_axis(
        [*CELL, "method"], axis=1
    )
    null = cells["topology"].isin(NULLS)
    for suffix, table in (("", means), ("_sd", sds), ("_se", ses)):
        for metric in METRICS:
            cells[metric + suffix] = table[metric].mask(null, table[f"{metric}_all"])
        cells[f"type1{suffix}"] = table["fpr"].where(null)
    cells["seconds"] = means["seconds"]
    failed = results.means("seconds", value="failed")["seconds"]
    cells["answered"] = 1 - failed / results.units["replicates"]  # the share that did not fail
    cells["method"] = cells["method"].replace("qpso", QPSO)
    return cells.sort_values("topology", key=lambda t: t.map(TOPOLOGIES.index), kind="stable")


def packages() -> pd.DataFrame:
    """The R packages on the same grid, at 200 data sets a cell."""
    return pd.read_csv(Path(__file__).with_name("packages.csv"))


def by_method(cells: pd.DataFrame, column: str) -> pd.DataFrame:
    """A row per cell, and a column per method."""
    return cells.pivot_table(column, CELL, "method", sort=False).rename_axis(columns=None)


def lead(cells: pd.DataFrame, method: str, rival: str, metric: str) -> tuple[pd.Series, pd.Series]:
    """By cell, one method's mean less the other's; and its standard error, were they unpaired."""
    means, errors = (
        by_method(cells, c)[[method, rival]].dropna() for c in (metric, f"{metric}_se")
    )
    return means[method] - means[rival], np.hypot(errors[method], errors[rival])


def claim_lead_throughout(study: harness.Study, claim: str, cells: pd.DataFrame, note: str) -> None:
    wins, behind = cells_won(cells), cells_won(cells, margin=-2)
    study.claim(
        claim,
        f"in all {len(wins)} cells",
        f"in {wins.sum()} of {len(wins)}",
        holds=bool(wins.all()),
        note="The claim holds if MRPC's recall and precision both exceed those of pc and mmhc in "
        "every cell. The number of cells in which it is behind by over two standard errors "
        f"is {(~behind).sum()}. {note}".strip(),
    )


def cells_won(cells: pd.DataFrame, margin: float = 0) -> pd.Series:
    """Where MRPC's lead over pc and mmhc exceeds this many standard errors, in both metrics."""
    cells = cells.assign(**{f"{m}_se": cells.get(f"{m}_se", 0.0) for m in METRICS})
    leads = [lead(cells, "mrpc", rival, metric) for rival in ("pc", "mmhc") for metric in METRICS]
    return pd.concat([gap > margin * se for gap, se in leads], axis=1).all(axis=1)


def chart_of(cells: pd.DataFrame, metrics: list[str], **roles: Any) -> harness.Chart:
    """The metrics by sample size, in a panel for each topology and signal."""
    rows = pd.concat(
        cells.assign(metric=LABELS[m], mean=cells[m], se=cells[f"{m}_se"]) for m in metrics
    )
    rows = rows.rename(columns={"n": "Sample size", "signal": "γ"})
    roles = roles or (
        {"col": "topology", "row": "γ"} if len({*cells["topology"]}) > 1 else {"col": "γ"}
    )
    return harness.Chart(rows, x="Sample size", **roles).legible()


def add_cells(study: harness.Study, cells: pd.DataFrame, name: str, caption: str) -> None:
    """Recall and precision for each topology, as a figure and a table."""
    study.page.chart(chart_of(cells, METRICS), name, caption)
    columns = [*CELL, "method", *(m + suffix for m in METRICS for suffix in ("", "_sd", "_se"))]
    study.page.table(cells[columns], name, "The same means.", folded=True)
