"""What `infer` writes and prints."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from harness.analysis.job import Job
from harness.analysis.sets import TESTED, SetResults
from harness.files.networks import write_graphml
from harness.files.output import write_csv
from harness.files.results import write_scores, write_tables
from harness.model import Network
from harness.plugins.options import show
from harness.plugins.plugin import Plugin
from harness.report.text import cell
from harness.terminal import print_table
from harness.text import counted, number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_IN_GRAPHML = 200_000  # edges
MOST_SETS_DRAWN = 100
ROWS_PRINTED = 15
KEY = (
    "The inferred network. A square is a variant. A line without an arrow joins two nodes whose "
    "order the method does not settle."
)


def write_output(
    job: Job, folder: Path, additions: Iterable[Callable[..., None]]
) -> tuple[pd.DataFrame, dict[str, float]]:
    """Every file of the output folder. Returns the main table and the metrics."""
    result, table, metrics = job.result, job.result.table, job.metrics()
    job.notes += result.notes
    if isinstance(result, Network):
        job.notes += _coverage(result)
    write_tables(result.tables | job.tables, folder, job.notes)
    if further := sorted(file.name for file in folder.iterdir() if file.is_file()):
        job.notes.append(f"Further tables: {', '.join(further)}.")
    write_csv(table, folder / result.file_name)
    write_scores(result, folder, job.notes, job.arguments.all_scores)
    if metrics:
        write_csv(metric_table(metrics, job.task)[["metric", "value"]], folder / "metrics.csv")
    if isinstance(result, Network | SetResults):
        if len(table) <= MOST_IN_GRAPHML:
            write_graphml(table, _kinds(result), folder / "network.graphml")
        else:
            job.notes.append(f"{len(table):,} edges are too many for GraphML; edges.csv has them.")
    if job.arguments.report:
        _write_page(job, folder, table, metrics, additions)
    return table, metrics


def print_outcome(job: Job, table: pd.DataFrame, metrics: Mapping[str, float]) -> None:
    print(*job.notes, "", sep="\n")
    if len(table):
        shown = table.drop(columns="kind", errors="ignore").iloc[:ROWS_PRINTED, :8]
        rows = [list(map(cell, row)) for row in shown.itertuples(index=False)]
        print_table(list(shown.columns), rows)
    if metrics:
        print()
        print_metrics(metrics)
    out, name = job.arguments.out, job.result.file_name
    print(f"\n{counted(len(table), 'row')} in {out / name}")
    if job.arguments.report:
        print(f"Report: {out / 'report.html'}")


def metric_table(metrics: Mapping[str, float], task: Plugin) -> pd.DataFrame:
    described = task.traits.get("metrics", {})
    rows = [(key, value, described.get(key, {}).get("help", "")) for key, value in metrics.items()]
    return pd.DataFrame(rows, columns=["metric", "value", "meaning"])


def print_metrics(metrics: Mapping[str, float]) -> None:
    print_table(["metric", "value"], [(key, number(value)) for key, value in metrics.items()], 1)


def _write_page(
    job: Job,
    folder: Path,
    table: pd.DataFrame,
    metrics: Mapping[str, float],
    additions: Iterable[Callable[..., None]],
) -> None:
    from harness.report.page import Page
    from harness.report.style import house_style

    result, method = job.result, job.configured.plugin
    options = ", ".join(f"{key}={show(value)}" for key, value in job.configured.options.items())
    with house_style():
        page = Page(folder, f"{method.name} on your data", method.traits.get("summary", ""))
        if isinstance(result, SetResults):
            untested = result.status["set"][result.status["status"] != TESTED]
            if len(untested):
                page.warning(f"{len(untested):,} sets were not tested; they are listed below.")
        if figure := _picture(job):
            page.figure(figure, "network", KEY)
        for plugin in (job.task, method):
            if (add := plugin.hook("report")) and not isinstance(result, SetResults):
                add(page, result, job.data)
        for add in additions:
            add(job, page)
        page.heading(Path(result.file_name).stem.capitalize())
        page.table(table, None, f"{len(table):,} rows, as in {result.file_name}.", len(table) > 30)
        if isinstance(result, SetResults):
            status = result.status.sort_values("status", kind="stable")
            page.table(status, None, "Each set, as in sets.csv.", len(status) > 30)
        if metrics:
            page.heading("Against the truth")
            page.table(metric_table(metrics, job.task), None, f"From {job.arguments.truth}.")
        page.heading("What was done")
        for note in job.notes:
            page.text(note)
        if options:
            page.text(f"Options of {method.name}: {options}.")
        page.command(job.arguments.command_line)
        page.write()


def _picture(job: Job) -> Figure | None:
    from harness.report.graph import draw_network
    from harness.report.sets import MOST_NODES, draw_sets

    result = job.result
    if isinstance(result, SetResults):
        if len(result.networks) > MOST_SETS_DRAWN:
            job.notes.append(f"The picture shows the first {MOST_SETS_DRAWN} sets.")
            result = replace(result, networks=dict([*result.networks.items()][:MOST_SETS_DRAWN]))
        if all(len(network.names) <= MOST_NODES for network in result.networks.values()):
            return draw_sets(result.networks.values())
        result = result.merged()
    return draw_network(result, **job.drawing) if isinstance(result, Network) else None


def _kinds(result: Network | SetResults) -> dict[str, str]:
    if isinstance(result, SetResults):
        return result.kinds
    variants = dict.fromkeys(result.names[: result.variants], "variant")
    return variants | dict.fromkeys(result.genes, "gene")


def _coverage(network: Network) -> list[str]:
    """So that a pair which was not tested is not taken for a pair without an edge."""
    notes = ["The method scores pairs and calls no edge: see scores.csv."] * (network.calls is None)
    if network.tested is not None:
        block = network.tested[network.variants :, network.variants :]
        tested, pairs = block.sum() - block.trace(), block.size - len(block)
        if tested < pairs:
            notes.append(
                f"Tested {tested:,} of {pairs:,} ordered pairs of genes. Among the others, "
                "a missing edge is no evidence."
            )
    return notes
