"""How `infer` evaluates markers: splits, a second cohort and known variants."""

from __future__ import annotations

from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.errors import InputError

if TYPE_CHECKING:
    from harness.analysis.job import Job
    from harness.model import Dataset

FLAGS = ("splits", "holdout", "second_cohort", "known", "region")


def declare(parser: ArgumentParser) -> None:
    flag = parser.add_argument_group("markers of an outcome (tie, hiton, univariate)").add_argument
    flag("--splits", type=int, metavar="N", help="training and test splits (50; 0 for none)")
    flag("--holdout", type=float, metavar="SHARE", help="of the samples, to test on (0.33)")
    flag("--second-cohort", type=Path, metavar="FILE", help="genotypes to validate the models in")
    flag("--known", type=Path, metavar="FILE", help="variants that may add to the markers")
    flag("--region", action="append", metavar="CHR:START-END", help="to test for biased calling")


def before(job: Job) -> None:
    given = {key: value for key in FLAGS if (value := getattr(job.arguments, key)) is not None}
    method = job.configured.plugin
    if job.task.name != "markers" and not given:
        return
    if job.task.name != "markers" and method.built_in:
        flag = next(iter(given)).replace("_", "-")
        raise InputError(f"--{flag} evaluates markers, which {method.name} does not find.")
    if job.arguments.sets:
        raise InputError("--sets is for networks. To search among some variants, use --only.")

    from harness.analysis.markers import HOLDOUT, SPLITS, check, study
    from harness.files.markers import read_variants

    options: dict[str, Any] = {"splits": given.get("splits", SPLITS)}
    options |= {"holdout": given.get("holdout", HOLDOUT), "regions": given.get("region", ())}
    check(**options)
    if "known" in given:
        options["known"] = read_variants(given["known"])

    def run(data: Dataset, *others: Any) -> Any:
        if data.group is None:
            raise InputError(
                f"{method.name} needs cases and controls. Give --group COLUMN, with --samples FILE "
                "if that column is not in the data. A .fam or .raw file's own status serves only "
                "if it is 2 for cases, 1 for controls, and otherwise 0 or -9."
            )
        if "second_cohort" in given:
            options["second_cohort"] = _second_cohort(job, given["second_cohort"])
        return study(job.configured, data, *others, **options)

    job.run = run


def _second_cohort(job: Job, file: Path) -> Dataset:
    """Its outcome is in the sample sheet, if there is one, or else in its own file."""
    from harness.files.genotypes import is_genotype_file

    if is_genotype_file(file) and not job.arguments.samples:
        return job.read(genotypes=file, group=None)
    return job.read(genotypes=file, samples=job.arguments.samples)
