"""Write tables."""

from __future__ import annotations

import csv
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.files.folders import written_atomically

if TYPE_CHECKING:
    import pandas as pd

# Text that a spreadsheet would compute. A leading apostrophe keeps it text; ours is taken off
# again on reading, so text that already has one gets another.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
HARMLESS = re.compile(r"[+-]?(\d+\.?\d*([eE][+-]?\d+)?|inf)?")


def defused(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) and not HARMLESS.fullmatch(text) else text


def restored(text: str) -> str:
    """The text that `defused` was given."""
    return text[1:] if text.startswith("'") and defused(text[1:]) == text else text


def write_csv(table: pd.DataFrame, file: Path) -> None:
    """Every CSV file that mendelbench writes goes through here."""
    import pyarrow as pa
    import pyarrow.csv

    columns, quoted = [], False
    for _, column in table.items():
        values, needs_quotes = _encoded(column)
        columns.append(values)
        quoted |= needs_quotes
    options = pyarrow.csv.WriteOptions(
        include_header=False, quoting_style="needed" if quoted else "none"
    )
    with written_atomically(file) as partial:
        with partial.open("w", encoding="utf-8", newline="") as text:
            csv.writer(text, lineterminator="\n").writerow(defused(str(name)) for name in table)
        with partial.open("ab") as body:
            pyarrow.csv.write_csv(pa.table(columns, [""] * len(columns)), body, options)


def _encoded(column: pd.Series) -> tuple[Any, bool]:
    """A column for Arrow's writer, ten times as fast as pandas', and whether it needs quotes."""
    import pyarrow as pa

    if column.dtype.kind in "iuf":
        return pa.array(column, from_pandas=True), False
    codes, values = (column.map(str, "ignore") if column.dtype == object else column).factorize()
    texts = [defused(str(value)) for value in values]
    encoded = pa.array(texts, pa.string()).take(pa.array(codes, mask=codes < 0))
    return encoded, bool(re.search(r'[,"\r\n]', "".join(texts)))
