"""`infer --bootstrap`, `--confounders` and `--replicate`: how far to trust each edge."""

from __future__ import annotations

from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING

from harness.errors import InputError

if TYPE_CHECKING:
    from harness.analysis.job import Job
    from harness.report.page import Page

SECOND_FILES = ("genotypes", "covariates", "samples")
CAPTIONS = {
    "confounders": "Principal components that correlate with a variant or gene.",
    "confounder_changes": "The edges that changed once those components were allowed for.",
    "replication": "Each edge's partial correlation in both cohorts, and its fate in a rerun.",
}


def declare(parser: ArgumentParser) -> None:
    flag = parser.add_argument_group("evidence for a network's edges").add_argument
    flag("--bootstrap", type=int, metavar="N", help="each edge's support in N resamples")
    flag(
        "--confounders",
        type=Path,
        nargs="?",
        const=True,
        metavar="FILE",
        help="try an expression matrix's principal components (default: --phenotypes)",
    )
    flag("--replicate", type=Path, metavar="FILE", help="a second cohort's phenotypes")
    for kind in SECOND_FILES:
        flag(f"--replicate-{kind}", type=Path, metavar="FILE", help=f"its {kind}")


def before(job: Job) -> None:
    given = job.arguments
    if not given.replicate and any(vars(given)[f"replicate_{kind}"] for kind in SECOND_FILES):
        raise InputError("A second cohort needs its phenotypes too: --replicate FILE.")
    if _wanted(job):
        from harness.analysis.bootstrap import check_resamples

        if job.task.name != "network" or not given.phenotypes:
            raise InputError(
                "--bootstrap, --confounders and --replicate need --phenotypes, and a method "
                "that finds a network."
            )
        if given.bootstrap is not None:
            check_resamples(given.bootstrap)
        if given.replicate and given.genotypes and not given.replicate_genotypes:
            raise InputError("Give the second cohort's variants too: --replicate-genotypes FILE.")


def after(job: Job) -> None:
    if _wanted(job):
        from harness.analysis.evidence import assess_job

        assess_job(job)


def report(job: Job, page: Page) -> None:
    if _wanted(job):
        page.heading("Evidence for the edges")
        if job.arguments.bootstrap:
            page.text(
                f"An edge's support, shown on the picture, is the share of "
                f"{job.arguments.bootstrap:,} resamples that hold it with the same direction. "
                "Joined is the share that hold it with any direction."
            )
        for name, table in job.result.tables.items():
            if name in CAPTIONS and len(table):
                page.table(table, None, f"{CAPTIONS[name]} As in {name}.csv.", len(table) > 30)


def _wanted(job: Job) -> bool:
    given = job.arguments
    return given.bootstrap is not None or bool(given.confounders or given.replicate)
