"""The report of `infer`."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from harness.analysis.analyse import Analysis
from harness.analysis.sets import TESTED, SetResults
from harness.model import Network
from harness.plugins.catalog import built_in, spec_of
from harness.plugins.options import show
from harness.plugins.sources import BuiltIn
from harness.plugins.task import metrics_of
from harness.report.diagnostics import add_data_check
from harness.report.gene import add_gene
from harness.report.graph import Picture, draw_graphs, draw_network, strokes_of
from harness.report.layout import in_a_ring
from harness.report.page import Page
from harness.report.references import add_references
from harness.report.style import house_style
from harness.report.terminal import split_by_kind
from harness.text import counted

MOST_SETS_DRAWN, MOST_IN_A_RING = 100, 8
SIGNIFICANT = 0.05
KEY = (
    "The inferred network. A square is a variant. A line without an arrow is an edge whose "
    "direction the method could not determine."
)
CAPTIONS = {
    "confounders": "Principal components that correlate with a variant or gene.",
    "confounder_changes": "The edges that changed once those components were allowed for.",
    "replication": "Each edge's partial correlation in both cohorts, and what became of the edge "
    "when the method was run again on the second cohort.",
}


@house_style()
def write_report(
    analysis: Analysis, table: pd.DataFrame, notes: list[str], command: str, folder: Path
) -> None:
    result, method = analysis.result, analysis.method.plugin
    page = Page(folder, f"{method.name} on your data", method.about.summary)
    add_data_check(page, analysis)
    page.heading("The result")
    if isinstance(result, SetResults):
        _add_sets(page, result)
    else:
        if isinstance(result, Network):
            found = analysis.clusters
            figure = (
                draw_network(result, found.groups, found.numbered)
                if found
                else draw_network(result)
            )
            page.figure(figure, "network", KEY)
        for figures in filter(
            None, (built_in("task", result.task).about.report, method.about.report)
        ):
            BuiltIn(figures).load()(page, result, analysis.data)
    _add_findings(page, analysis, table)
    if isinstance(result, SetResults):
        status = result.status.sort_values("status", kind="stable")
        page.table(status, None, "Each set, as in sets.csv.", len(status) > 30)
    if isinstance(result, Network):
        for gene in analysis.genes:
            window = analysis.steps.preparation.cis_window
            add_gene(page, gene, result, analysis.data, analysis.given, window)
    _add_clusters(page, analysis)
    _add_evidence(page, analysis)
    if analysis.truth:
        described = metrics_of(analysis.truth.task)
        rows = [(key, value, described[key].help) for key, value in analysis.metrics.items()]
        page.heading("Against the truth")
        page.table(
            pd.DataFrame(rows, columns=["metric", "value", "meaning"]), None, "As in metrics.csv."
        )
    page.heading("What was done")
    for note in notes:
        page.text(note)
    if options := [f"{key}={show(value)}" for key, value in analysis.method.options.items()]:
        page.text(f"Options of {method.name}: {', '.join(options)}.")
    page.command(command)
    add_references(page, [("method", spec_of(method))])
    page.write()


def _add_findings(page: Page, analysis: Analysis, table: pd.DataFrame) -> None:
    """A network's regulators and the edges between its genes come before its cis-eQTLs."""
    file = analysis.result.file_name
    parts = {Path(file).stem.capitalize(): (table, file)}
    if "kind" in table:
        between_genes, from_variants = split_by_kind(table)
        parts = {
            name.capitalize(): (rows, f"{name}.csv") for name, rows in analysis.findings.items()
        }
        parts["Edges between genes"] = between_genes, file
        parts["Edges from variants"] = from_variants, file
    for heading, (rows, source) in parts.items():
        if len(rows):
            page.heading(heading)
            page.table(rows, None, f"{counted(len(rows), 'row')}, as in {source}.", len(rows) > 30)


def _add_sets(page: Page, result: SetResults) -> None:
    if untested := (result.status["status"] != TESTED).sum():
        page.warning(f"{untested:,} sets were not tested; they are listed below.")
    drawn, caption = dict([*result.networks.items()][:MOST_SETS_DRAWN]), KEY
    if len(drawn) < len(result.networks):
        caption += f" The picture shows the first {MOST_SETS_DRAWN} sets."
    if all(len(network.names) <= MOST_IN_A_RING for network in drawn.values()):
        rings = [in_a_ring(own.names, own.names[: own.variants]) for own in drawn.values()]
        strokes = [strokes_of(network)[0] for network in drawn.values()]
        figure = draw_graphs([*map(Picture, rings, strokes)])
    else:
        figure = draw_network(SetResults(drawn, result.status).merged())
    page.figure(figure, "network", caption)


def _add_clusters(page: Page, analysis: Analysis) -> None:
    if not (analysis.clusters and analysis.clusters.numbered):
        return
    page.heading("Clusters")
    caption = (
        f"Louvain clusters of more than {analysis.clusters.larger_than} genes, and their hubs."
    )
    page.table(analysis.tables["cluster_summary"], None, f"{caption} clusters.csv has every gene.")
    if (tests := analysis.tables.get("enrichment")) is not None:
        found = tests[tests["fdr"] < SIGNIFICANT].drop(columns="genes")
        if len(found):
            best = found.groupby("cluster").head(5).sort_values("cluster", kind="stable")
            caption = f"Each cluster's best gene sets at a false discovery rate of {SIGNIFICANT}."
            page.table(best, None, f"{caption} enrichment.csv has them all.")
        else:
            page.text(f"No gene set is enriched at a false discovery rate of {SIGNIFICANT}.")


def _add_evidence(page: Page, analysis: Analysis) -> None:
    if not (evidence := analysis.steps.evidence):
        return
    page.heading("Evidence for the edges")
    if evidence.bootstrap:
        page.text(
            f"An edge's support, shown on the picture, is the share of the {evidence.bootstrap:,} "
            "bootstrap resamples in which it was found with the same direction. Joined is the "
            "share in which it was found with any direction."
        )
    for name in analysis.result.extras:
        if name in CAPTIONS and len(table := analysis.result.extra(name)):
            page.table(table, None, f"{CAPTIONS[name]} As in {name}.csv.", len(table) > 30)
