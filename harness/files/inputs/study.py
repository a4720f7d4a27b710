"""The files that have a row or a column for each sample: opened, checked and lined up."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from harness.errors import InputError, unknown
from harness.files import crosses
from harness.files.formats import ending
from harness.files.genotypes import Genotypes, is_genotype_file, read_genotypes
from harness.files.genotypes.contents import STATUS
from harness.files.inputs.covariates import covariates_of
from harness.files.inputs.flags import Inputs
from harness.files.inputs.groups import group_of
from harness.files.inputs.matching import keyed, match_samples, orient, sample_names
from harness.files.matrices import Matrix, matrix_of, read_matrix
from harness.files.matrices.check import checked
from harness.files.tables import open_sheet
from harness.model import Positions
from harness.model.names import respelled
from harness.text import counted

TABLES = ("genotypes", "phenotypes", "covariates", "samples")


class Study:
    """Every table has the same samples in its rows, and so has the cohort."""

    tables: dict[str, Matrix]  # by flag; `cross` holds a cross's phenotypes if others are given
    cohort: Genotypes | None = None  # genotypes in a format of their own
    cross: crosses.Cross | None = None  # if that is where the cohort comes from
    samples: tuple[str, ...] | None

    def __init__(self, inputs: Inputs, mentioned: set[str], notes: list[str]) -> None:
        """`mentioned` are the names of genes and variants in other files."""
        self.inputs, self.notes = inputs, notes
        self.source: Path | None = None  # of the cohort
        read = self._open()
        mentioned = mentioned | {*inputs.variants, *inputs.only, *inputs.covariate_columns}
        mentioned |= {inputs.knockout or "", inputs.group or "", inputs.group_column[0]}
        people = self.cohort and self.cohort.people
        spellings = [people.names, people.aliases or ()] if people else []
        stated = None if inputs.samples_in is None else inputs.samples_in == "rows"
        oriented = orient(read, mentioned, sum(spellings, ()), stated)
        self.tables = {}
        for key, table in oriented.items():
            others = [
                *spellings,
                *(t.rows or () for t in oriented.values() if t.path != table.path),
            ]
            known = respelled(table.rows or (), (name for names in others for name in names))
            self.tables[key] = checked(table, known)
            if self.cross and key == "phenotypes":
                self.tables[key] = crosses.without_design(self.tables[key])
            way = "columns" if table.turned else "rows"
            count, width = self.tables[key].values.shape
            notes.append(f"{table.path}: {count:,} samples in {way}, {counted(width, 'variable')}.")
            notes += self.tables[key].notes
        if self.cohort:
            count, width = self.cohort.values.shape
            notes += [f"{self.source}: {count:,} samples, {width:,} variants.", *self.cohort.notes]
        self._align()

    @property
    def positions(self) -> list[Positions]:
        """Those that the files bring with them."""
        sources = (self.cohort, *self.tables.values())
        return [source.positions for source in sources if source and source.positions]

    def group(self) -> np.ndarray | None:
        column, level = self.inputs.group_column
        if not self.inputs.group:
            if not (self.inputs.use_status and self.cohort and self.cohort.outcome is not None):
                return None
            return group_of(self.cohort.people.traits[STATUS], STATUS, None, self.notes, plink=True)
        labels, plink = self._claim(column, "column for --group")
        return group_of(labels, column, level, self.notes, plink)

    def covariates(self) -> pd.DataFrame | None:
        if table := self.tables.get("covariates"):
            own: dict[str, Any] = dict(table.traits)
            for column, name in enumerate(table.columns):
                own[name] = table.text(column) if table.wordy[column] else table.values[:, column]
            return covariates_of(own, table.path, self.notes, chosen=False)
        what, names = "file or column for --covariates", self.inputs.covariate_columns
        columns = {name: self._claim(name, what)[0] for name in names}
        return covariates_of(columns, "--covariates", self.notes, chosen=True) if names else None

    def _open(self) -> dict[str, Matrix]:
        """Read each file once, and return the tables as they are laid out."""
        inputs = self.inputs
        paths: dict[str, Path] = {key: path for key in TABLES if (path := getattr(inputs, key))}
        if inputs.covariate_columns:
            del paths["covariates"]
        if inputs.genotypes and is_genotype_file(inputs.genotypes):
            self.source = paths.pop("genotypes")
            self.cohort = read_genotypes(self.source)
        read: dict[Path, Matrix | None] = {}
        for path in dict.fromkeys(paths.values()):
            found = _read(path, beside_cross=self.cross is not None)
            if isinstance(found, crosses.Cross) and path == (inputs.genotypes or inputs.phenotypes):
                self.cross, self.cohort, self.source = found, found.genotypes, path
                paths.pop("genotypes", None)
            read[path] = found.phenotypes if isinstance(found, crosses.Cross) else found
        if self.cross and self.cross.phenotypes and self.source not in paths.values():
            assert self.source is not None
            paths["cross" if inputs.phenotypes or inputs.group else "phenotypes"] = self.source
        matrices = keyed({path: matrix for path, matrix in read.items() if matrix})
        order = ("phenotypes", "genotypes", "cross", "covariates", "samples")
        tables = {key: matrices[paths[key]] for key in order if paths.get(key) in matrices}
        if lacking := [key for key in paths if key not in tables]:
            raise InputError(f"{paths[lacking[0]]} holds genotypes, but no {lacking[0]}.")
        return tables

    def _align(self) -> None:
        tables, cohort = self.tables.values(), self.cohort
        named = {name for table in tables if not table.counted for name in table.rows or ()}
        if cohort and tables:  # its samples go by IID or by FID_IID, whichever the tables use
            others = [name for table in tables for name in table.rows or ()]
            spellings = (cohort.samples, cohort.people.aliases or cohort.samples)
            names = max(spellings, key=lambda names: len(respelled(names, others)))
            cohort = replace(cohort, people=cohort.people._replace(names=names))
            named.update(names)
        files = [(table.path, sample_names(table, named), len(table.values)) for table in tables]
        if cohort and self.source:
            files.append((self.source, cohort.samples, len(cohort.samples)))
        self.samples, rows = match_samples(files, self.notes)
        if cohort and tables:
            self.cohort = cohort.take(rows[-1])
        self.tables = {key: t.take(own) for (key, t), own in zip(self.tables.items(), rows)}

    def _claim(self, wanted: str, what: str) -> tuple[Sequence[str], bool]:
        """A column's labels, and whether they are in PLINK's codes.

        The column is then no measurement, in whichever files have it.
        """
        own = self.cohort.people.traits if self.cohort else {}
        headings = [name for t in self.tables.values() for name in (*t.traits, *t.columns)]
        column = (respelled([wanted], own) | respelled([wanted], headings)).get(wanted, wanted)
        found = (own[column], True) if column in own else None
        for key, table in self.tables.items():  # a sample sheet comes last, and wins
            if column in table.columns:
                found = table.text(table.columns.index(column)), table.plink
                self.tables[key] = table.select(np.flatnonzero(np.array(table.columns) != column))
            elif column in table.traits:
                found = table.traits[column], table.plink
                rest = {name: labels for name, labels in table.traits.items() if name != column}
                self.tables[key] = replace(table, traits=rest)
        if found is None:
            sheet = self.tables.get("samples")
            if sheet:
                raise unknown(what, wanted, [*sheet.traits, *sheet.columns])
            problem = unknown(what, wanted, [*own, *headings])
            raise InputError(f"{problem} If the column is in a sample sheet, add --samples FILE.")
        return found


def _read(path: Path, beside_cross: bool) -> Matrix | crosses.Cross:
    if crosses.is_qtl2(path):
        return crosses.read_qtl2(path)
    if ending(path) == ".h5ad":
        return read_matrix(path)
    sheet = open_sheet(path)
    rotated = crosses.read_rotated_phenotypes(sheet) if beside_cross else None
    return rotated or crosses.read_rqtl(sheet) or matrix_of(sheet)
