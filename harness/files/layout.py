"""Find a table in the first lines of a text: its separator, its first row and its decimal mark."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from statistics import median_high

from harness.errors import InputError

SPACE = " "  # stands for any run of blanks
LAST_ROWS = 10  # of the lines looked at; they show the table's width
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+([eE][+-]?\d+)?")
MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
QUOTED = re.compile(r'"[^"]*"')
REMARK = re.compile(r"[\"']?(#|!|```|sep=)")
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


def find_layout(lines: list[str]) -> Layout:
    content = [line for line in lines if line.strip(" \t,;") and not REMARK.match(line)]
    if not content:
        raise InputError("it holds no table")
    separator = _separator(content[-LAST_ROWS:])
    rows = [fields(line, separator) for line in lines]
    last = [fields(line, separator) for line in content[-LAST_ROWS:]]
    width = median_high(map(_filled, last))
    widest = max(map(len, last))
    start = next(
        number
        for number, row in enumerate(rows)
        if _filled(row) >= max(width, 1)
        and not REMARK.match(lines[number])
        and (separator != SPACE or len(row) <= widest)
    )
    # Above a row with numbers, R's header is one field short, and a BED file's starts with #.
    if start and any(map(NUMBER.fullmatch, rows[start])):
        above, line = rows[start - 1], lines[start - 1].lstrip('"')
        if line.startswith("#") and not line.startswith("##"):
            start -= _filled(above) == _filled(rows[start]) > 1
        elif not REMARK.match(line):
            start -= any(above) and _filled(above) == _filled(rows[start]) - 1
    rows = [row for row in rows[start:] if any(row)]
    rows[0][0] = rows[0][0].removeprefix("#").strip()
    return Layout(separator, _decimal(rows, separator), start, rows)


def fields(line: str, separator: str) -> list[str]:
    line = line.replace("\t", SPACE).strip() if separator == SPACE else line
    if separator not in line:
        return [line.strip().strip('"')] if line else []
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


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
