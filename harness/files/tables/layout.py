"""Find a table in the first lines of a text: its separator, its first row and its decimal mark."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from statistics import median_high

SPACE = " "  # stands for any run of blanks
LAST_ROWS = 10  # of the lines looked at; they show the table's width
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+([eE][+-]?\d+)?")
MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
QUOTED = re.compile(r'"[^"]*"')
REMARK = re.compile(r"[\"']?(#|!|```|sep=)")
MARKED_HEADINGS = ("#chr", "#chrom", "#fid", "#iid")  # of BED and PLINK files; never remarks
MISSING = (
    *("", ".", "./.", ".|.", "?", "NA", "na", "N/A", "n/a", "#N/A", "<NA>"),
    *("NaN", "nan", "NAN", "-nan", "null", "NULL", "None"),
)


@dataclass(frozen=True)
class Layout:
    separator: str
    decimal: str
    start: int  # the line of the first row, which may be a header
    rows: list[list[str]]  # the first few, from there on


def find_layout(lines: list[str], start: int | None = None) -> Layout | None:
    """None if the lines hold no table. `start` is the line of its first row, if that is known."""
    content = [k for k, line in enumerate(lines) if line.strip(" \t,;") and not REMARK.match(line)]
    if not (last := content[-LAST_ROWS:]):
        return None
    separator = _separator([lines[k] for k in last])
    rows = [fields(line, separator) for line in lines]
    if start is None:
        start = _first_row(lines, rows, [rows[k] for k in last], separator)
    if start is None or not (rows := [row for row in rows[start:] if any(row)]):
        return None
    rows[0][0] = rows[0][0].removeprefix("#").strip()
    return Layout(separator, _decimal(rows, separator), start, rows)


def _first_row(
    lines: list[str], rows: list[list[str]], last: list[list[str]], separator: str
) -> int | None:
    """The first line that is as wide as the last ones. Those above it are titles and remarks."""
    width, widest = max(median_high(map(_filled, last)), 1), max(map(len, last))
    for start, (line, row) in enumerate(zip(lines, rows)):
        fits = _filled(row) >= width and (separator != SPACE or len(row) <= widest)
        if fits and not REMARK.match(line):
            if start and _heads(lines[start - 1].lstrip('"'), rows[start - 1], row):
                return start - 1
            return start
    return None


def _heads(line: str, above: list[str], row: list[str]) -> bool:
    """Above a row with numbers, a header may start with #, and R's is one field short."""
    if above and above[0].lower() in MARKED_HEADINGS:
        return True
    if not any(map(NUMBER.fullmatch, row)):
        return False
    if line.startswith("#") and not line.startswith("##"):
        return _filled(above) == _filled(row) > 1
    return not REMARK.match(line) and any(above) and _filled(above) == _filled(row) - 1


def fields(line: str, separator: str) -> list[str]:
    line = line.replace("\t", SPACE).strip() if separator == SPACE else line
    if separator not in line:
        return [line.strip().strip('"')] if line else []
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [*map(str.strip, cells)]


def _separator(lines: list[str]) -> str:
    """The one that splits most lines into equally many fields. Names may hold spaces."""

    def agreement(separator: str) -> int:
        widths = [_width(line, separator) for line in lines]
        split = Counter(width for width in widths if width > 1)
        return max(split.values()) if 2 * split.total() > len(lines) else 0

    best = max("\t;,|", key=agreement)
    return best if agreement(best) else SPACE if agreement(SPACE) else ","


def _width(line: str, separator: str) -> int:
    bare = QUOTED.sub("_", line)
    return len(bare.split()) if separator == SPACE else bare.count(separator) + 1


def _filled(row: list[str]) -> int:
    """Its length without the empty cells at its end."""
    return next((len(row) - back for back, cell in enumerate(reversed(row)) if cell), 0)


def _decimal(rows: list[list[str]], separator: str) -> str:
    """1,234 alone could be either, so it counts only where semicolons go with decimal commas."""
    commas = [cell for row in rows for cell in row if "," in cell and DECIMAL_COMMA.fullmatch(cell)]
    certain = (separator == ";" or not MAYBE_THOUSANDS.fullmatch(cell) for cell in commas)
    return "," if any(certain) else "."
