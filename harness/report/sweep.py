"""The report of a sweep."""

from __future__ import annotations

from pathlib import Path

from harness.errors import listing
from harness.plugins.sources import BuiltIn
from harness.report.calls import add_edge_calls
from harness.report.curves import add_calibration, add_ranking_curves
from harness.report.design import design_paragraph
from harness.report.page import Page
from harness.report.ranking import COUNTS, means_and_losses
from harness.report.references import add_references, used_by
from harness.report.style import house_style, method_colours
from harness.report.trends import add_trends
from harness.report.verdict import add_verdict
from harness.results.folder import Results
from harness.sweep.execution.chunk import METRIC_FAILED
from harness.text import counted


@house_style()
def write_report(results: Results, focus: str | None = None) -> Path:
    """`focus` is the method to judge; by default the user's own, or else the leader."""
    units = results.units
    sizes = units.groupby("cell")["replicates"].max()
    size = f"{counted(len(sizes), 'cell')}, {counted(sizes.sum(), 'data set')}, "
    seeds = results.record["seed"]
    size += f"seeds {listing(seeds)}." if isinstance(seeds, list) else f"seed {seeds}."
    summary = (results.config.get("summary") or "").rstrip(". ")
    page = Page(results.folder, results.record["name"], f"{summary}. {size}" if summary else size)
    page.colours = method_colours(results.methods)
    known = [*page.metrics, *results.record.get("metrics", {})]
    page.metrics = {name: results.describe(name) for name in known}
    if results.failed:
        page.warning(f"{results.failed:,} runs failed or timed out: see “Failed and skipped”.")
    if (results.problems["status"] == METRIC_FAILED).any():
        page.warning("A metric of yours raised an error: see “Failed and skipped”.")
    add_verdict(page, results, focus)
    if own_figures := results.config.get("report"):
        if own_figures.startswith("experiments."):  # a folder may come from anyone
            BuiltIn(f"harness.{own_figures}").load()(page, results)
        add_trends(page, results, results.own_metrics)
    else:
        add_trends(page, results, results.headline)
    if not (own_figures and results.about_estimates):  # such an experiment draws its own
        add_calibration(page, results)
    if not results.about_estimates:
        add_ranking_curves(page, results)
        add_edge_calls(page, results)
    _add_problems(page, results)
    _add_summary(page, results)
    page.heading("Design")
    page.text(design_paragraph(results))
    page.heading("Repeat this")
    page.command(results.record["command"])
    page.text("config.yaml holds the resolved experiment, and `run` accepts it.")
    add_references(page, used_by(results))
    return page.write()


def _add_problems(page: Page, results: Results) -> None:
    if len(problems := results.problems):
        page.heading("Failed and skipped")
        columns = [*results.varied, "method", "status", "count", "replicate", "message"]
        caption = (
            "Each kind of problem, with the first replicate that had it and its message. The "
            "means in the curves leave these runs out."
        )
        page.table(problems[columns].rename(columns={"replicate": "first"}), None, caption)


def _add_summary(page: Page, results: Results) -> None:
    page.heading("Summary")
    wanted = [*results.headline, *results.path_metrics, *results.ranking_metrics, "seconds"]
    metrics = [name for name in dict.fromkeys(wanted) if name in set(results.summary["metric"])]
    table = means_and_losses(results, metrics)
    table = table.drop(columns=[count for count in COUNTS if not table[count].any()])
    caption = "Means for each cell and method. summary.csv has every metric, with its error."
    errors = results.means(*metrics, value="se")[metrics].add_suffix("_se")
    page.table(table.join(errors), "summary", caption, folded=len(table) > 24, shown=table)
    for name in metrics:
        about = results.describe(name)
        page.definition(name, about.help or "a metric of your own")
