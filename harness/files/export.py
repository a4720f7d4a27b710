"""A data set as the files that `infer` reads."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from harness.files.genotypes import write_bed
from harness.files.loci import positions_table
from harness.files.output import write_csv
from harness.model import Dataset, Positions, Truth

NO_POSITIONS = Positions.from_table({"name": [], "chromosome": [], "start": []})
TABLES: dict[str, Callable[[Dataset], pd.DataFrame]] = {
    "phenotypes": lambda data: _by_sample(data, data.phenotypes, data.phenotype_names),
    "genotypes": lambda data: _by_sample(data, data.genotypes, data.variant_names),
    "covariates": lambda data: _by_sample(data, data.covariates, data.covariate_names),
    "samples": lambda data: _by_sample(data, data.group, ["group"], int),
    "instruments": lambda data: _pairs(data.instruments, "gene", "variant"),
    "modules": lambda data: _pairs(data.modules, "module", "gene"),
    "positions": lambda data: positions_table(data.positions or NO_POSITIONS),
    "interactome": lambda data: pd.DataFrame(data.interactome, columns=["source", "target"]),
}


def write_input(data: Dataset, name: str, folder: Path) -> Path:
    """One of `TABLES`. What the data lack has no rows, or no column but `sample`."""
    write_csv(TABLES[name](data), folder / f"{name}.csv")
    return folder / f"{name}.csv"


def write_dataset(data: Dataset, truth: Truth, folder: Path) -> dict[str, Path | str]:
    """Returns the flags that read it back. Their paths are relative to the folder."""
    flags: dict[str, Path | str] = {}
    in_bed = ("genotypes", "positions", "samples") if not data.phenotype_names else ("genotypes",)
    if data.packed is not None:
        flags["genotypes"] = Path("genotypes.bed")
        write_bed(data, folder / "genotypes.bed")
    for name, make in TABLES.items():
        if data.packed is None or name not in in_bed:
            table = make(data)
            if len(table) and table.shape[1] > 1:
                flags[name] = Path(f"{name}.csv")
                write_csv(table, folder / flags[name])
    if data.scale and data.phenotype_names and not (data.phenotypes < 0).any():
        flags["scale"] = data.scale
    if "samples" in flags:
        flags["group"] = "group"
    if data.knockout is not None:
        flags["knockout"] = data.knockout
    flags["truth"] = Path("truth.csv")
    write_csv(truth.table, folder / flags["truth"])
    for name, cohort in getattr(truth, "extra_cohorts", dict)().items():
        write_bed(cohort, folder / f"{name}.bed")
    return flags


def _by_sample(
    data: Dataset, values: np.ndarray | None, names: Sequence[str], dtype: type = float
) -> pd.DataFrame:
    samples = pd.DataFrame({"sample": data.sample_names})
    if values is None:
        return samples
    return pd.concat([samples, pd.DataFrame(values, columns=names).astype(dtype)], axis=1)


def _pairs(groups: Mapping[str, Sequence[str]] | None, key: str, member: str) -> pd.DataFrame:
    rows = [(name, other) for name, members in (groups or {}).items() for other in members]
    return pd.DataFrame(rows, columns=[key, member])
