"""A table as named columns of text, and those columns as numbers or flags."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from harness.errors import InputError
from harness.files.tables.layout import MISSING
from harness.files.tables.sheets import Sheet, TextSheet, open_sheet

FLAGS = {"true": "1", "t": "1", "yes": "1", "false": "0", "f": "0", "no": "0"}
FLOAT = r"(?i)^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf(inity)?)$"
SUMMARY_ROWS = ("total", "totals", "grandtotal", "sum", "mean", "average")


def read_table(path: str | Path, headings: Collection[str] = ()) -> pd.DataFrame:
    """Every cell as text. With `headings`, a first row that has none of them is no header.

    The columns of a table without a header are called 1, 2, and so on.
    """
    return table_of(open_sheet(path), headings)


def table_of(sheet: Sheet, headings: Collection[str] = ()) -> pd.DataFrame:
    header = sheet.header
    headed = not headings or not {*map(plain, header)}.isdisjoint(map(plain, headings))
    if not headed and isinstance(sheet, TextSheet):
        header = [str(number) for number in range(1, sheet.width + 1)]
    table = sheet.body(skip=int(headed)).set_axis(header, axis=1)
    if headed and not header[0] and len(header) > 2 and counts_rows(table.iloc[:, 0]):
        table = table.iloc[:, 1:]
    if len(table) > 1 and plain(table.iat[-1, 0]) in SUMMARY_ROWS:
        table = table if parse_numbers(table.iloc[-1, 1:], sheet.decimal)[1].any() else table[:-1]
    named = headed & (table.columns != "")
    table = table.loc[:, named | (table != "").any().to_numpy()]
    table.attrs = {"decimal": sheet.decimal, "headed": headed}
    return table


def plain(heading: str) -> str:
    """`Gene ID`, `gene_id` and `geneid` are one heading."""
    return re.sub(r"[\s_.#()-]+", "", heading).casefold()


def find_column(table: pd.DataFrame, *headings: str) -> pd.Series | None:
    """The column with the first of these headings that the table has."""
    present = [plain(name) for name in table.columns]
    found = (present.index(name) for name in map(plain, headings) if name in present)
    return next((table.iloc[:, column] for column in found), None)


def parse_numbers(cells: pd.Series, decimal: str = ".") -> tuple[np.ndarray, np.ndarray]:
    """Text as floats, and which cells are neither a number nor missing."""
    spelled = pc.replace_substring(pa.array(cells, pa.large_string()), "−", "-")
    if decimal == ",":  # a point could then separate thousands
        spelled = pc.replace_substring(pc.replace_substring(spelled, ".", "?"), ",", ".")
    numbers = pc.if_else(pc.match_substring_regex(spelled, FLOAT), spelled, None)
    values = pc.cast(pc.utf8_ltrim(numbers, "+"), pa.float64()).to_numpy(zero_copy_only=False)
    words = np.isnan(values)
    words[words] = ~cells[words].isin(MISSING).to_numpy()
    return np.array(values), words


def to_numbers(column: pd.Series, path: str | Path) -> np.ndarray:
    """A column of `read_table` as floats, with NaN where it is missing."""
    values, words = parse_numbers(column, column.attrs.get("decimal", "."))
    if words.any():
        raise InputError(
            f"{path}: column '{column.name}' holds '{column[words].iloc[0]}', not a number."
        )
    return values


def to_flags(column: pd.Series, path: str | Path, missing: bool = False) -> np.ndarray:
    """A column of `read_table` as true or false."""
    flags, words = parse_numbers(
        column.str.casefold().replace(FLAGS).mask(column.isin(MISSING), "")
    )
    if (odd := words | ~np.isin(np.nan_to_num(flags), (0, 1))).any():
        word = column[odd].iloc[0]
        raise InputError(f"{path}: column '{column.name}' holds '{word}', not true or false.")
    return np.nan_to_num(flags, nan=missing).astype(bool)


def counts_rows(column: pd.Series) -> bool:
    """R's and pandas' default row names."""
    return any(column.tolist() == [*map(str, range(n, n + len(column)))] for n in (0, 1))
