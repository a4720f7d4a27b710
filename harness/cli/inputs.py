"""The flags that name a user's files and say how to prepare them."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from harness.plugins.options import split_names

FILES = {
    "phenotypes": "expression or other traits",
    "genotypes": "variants: a table, PLINK's files, VCF, BGEN, or an R/qtl or qtl2 cross",
    "covariates": "a table, or columns A,B of the sample sheet, to adjust for",
    "instruments": "a table gene,variant: each gene's cis variants; or eQTL results",
    "samples": "a sample sheet that holds the columns for --group and --covariates",
    "interactome": "pairs of genes whose products interact",
    "modules": "a table module,gene",
    "candidate-regulators": "a list of the only genes that may regulate others",
    "forbidden": "a table source,target of edges that cannot exist",
    "required": "a table source,target of edges that are known to exist",
}


def declare_inputs(parser: ArgumentParser) -> None:
    flag = parser.add_argument_group("inputs").add_argument
    for name, holds in FILES.items():
        flag(f"--{name}", type=Path, metavar="FILE", help=holds)
    many: dict[str, Any] = {"action": "extend", "default": []}
    flag("--positions", type=Path, nargs="+", metavar="FILE", help="of genes and variants", **many)
    flag(
        "--variants", type=split_names, metavar="A,B", help="the phenotype file's variants", **many
    )
    flag("--only", type=split_names, metavar="A,B,C", help="run on these columns", **many)
    flag("--group", metavar="COLUMN[=LEVEL]", help="which samples are cases or knock-outs")
    flag("--knockout", metavar="GENE", help="the gene that was knocked out")
    flag("--samples-in", choices=("rows", "columns"), help="where a file leaves it in doubt")

    flag = parser.add_argument_group("preparation").add_argument
    flag(
        "--scale",
        choices=("auto", "counts", "linear", "log"),
        default="auto",
        help="what the phenotypes are; log leaves them as they are (auto: decide from the values)",
    )
    flag("--inverse-normal", action="store_true", help="turn phenotypes into normal quantiles")
    flag("--all-variants", action="store_true", help="keep more than each gene's lead cis variant")
    flag("--cis-window", type=int, default=10**6, metavar="BASES", help="for lead variants (1 Mb)")
    flag(
        "--ancestry",
        default="auto",
        metavar="auto|none|K",
        help="principal components of the genotypes to adjust for (auto: the significant ones)",
    )


def filled(kind: Any, arguments: Namespace, **others: Any) -> Any:
    """A dataclass whose fields are named as the flags are."""
    given = vars(arguments) | others
    return kind(**{each.name: given[each.name] for each in fields(kind) if each.name in given})


def named_files(arguments: Namespace) -> list[Path]:
    paths = [v for key, v in vars(arguments).items() if isinstance(v, Path) and key != "out"]
    return [*paths, *arguments.positions]
