"""Run a method on your own files.

  mendelbench infer mrpc --phenotypes data.csv --variants rs1 --out network
  mendelbench infer mrpc fdr=0.01 --phenotypes expression.bed.gz --genotypes cohort.vcf.gz \\
      --covariates covariates.txt --out network

Tables may be CSV or TSV (compressed or not), xlsx or Parquet, with samples in rows or columns.
Samples are matched by name. `mendelbench list methods NAME` shows what a method needs.
"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.cli import DONE, SOME_FAILED
from harness.cli.extras import hooks
from harness.errors import InputError, MethodFailed

if TYPE_CHECKING:
    from harness.plugins.plugin import Configured

FILES = {
    "phenotypes": "expression or other traits",
    "genotypes": "variants: a table, PLINK .bed or .raw, or VCF",
    "covariates": "regressed out before the method runs",
    "sets": "a table variant,gene: run once per variant, on its genes",
    "instruments": "a table gene,variant: each gene's cis variants",
    "samples": "a sample sheet that holds the --group column",
    "interactome": "pairs of genes whose products interact",
    "modules": "a table module,gene",
    "truth": "score the result against this",
}


def declare(parser: ArgumentParser) -> None:
    flag = parser.add_argument
    flag("method", metavar="METHOD", help="a built-in's name, or FILE:FUNCTION")
    flag("options", nargs="*", metavar="option=value", help="the method's options")
    flag("--out", type=Path, metavar="DIR", required=True, help="the output folder")
    flag("--seed", type=int, default=0, metavar="S", help="for a method that draws random numbers")
    flag("--jobs", type=int, metavar="N", help="worker processes (default: one a core)")
    flag("--no-report", dest="report", action="store_false", help="write the tables alone")
    flag("--all-scores", action="store_true", help="past a million pairs, write scores.parquet")

    flag = parser.add_argument_group("inputs").add_argument
    for name, holds in FILES.items():
        flag(f"--{name}", type=Path, metavar="FILE", help=holds)
    many: dict[str, Any] = {"action": "extend", "default": []}
    flag("--positions", type=Path, nargs="+", metavar="FILE", help="of genes and variants", **many)
    flag("--variants", type=_names, metavar="A,B", help="the phenotype file's variants", **many)
    flag("--only", type=_names, metavar="A,B,C", help="run on these columns", **many)
    flag("--group", metavar="COLUMN[=LEVEL]", help="which samples are cases or knock-outs")
    flag("--knockout", metavar="GENE", help="the gene that was knocked out")
    flag("--samples-in", choices=("rows", "columns"), help="where a file leaves it in doubt")

    flag = parser.add_argument_group("preparation").add_argument
    flag("--inverse-normal", action="store_true", help="turn phenotypes into normal quantiles")
    flag("--all-variants", action="store_true", help="keep more than each gene's lead cis variant")
    flag("--cis-window", type=int, default=10**6, metavar="BASES", help="for lead variants (1 Mb)")
    for add in hooks("declare"):
        add(parser)


def execute(arguments: Namespace) -> int:
    from harness.files.folders import replaced, require_replaceable

    configured = _configured(arguments.method, arguments.options)
    for name in ("seed", "cis_window"):
        if getattr(arguments, name) < 0:
            raise InputError(f"--{name.replace('_', '-')} cannot be negative.")
    paths = [v for key, v in vars(arguments).items() if isinstance(v, Path) and key != "out"]
    require_replaceable(arguments.out, "infer", [*paths, *arguments.positions])

    from numpy.random import default_rng

    from harness.analysis.job import Job
    from harness.analysis.sets import FAILED, SetResults
    from harness.report.inference import print_outcome, write_output
    from harness.sweep.execution.executors import job_count
    from harness.sweep.execution.parallel import parallel_map

    mapped = parallel_map(job_count(arguments.jobs), configured.plugin.name)
    job = Job(arguments, configured, default_rng(arguments.seed), mapped)
    try:
        for step in (*hooks("before"), Job.execute, *hooks("after")):
            step(job)
    except MethodFailed as failure:
        print(f"mendelbench: {failure}", file=sys.stderr)
        return SOME_FAILED
    with replaced(arguments.out, "infer") as folder:
        table, metrics = write_output(job, folder, hooks("report"))
    print_outcome(job, table, metrics)
    failed = isinstance(job.result, SetResults) and (job.result.status["status"] == FAILED).any()
    return SOME_FAILED if failed else DONE


def _names(text: str) -> list[str]:
    from harness.plugins.options import split_names

    return split_names(text)


def _configured(spec: str, settings: list[str]) -> Configured:
    """An option is `fdr=0.01`, or `mrpc.fdr=0.01` as in a sweep."""
    from harness.plugins.catalog import find
    from harness.plugins.options import split_override

    method, given = find("method", spec), {}
    for key, text in map(split_override, settings):
        name = key.removeprefix(f"{method.name}.")
        values = method.option(name).values(key, text)
        if len(values) > 1 or name in given:
            raise InputError(f"infer takes one value of {key}. To compare several, use `run`.")
        given[name] = values[0]
    configured = method.configure(given)
    configured.check()
    return configured
