"""The one reader of tables: text in any dialect, compressed or not, spreadsheets and Parquet."""

from __future__ import annotations

import bz2
import csv
import gzip
import io
import lzma
import re
import unicodedata
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import charset_normalizer
import numpy as np
import pandas as pd

from harness.errors import InputError, listing
from harness.files.layout import MISSING, REMARK, SPACE, fields, find_layout
from harness.files.output import restored
from harness.limits import require_memory

DECOMPRESS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": gzip.decompress,
    ".bgz": gzip.decompress,
    ".bz2": bz2.decompress,
    ".xz": lzma.decompress,
}
SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]  # by preference: UTF-8 is valid cp1252 too
FLAGS = {"true": "1", "t": "1", "yes": "1", "false": "0", "f": "0", "no": "0"}
SUMMARY_ROWS = ("total", "totals", "grandtotal", "sum", "mean", "average")
HEAD_LINES, HEAD_BYTES = 60, 2**19  # how far to look for the layout, remarks aside


class Sheet:
    """A table whose first rows are known, and whose body is read on request."""

    rows: list[list[str]]  # the first of them may be a header
    remarks: list[list[str]]  # the lines above the table
    decimal = "."
    notes: tuple[str, ...] = ()

    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def width(self) -> int:
        return max(map(len, self.rows))

    @property
    def header(self) -> list[str]:
        """The first row, with a name for every column: R leaves out the first."""
        names = [restored(name) for name in self.rows[0]]
        below = self.rows[1:]
        short = any(len(row) > len(names) and row[len(names)] for row in below)
        short = short and all(len(row) > len(names) for row in below)
        return ([""] * short + names + [""] * self.width)[: self.width]

    def body(self, text: Collection[int] | None = None, headed: bool = True) -> pd.DataFrame:
        """Numbered columns: those in `text` as they are written, the others as numbers if they are.

        By default every column is text.
        """
        raise NotImplementedError


class TextSheet(Sheet):
    def __init__(self, path: Path, content: bytes) -> None:
        super().__init__(path)
        self.content = content = _without_footer(content)
        lines = _head(content)
        layout = find_layout([line.decode().rstrip("\n") for line in lines])
        self.separator, self.decimal, self.rows = layout.separator, layout.decimal, layout.rows
        above = lines[: layout.start]
        self.remarks = [fields(line.decode().rstrip("\n"), self.separator) for line in above]
        self.first_line, self.offset = layout.start + 1, sum(map(len, above))

    def body(self, text: Collection[int] | None = None, headed: bool = True) -> pd.DataFrame:
        stream = io.BytesIO(self.content)
        stream.seek(self.offset)
        if headed:
            stream.readline()
        # Padding keeps the name NA from being read as missing.
        typed = {"na_values": MISSING, "converters": dict.fromkeys(text or (), " {}".format)}
        try:
            body = pd.read_csv(
                stream,
                sep=r"\s+" if self.separator == SPACE else self.separator,
                decimal=self.decimal,
                names=range(self.width),
                index_col=False,
                skipinitialspace=True,
                keep_default_na=False,
                low_memory=False,
                **{"dtype": str} if text is None else typed,
            )
        except pd.errors.ParserError as error:
            self._refuse_ragged(headed, short=False)
            raise InputError(f"Cannot read {self.path}: {error}".strip()) from None
        if text is not None and (body.iloc[:, -1].isna() | (body.iloc[:, -1] == " ")).any():
            self._refuse_ragged(headed, short=True)
        return _tidied(body, text)

    def _refuse_ragged(self, headed: bool, short: bool) -> None:
        """A value too many or too few would shift the others into the wrong columns."""
        width = max(number for number, name in enumerate(self.header, 1) if name or number == 1)
        lines = self.content[self.offset :].split(b"\n")[headed:]
        mark = self.separator.encode()
        for number, line in enumerate(lines, self.first_line + headed):
            count = len(line.split()) if self.separator == SPACE else line.count(mark) + 1
            if line.strip(b" \t,;") and (count < width if short else count > self.width):
                count = len(fields(line.decode(), self.separator))
                if short or count > self.width:
                    raise InputError(
                        f"{self.path}: line {number:,} has {count:,} fields, not {width:,}."
                    )


class ParquetSheet(Sheet):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        frame = pd.read_parquet(path)
        if frame.index.name or list(frame.index) != list(range(len(frame))):
            frame = frame.reset_index(names=frame.index.name or "", allow_duplicates=True)
        self.frame = frame.set_axis(range(frame.shape[1]), axis=1)
        cells = frame[:5].to_numpy(object, na_value="").tolist()
        self.rows = [[str(cell) for cell in row] for row in (frame.columns, *cells)]
        self.remarks = []

    def body(self, text: Collection[int] | None = None, headed: bool = True) -> pd.DataFrame:
        return _tidied(self.frame.copy(deep=False), text)


def open_sheet(path: str | Path) -> Sheet:
    path = Path(path)
    with _reading(path):
        if path.suffix.lower() in (".parquet", ".pq"):
            return ParquetSheet(path)
        if path.suffix.lower() in SPREADSHEETS:
            return _spreadsheet(path)
        return TextSheet(path, _content(path))


def read_text(path: str | Path) -> str:
    with _reading(Path(path)):
        return _content(Path(path)).decode()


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
    table = sheet.body(headed=headed).set_axis(header, axis=1)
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
    spelled = cells.str.replace("−", "-")
    if decimal == ",":  # a point could then separate thousands
        spelled = spelled.str.replace(".", "?").str.replace(",", ".")
    values = pd.to_numeric(spelled, errors="coerce").to_numpy(float, na_value=np.nan)
    return values, np.isnan(values) & ~cells.isin(MISSING).to_numpy()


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


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    if not path.exists() or path.is_dir():
        raise InputError(f"There is no file '{path}'.")
    require_memory(4 * path.stat().st_size, f"Reading {path}")
    try:
        yield
    except (OSError, EOFError, ValueError, csv.Error, lzma.LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise InputError(f"Cannot read {path}: {reason}.") from None


def _content(path: Path) -> bytes:
    """The file in UTF-8, with Unix line ends."""
    raw = DECOMPRESS.get(path.suffix.lower(), bytes)(path.read_bytes())
    require_memory(4 * len(raw), "its text")
    matches = charset_normalizer.from_bytes(raw, cp_isolation=ENCODINGS, threshold=10)
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    text = "\0" if match is None else str(match).removeprefix("\ufeff")
    content = unicodedata.normalize("NFC", text).encode()  # é is one name, however it was typed
    if b"\0" in content:
        raise InputError("it is not text. Save it as CSV in UTF-8, or as .xlsx or .parquet")
    return content.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in content else content


def _spreadsheet(path: Path) -> TextSheet:
    """The first sheet that has a table, as text, so that the same rules find its layout."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes()))
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        ]
    except CalamineError as error:
        raise InputError(str(error)) from None
    first, *others = [sheet for sheet in sheets if sheet.width > 1] or sheets[:1]
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
        for row in first.to_python()
    )
    table = TextSheet(path, text.getvalue().encode())
    if others:
        left = listing(sheet.name for sheet in others)
        table.notes = (f"Read the sheet {first.name} of {path}, and not {left}.",)
    return table


def _head(content: bytes) -> list[bytes]:
    lines: list[bytes] = []
    count = size = 0
    for line in io.BytesIO(content):
        lines.append(line)
        if not REMARK.match(line[:5].decode(errors="ignore")):
            count, size = count + 1, size + len(line)
        if count >= HEAD_LINES or (size >= HEAD_BYTES and count >= 8):
            break
    return lines


def _without_footer(content: bytes) -> bytes:
    tail = content[-200:]
    footer = re.search(rb"(\n(```|\"?!series_matrix_table_end)[^\n]*)\s*$", tail)
    return content[: footer.start() - len(tail)] if footer else content


def _tidied(body: pd.DataFrame, text: Collection[int] | None) -> pd.DataFrame:
    """Text without padding, and no rows of bare separators."""
    text = list(body.columns if text is None else text)
    blank = np.ones(len(body), bool)
    for column in text:
        cells = body[column].astype("string").fillna("").astype(str).str.strip()
        body[column] = cells.map(restored) if cells.str.startswith("'").any() else cells
        blank &= (cells == "").to_numpy()
    if blank.any():
        blank[blank] = body[blank].drop(columns=text).isna().to_numpy().all(axis=1)
    return body[~blank].reset_index(drop=True) if blank.any() else body


def counts_rows(column: pd.Series) -> bool:
    """R's and pandas' default row names."""
    return any(column.tolist() == [*map(str, range(n, n + len(column)))] for n in (0, 1))
