"""What `infer` and `score` print."""

from collections.abc import Mapping

import pandas as pd

from harness.report.text import print_frame
from harness.terminal import print_table, say
from harness.text import counted, number

ROWS_PRINTED, FINDINGS_PRINTED = 15, 8


def print_outcome(
    notes: list[str],
    findings: Mapping[str, pd.DataFrame],
    table: pd.DataFrame,
    metrics: Mapping[str, float],
) -> None:
    say("\n".join(notes))
    for name, rows in findings.items():
        if len(rows):
            say(f"\n{name.capitalize()}:", end="")
        _print_rows(rows, name.removesuffix("s"), FINDINGS_PRINTED)
    if "kind" in table:
        between_genes, from_variants = split_by_kind(table)
        if not len(between_genes):
            say("\nNo edge between genes was called.")
        _print_rows(between_genes, "edge", ROWS_PRINTED)
        if len(from_variants):
            say(f"\nThe network also has {counted(len(from_variants), 'edge')} from variants.")
    else:
        _print_rows(table, "row", ROWS_PRINTED)
    if metrics:
        say()
        print_metrics(metrics)


def print_metrics(metrics: Mapping[str, float]) -> None:
    print_table(["metric", "value"], [(key, number(value)) for key, value in metrics.items()], 1)


def split_by_kind(edges: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The edges between genes, which are the findings, and those from variants."""
    genes, edges = edges["kind"] == "gene", edges.drop(columns="kind")
    return edges[genes], edges[~genes]


def _print_rows(table: pd.DataFrame, noun: str, most: int) -> None:
    if len(table):
        say()
        print_frame(table.iloc[:most, :8])
    if len(table) > most:
        say(f"... and {counted(len(table) - most, f'more {noun}')}.")
