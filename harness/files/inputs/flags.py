"""The files and columns that a user names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Inputs:
    """The INPUTS of `infer`, under their flags' names."""

    phenotypes: Path | None = None
    genotypes: Path | None = None
    covariates: Path | None = None  # or the names of columns, with commas between them
    samples: Path | None = None
    instruments: Path | None = None
    interactome: Path | None = None
    modules: Path | None = None
    candidate_regulators: Path | None = None
    forbidden: Path | None = None
    required: Path | None = None
    positions: Sequence[Path] = ()
    variants: Sequence[str] = ()
    only: Sequence[str] = ()
    group: str | None = None
    knockout: str | None = None
    samples_in: str | None = None  # rows or columns
    scale: str = "auto"  # of the phenotypes
    use_status: bool = False  # a .fam file's status is the group, unless `group` is given

    @property
    def files(self) -> Iterator[Path]:
        given = vars(self) | ({"covariates": None} if self.covariate_columns else {})
        yield from (value for value in given.values() if isinstance(value, Path))
        yield from self.positions

    @property
    def covariate_columns(self) -> list[str]:
        """The columns that `covariates` names, if it is not a file."""
        if self.covariates is None or self.covariates.is_file():
            return []
        return [name.strip() for name in str(self.covariates).split(",") if name.strip()]

    @property
    def group_column(self) -> tuple[str, str | None]:
        """The column that `group` names, and the level of the cases if it gives one."""
        column, _, level = (self.group or "").partition("=")
        return column, level or None
