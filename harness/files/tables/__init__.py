"""Tables in any dialect: text, compressed or not, spreadsheets and Parquet."""

from harness.files.tables.columns import (
    FLAGS,
    SUMMARY_ROWS,
    counts_rows,
    find_column,
    parse_numbers,
    plain,
    read_table,
    table_of,
    to_flags,
    to_numbers,
)
from harness.files.tables.layout import MISSING, NUMBER
from harness.files.tables.sheets import Sheet, TextSheet, open_sheet
from harness.files.tables.text import decoded, opened, read_text, reading

__all__ = [
    "FLAGS",
    "MISSING",
    "NUMBER",
    "SUMMARY_ROWS",
    "Sheet",
    "TextSheet",
    "counts_rows",
    "decoded",
    "find_column",
    "open_sheet",
    "opened",
    "parse_numbers",
    "plain",
    "read_table",
    "read_text",
    "reading",
    "table_of",
    "to_flags",
    "to_numbers",
]
