"""What `compare` prints, and its page."""

from __future__ import annotations

import textwrap
from pathlib import Path

import pandas as pd

from harness.report.chart import Chart
from harness.report.page import Page
from harness.report.references import add_references, used_by
from harness.report.text import print_frame
from harness.results.advice import COLUMNS, LEAST_REPLICATION, MOST_FALSE, Advice
from harness.terminal import say, warn

LIMITS = (
    "A twin is a simulated copy of your data. It keeps your genotypes, cis effects, main hidden "
    "factors and noise, and has a known network planted in it. It tests a method on data like "
    "yours, but cannot prove that a real edge is right."
)


def print_advice(advice: Advice) -> None:
    for note in advice.notes:
        say(note)
    say()
    print_frame(_rounded(advice.table).drop(columns=["aupr_se", "problem"]), 1)
    for row in advice.table.dropna(subset="problem").itertuples():
        warn(f"Some runs of {row.method} failed or were skipped: {row.problem}")
    say(f"\n{textwrap.fill(advice.recommendation, 100)}")


def write_advice(advice: Advice, folder: Path, command: str | None) -> None:
    page = Page(folder, "Which method to use", f"A comparison on {advice.samples:,} samples.")
    page.heading("Recommendation")
    page.text(advice.recommendation)
    page.text(LIMITS)
    page.heading("The checks")
    caption = (
        "The first two panels are from the twins, and the others are from your data. Dotted lines "
        "mark the AUPR of a random ranking, and the limits within which a method's calls are "
        "trusted."
    )
    page.chart(_chart(advice), "comparison", caption)
    table = _rounded(advice.table).dropna(axis=1, how="all")
    page.table(
        table,
        None,
        "The methods, starting with the one that ranks the planted edges best. The table is in "
        "comparison.csv.",
    )
    for name in table.columns[1:]:
        page.definition(name, COLUMNS[name])
    if advice.notes:
        page.heading("What was done to the data")
        for note in advice.notes:
            page.text(note)
    if command:
        page.heading("Repeat this")
        page.command(command)
    add_references(page, used_by(advice.results))
    page.write()


def _rounded(table: pd.DataFrame) -> pd.DataFrame:
    counts = {name: table[name].round().astype("Int64") for name in ("edges", "shuffled_edges")}
    return table.round(3).assign(**counts)


def _chart(advice: Advice) -> Chart:
    table = advice.table.assign(shuffled=advice.table["shuffled_edges"] / advice.table["edges"])
    panels = {
        "aupr": {"metric": "AUPR on the twin", "nominal": advice.chance, "se": table["aupr_se"]},
        "fdr": {"metric": "False discovery rate on the twin", "nominal": MOST_FALSE},
        "replication": {
            "metric": "Calls that the other half repeats",
            "nominal": LEAST_REPLICATION,
        },
        "edges": {"metric": "Calls on your data"},
        "shuffled": {"metric": "Calls after shuffling genotypes, for each call"},
    }
    rows = [table[["method"]].assign(mean=table[key], **about) for key, about in panels.items()]
    return Chart(pd.concat(rows).astype({"mean": float}), x="method", kind="bar")
