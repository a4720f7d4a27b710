"""Clusters, hubs and enrichment, for any network that `infer` finds."""

from __future__ import annotations

from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.errors import InputError

if TYPE_CHECKING:
    from harness.analysis.job import Job
    from harness.report.page import Page

SIGNIFICANT = 0.05


def declare(parser: ArgumentParser) -> None:
    flag = parser.add_argument_group("clusters").add_argument
    flag("--gene-sets", type=Path, metavar="GMT", help="test each cluster for these sets")
    flag("--cluster-size", type=int, default=10, metavar="N", help="number clusters above N (10)")
    flag("--hub-degree", type=int, default=1, metavar="N", help="test genes of N edges or more")


def before(job: Job) -> None:
    if min(job.arguments.cluster_size, job.arguments.hub_degree) < 0:
        raise InputError("--cluster-size and --hub-degree cannot be negative.")
    if job.arguments.gene_sets:
        from harness.files.gene_sets import read_gene_sets

        if job.arguments.sets or job.task.name != "network":
            raise InputError("--gene-sets needs one network: a network method, without --sets.")
        job.run = partial(_checked, read_gene_sets(job.arguments.gene_sets), job.run)


def after(job: Job) -> None:
    from harness.analysis.clusters import MOST_EDGES, annotated, find_clusters
    from harness.files.gene_sets import read_gene_sets
    from harness.model import Network

    arguments, result = job.arguments, job.result
    if not isinstance(result, Network) or result.calls is None:
        job.notes += ["There are no edges to test for gene sets."] * bool(arguments.gene_sets)
        return
    clusters = find_clusters(result, arguments.cluster_size, arguments.seed)
    job.tables["clusters"] = clusters.table
    job.drawing |= {"clusters": clusters.groups, "coloured": clusters.numbered}
    if clusters.numbered:
        job.tables["cluster_summary"] = clusters.summary
    if clusters.edges > MOST_EDGES:
        job.notes.append(f"The clusters are those of the best {MOST_EDGES:,} edges.")
    if arguments.gene_sets:
        sets = read_gene_sets(arguments.gene_sets)
        job.tables["enrichment"] = clusters.enrichment(sets, arguments.hub_degree)
        background = len(annotated(result.genes, sets))
        job.notes.append(
            f"{background:,} of {len(result.genes):,} genes are in one of the {len(sets):,} "
            "gene sets; they are the background for enrichment."
        )
        if not clusters.numbered:
            job.notes.append(
                f"No cluster has more than {arguments.cluster_size} genes (--cluster-size), "
                "so none was tested for gene sets."
            )


def report(job: Job, page: Page) -> None:
    if "cluster_summary" not in job.tables:
        return
    page.heading("Clusters")
    caption = f"Louvain clusters of more than {job.arguments.cluster_size} genes, and their hubs."
    page.table(job.tables["cluster_summary"], None, f"{caption} clusters.csv has every gene.")
    if (tests := job.tables.get("enrichment")) is not None:
        found = tests[tests["fdr"] < SIGNIFICANT].drop(columns="genes")
        if len(found):
            best = found.groupby("cluster").head(5).sort_values("cluster", kind="stable")
            caption = f"Each cluster's best gene sets at a false discovery rate of {SIGNIFICANT}."
            page.table(best, None, f"{caption} enrichment.csv has them all.")
        else:
            page.text(f"No gene set is enriched at a false discovery rate of {SIGNIFICANT}.")


def _checked(sets: dict[str, frozenset[str]], run: Any, data: Any, *others: Any) -> Any:
    """Refuse gene sets with other names than the data's before the method runs, not after."""
    from harness.analysis.clusters import annotated

    annotated(data.phenotype_names, sets)
    return run(data, *others)
