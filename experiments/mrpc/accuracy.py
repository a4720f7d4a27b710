"""Recall and precision on the paper's grid: Figure 4, and Tables S2 and S3."""

from __future__ import annotations

import numpy as np
import pandas as pd

import harness

from .cells import (
    METRICS,
    NULLS,
    QPSO,
    by_method,
    cells_won,
    chart_of,
    claim_lead_throughout,
    grid,
    packages,
)

PUBLISHED_MEDIAN = 0.82
PUBLISHED_ORDER = ["mrpc", "mmhc", "pc", "findr", "cit"]
ALL, SMALL = "all nine", "without complex"
SCOPES = {ALL: [], SMALL: ["complex"], "without m0, m3 and complex": [*NULLS, "complex"]}


def figure4(study: harness.Study) -> None:
    cells = grid(study)
    # The paper does not apply CIT or QPSO to the null graphs.
    cells = cells[~(cells["topology"].isin(NULLS) & cells["method"].isin(["cit", QPSO]))]
    medians = _medians(_with_failures(cells)).reindex(cells["method"].unique(), level="method")
    caption = "Edges from variants count only in m0 and m3, and an empty graph has precision 0."
    study.page.chart(chart_of(cells, METRICS), "figure4", caption)
    rows = medians.loc[ALL].reset_index().melt("method", METRICS, "metric", "mean")
    chart = harness.Chart(rows.assign(metric="Median " + rows["metric"]), x="method", kind="bar")
    study.page.chart(chart, "medians", "The medians of those means, over all nine graphs.")
    study.page.table(
        medians.reset_index(),
        "medians",
        "Each value is the median, over the cells, of the mean in each cell. findr and CIT are "
        "not run on the complex graph, and m0 and m3 do not count for CIT and QPSO. Only the last "
        "block therefore compares all methods on the same cells. A run that failed counts as 0.",
    )
    _claim_medians(study, medians)
    _claim_order(study, medians.loc[ALL])
    _claim_conservative(study, medians.loc[ALL], cells)
    theirs = cells_won(packages().query("topology == 'complex'")).sum()
    claim_lead_throughout(
        study,
        "MRPC beats pc and mmhc throughout the complex graph",
        cells[cells["topology"] == "complex"],
        f"In the R packages' rerun it leads in {theirs}.",
    )


def table_s2(study: harness.Study) -> None:
    _add_table(study, "recall", "table_s2")


def table_s3(study: harness.Study) -> None:
    _add_table(study, "precision", "table_s3")


def _add_table(study: harness.Study, metric: str, name: str) -> None:
    cells = grid(study)
    means, sds = by_method(cells, metric), by_method(cells, f"{metric}_sd")
    theirs = by_method(packages(), metric).add_prefix("R ")
    table = means.join(sds.add_suffix(" SD")).join(theirs).reset_index()
    caption = f"The mean and SD of {metric} over the data sets, and the R packages' mean."
    study.page.table(table, name, caption, folded=True, compared=(metric, means.columns))


def _with_failures(cells: pd.DataFrame) -> pd.DataFrame:
    """A failed run scores 0, or a method would gain by failing in the hard cells."""
    share = cells["answered"]
    columns = [metric + suffix for metric in METRICS for suffix in ("", "_se")]
    return cells.assign(**{name: (cells[name] * share).mask(share == 0, 0) for name in columns})


def _medians(cells: pd.DataFrame) -> pd.DataFrame:
    """A median's Monte Carlo error comes from redrawing each cell's mean within its own."""
    rng, rerun, rows = np.random.default_rng(0), packages(), []
    for scope, left_out in SCOPES.items():
        ours, theirs = (table[~table["topology"].isin(left_out)] for table in (cells, rerun))
        for method, own in ours.groupby("method", sort=False):
            row = {"topologies": scope, "method": method, "cells": own["recall"].count()}
            for metric in METRICS:
                known = own.dropna(subset=metric)
                draws = rng.normal(known[metric], known[f"{metric}_se"], (1000, len(known)))
                row[metric] = known[metric].median()
                row[f"{metric}_se"] = np.median(draws, axis=1).std() if len(known) else np.nan
            rows.append(
                row | dict(theirs[theirs["method"] == method][METRICS].median().add_prefix("R "))
            )
    return pd.DataFrame(rows).set_index(["topologies", "method"])


def _claim_medians(study: harness.Study, medians: pd.DataFrame) -> None:
    for scope, words in ((ALL, "over all nine graphs"), (SMALL, "without the complex graph")):
        row = medians.loc[scope].loc["mrpc"]
        for metric in METRICS:
            study.claim(
                f"MRPC's median {metric} is above 0.82, {words}",
                f"> {PUBLISHED_MEDIAN}",
                row[metric],
                row[f"{metric}_se"],
                holds=study.weigh(row[metric] - PUBLISHED_MEDIAN, row[f"{metric}_se"]),
                note=f"Holds if the median of the cells' means clearly exceeds {PUBLISHED_MEDIAN}. "
                f"The R package's rerun gives {row[f'R {metric}']:.3f}.",
            )


def _claim_order(study: harness.Study, medians: pd.DataFrame) -> None:
    for claim, order, illustrative in (
        ("By those medians MRPC leads, then mmhc, pc, findr and CIT", PUBLISHED_ORDER, False),
        ("QPSO comes between mmhc and pc", ["mmhc", QPSO, "pc"], True),
    ):
        own = medians.loc[order]
        orders = [list(own[metric].sort_values(ascending=False).index) for metric in METRICS]
        errors = own[["recall_se", "precision_se"]].to_numpy()
        leads = -np.diff(own[METRICS], axis=0) / np.hypot(errors[:-1], errors[1:]).clip(1e-9)
        values = ", ".join(f"{m} {r:.3f} and {p:.3f}" for m, r, p in own[METRICS].itertuples())
        study.claim(
            claim,
            ", ".join(order),
            ", ".join(orders[leads.min(axis=0).argmin()]),  # by the metric that agrees least
            holds=study.weigh(leads, 1),
            illustrative=illustrative,
            note="Both medians must clearly fall in the published order. "
            f"Recall and precision: {values}. Standard errors are at most "
            f"{own[['recall_se', 'precision_se']].max(axis=None):.3f}.",
        )


def _claim_conservative(study: harness.Study, medians: pd.DataFrame, cells: pd.DataFrame) -> None:
    default, conservative = medians.loc["pc"], medians.loc["pc_conservative"]
    gaps = (default - conservative)[METRICS]
    errors = {m: np.hypot(default[f"{m}_se"], conservative[f"{m}_se"]) for m in METRICS}
    least = gaps.idxmin()
    means = cells.groupby("method")[METRICS].mean()
    recall, precision = means.loc["pc"] - means.loc["pc_conservative"]
    study.claim(
        "Default pc beats conservative pc",
        "> 0",
        gaps[least],
        errors[least],
        holds=study.weigh(gaps, list(errors.values())),
        note="Holds if both of the default's medians are clearly higher; the smaller lead is shown "
        f"({least}). On average over the cells the lead "
        f"is {recall:+.3f} in recall and {precision:+.3f} in precision.",
    )
