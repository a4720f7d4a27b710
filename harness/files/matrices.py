"""Tables of measurements: which cells are names, which are values, and which way they run."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from harness.errors import InputError, listing
from harness.files.layout import MISSING, NUMBER
from harness.files.loci import CHROMOSOME, loci_of
from harness.files.roles import SAMPLE_ID, is_id, roles_of, text_columns
from harness.files.tables import SUMMARY_ROWS, Sheet, counts_rows, open_sheet, parse_numbers, plain
from harness.model import Positions
from harness.model.covariates import tidy_label
from harness.model.names import numbered, pick

TRUTHS = {"TRUE": "1", "True": "1", "true": "1", "FALSE": "0", "False": "0", "false": "0"}


@dataclass(frozen=True, eq=False)
class Matrix:
    path: Path
    values: np.ndarray  # NaN where a cell is missing or is a word
    words: np.ndarray | None  # the cells that are neither numbers nor missing, among None
    rows: tuple[str, ...] | None
    columns: tuple[str, ...]
    samples_in_rows: bool | None  # None if the layout does not tell
    counted: bool = False  # the rows' names are R's or pandas' default numbers
    positions: Positions | None = None
    alleles: dict[str, tuple[str, str]] = field(default_factory=dict)  # counted, and the other
    traits: dict[str, list[str]] = field(default_factory=dict)  # further facts on each sample
    notes: tuple[str, ...] = ()

    def oriented(self, samples_in_rows: bool) -> Matrix:
        """With samples in rows."""
        if samples_in_rows:
            return replace(self, samples_in_rows=True)
        if self.rows is None:
            raise InputError(
                f"{self.path} has no column of names, so its rows cannot be genes or variants."
            )
        # A column of words alone, among columns of numbers, describes the rows and is no sample.
        labels = self.wordy & np.isnan(self.values).all(axis=0)
        if 0 < 2 * labels.sum() <= (~self.wordy).sum():
            names = listing(pick(self.columns, np.flatnonzero(labels)))
            notes = (*self.notes, f"Text, so not taken for samples: {names}.")
            return replace(self.select(np.flatnonzero(~labels)), notes=notes).oriented(False)
        return replace(
            self,
            values=self.values.T,
            words=None if self.words is None else self.words.T,
            rows=self.columns,
            columns=self.rows,
            counted=False,
            samples_in_rows=True,
        )

    def select(self, columns: np.ndarray) -> Matrix:
        run = len(columns) and (np.diff(columns) == 1).all()  # needs no copy
        index = slice(columns[0], columns[-1] + 1) if run else columns
        return replace(
            self,
            values=self.values[:, index],
            words=None if self.words is None else self.words[:, index],
            columns=pick(self.columns, columns),
        )

    def take(self, rows: np.ndarray) -> Matrix:
        if np.array_equal(rows, np.arange(len(self.values))):
            return self
        return replace(
            self,
            values=self.values[rows],
            words=None if self.words is None else self.words[rows],
            rows=self.rows and pick(self.rows, rows),
            traits={key: list(pick(labels, rows)) for key, labels in self.traits.items()},
        )

    def text(self, column: int) -> list[str]:
        """A column as labels; empty where it is missing."""
        cells = ["" if np.isnan(value) else f"{value:.15g}" for value in self.values[:, column]]
        if self.words is None:
            return cells
        return [tidy_label(word or cell) for word, cell in zip(self.words[:, column], cells)]

    @property
    def wordy(self) -> np.ndarray:
        """Which columns hold a word."""
        if self.words is None:
            return np.zeros(len(self.columns), bool)
        return np.asarray(self.words.astype(bool).any(axis=0))

    def numbers(self, advice: str = "") -> np.ndarray:
        """The values, if they are all finite numbers or missing."""
        if self.words is not None and (wordy := self.wordy).any():
            row, column = np.argwhere(self.words.astype(bool))[0]
            where = f"for {self.rows[row]}" if self.rows else f"in row {row + 1:,}"
            if np.isfinite(self.values[:, column]).any():
                advice = " Write plain numbers, and leave a missing one empty."
            raise InputError(
                f"{self.path} holds text where numbers belong, in "
                f"{listing(pick(self.columns, np.flatnonzero(wordy)))}: {self.columns[column]} "
                f"has '{self.words[row, column]}' {where}.{advice}"
            )
        if (infinite := np.isinf(self.values).any(axis=0)).any():
            culprits = listing(pick(self.columns, np.flatnonzero(infinite)))
            raise InputError(f"{self.path} holds infinite values in {culprits}.")
        return self.values


def read_matrix(path: str | Path) -> Matrix:
    """As the file lays it out: `oriented` turns it."""
    return matrix_of(open_sheet(path))


def matrix_of(sheet: Sheet) -> Matrix:
    header, headed = sheet.header, _is_headed(sheet)
    if not headed:
        header = [""] * len(header)
    keys = [plain(name) for name in header]
    text = sorted(text_columns(keys))
    body = sheet.body(text, headed)
    notes = list(sheet.notes)
    last = [body[column].iloc[-1] for column in text[:2]] if len(body) > 1 else []
    if totals := [cell for cell in last if plain(cell) in SUMMARY_ROWS]:
        notes.append(f"Left out the last row of {sheet.path}, '{totals[0]}'.")
        body = body[:-1]
    if not len(body):
        raise InputError(f"{sheet.path} has a header but no rows.")
    names, samples_in_rows, aside = roles_of(keys, body, sheet.decimal, headed)
    if names is not None and not is_id(keys[names]):
        notes.append(f"Took column '{header[names]}' of {sheet.path} for the rows' names.")
    if described := [header[column] for column in aside if header[column]]:
        notes.append(f"Not measurements in {sheet.path}: {listing(described, 8)}.")

    values, words = _cells(body, sheet.decimal, skipped={names, *aside})
    kept = [c for c in range(len(header)) if c != names and c not in aside]
    kept = [c for c in kept if header[c] or body[c].replace("", None).notna().any()]
    traits = {header[c]: body[c].tolist() for c in aside if SAMPLE_ID.fullmatch(keys[c])}
    if not kept and not traits:
        raise InputError(f"{sheet.path} has no column of measurements, only {listing(header)}.")
    if headed and (unnamed := [c + 1 for c in kept if not header[c]]):
        raise InputError(
            f"{sheet.path}: column {listing(unnamed)} has no name in the header, which must be "
            f"one row. It reads: {listing(header)}."
        )
    labels = None if names is None else _row_names(body[names], sheet.path)
    matrix = Matrix(
        sheet.path,
        values,
        words,
        labels,
        tuple(header),
        True if labels is None else samples_in_rows,
        counted=names is not None and not header[names] and counts_rows(body[names]),
        traits=traits,
        notes=tuple(notes),
    ).select(np.array(kept, dtype=np.int64))
    if not headed:
        matrix = replace(matrix, columns=numbered("T", len(kept)))
    return _with_annotations(matrix, sheet, {keys[c]: body[c] for c in aside})


def _is_headed(sheet: Sheet) -> bool:
    """Whole numbers may be names, unless the same one recurs."""
    if is_id(plain(sheet.rows[0][0])):
        return True
    numbers = [cell for cell in sheet.rows[0] if NUMBER.fullmatch(cell)]
    if len(numbers) < len([cell for cell in sheet.rows[0][1:] if cell not in MISSING]):
        return True
    return all(map(str.isdigit, numbers)) and len(set(numbers)) == len(numbers)


def _row_names(column: pd.Series, path: Path) -> tuple[str, ...]:
    if (blank := np.flatnonzero(column == "")).size:
        advice = " If it holds units or a second header, remove it." * int(blank[0] == 0)
        raise InputError(f"{path}: row {listing(blank + 1)} below the header has no name.{advice}")
    return tuple(column.tolist())


def _cells(
    body: pd.DataFrame, decimal: str, skipped: set[int | None]
) -> tuple[np.ndarray, np.ndarray | None]:
    numeric = np.array([dtype.kind in "biuf" for dtype in body.dtypes])
    blank = np.full(len(body), np.nan)
    columns = (column.array if kept else blank for kept, (_, column) in zip(numeric, body.items()))
    values = np.empty(body.shape, order="F")
    for place, column in enumerate(columns):
        values[:, place] = column
    words = None
    if others := [c for c in np.flatnonzero(~numeric).tolist() if c not in skipped]:
        codes, distinct = pd.factorize(body[others].to_numpy(object, na_value="").ravel())
        cells = pd.Series(distinct).astype(str).str.strip()
        numbers, wordy = parse_numbers(cells.mask(cells.isin(TRUTHS), cells.map(TRUTHS)), decimal)
        codes = codes.reshape(len(body), len(others))
        values[:, others] = numbers[codes]
        if wordy.any():
            words = np.full(body.shape, None, order="F")
            words[:, others] = np.where(wordy, cells.to_numpy(object), None)[codes]  # type: ignore
    return values, words


def _with_annotations(matrix: Matrix, sheet: Sheet, aside: dict[str, pd.Series]) -> Matrix:
    """What PLINK, BED and GEO files say beside their values."""
    if matrix.samples_in_rows is False:
        assert matrix.rows is not None
        bed = plain(sheet.header[0]) in CHROMOSOME and "pos" not in aside
        return replace(
            matrix,
            positions=loci_of(matrix.rows, pd.DataFrame(aside), sheet.path, zero_based=bed),
            traits=_geo_traits(sheet, len(matrix.columns)),
        )
    if "fid" in aside:  # PLINK's phenotypes or covariates
        return replace(matrix, values=np.where(matrix.values == -9, np.nan, matrix.values))
    return matrix


def _geo_traits(sheet: Sheet, count: int) -> dict[str, list[str]]:
    traits: dict[str, list[str]] = {}
    for row in sheet.remarks:
        if row and row[0].startswith("!Sample_"):
            for sample, cell in enumerate(row[1 : count + 1]):
                key, colon, value = cell.partition(":")
                if not (colon and "characteristics" in row[0]):
                    key, value = row[0].removeprefix("!Sample_"), cell
                traits.setdefault(key.strip(), [""] * count)[sample] = value.strip()
    return traits
