"""`infer --correlation FILE --n N`: a correlation matrix in place of the samples."""

from __future__ import annotations

from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING

from harness.errors import InputError

if TYPE_CHECKING:
    from harness.analysis.job import Job


def declare(parser: ArgumentParser) -> None:
    flag = parser.add_argument_group("correlations in place of samples").add_argument
    flag("--correlation", type=Path, metavar="FILE", help="a correlation or covariance matrix")
    flag("--n", type=int, metavar="N", help="the number of samples behind it")


def before(job: Job) -> None:
    given = job.arguments
    if (given.correlation is None) != (given.n is None):
        raise InputError("--correlation FILE and --n N, its number of samples, go together.")
    if given.correlation:
        from harness.files.correlations import read_correlations
        from harness.files.pairs import read_groups

        if any(job.inputs.files) or given.inverse_normal:
            raise InputError(
                "--correlation takes the place of the samples: it goes with --variants, --only, "
                "--sets and --truth alone."
            )
        sets = read_groups(given.sets, "variant", "gene") if given.sets else {}
        job.data = read_correlations(given.correlation, given.n, given.variants, given.only, sets)
        job.notes.append(f"{given.correlation}: {len(job.data.names):,} variables used.")
