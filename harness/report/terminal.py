"""What `infer` and `score` print."""

from collections.abc import Mapping

import pandas as pd

from harness.report.text import cell
from harness.terminal import print_table
from harness.text import number

ROWS_PRINTED = 15


def print_outcome(notes: list[str], table: pd.DataFrame, metrics: Mapping[str, float]) -> None:
    print(*notes, "", sep="\n")
    if len(table):
        shown = table.drop(columns="kind", errors="ignore").iloc[:ROWS_PRINTED, :8]
        rows = [list(map(cell, row)) for row in shown.itertuples(index=False)]
        print_table(list(shown.columns), rows)
    if metrics:
        print()
        print_metrics(metrics)


def print_metrics(metrics: Mapping[str, float]) -> None:
    print_table(["metric", "value"], [(key, number(value)) for key, value in metrics.items()], 1)
