"""Numbers and tables as people read them."""

import math
import unicodedata
from typing import Any

import numpy as np
import pandas as pd

GREEK = {letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεηθμπρστχ"}
SIGNS = {"λ": "lambda", "±": "pm", "×": "times", "→": "to", "←": "leftarrow", "≤": "le", "≥": "ge"}
LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"$\\{name}$" for sign, name in (GREEK | SIGNS).items()}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "−": "$-$", "–": "--", "[": "{[}", "*": "{*}", "\n": " "}
)


def number(value: float) -> str:
    if math.isnan(value):
        return "–"
    if abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:.3f}" if value == 0 or abs(value) >= 5e-4 else f"{value:.1e}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * int(count != 1)}"


def duration(seconds: float) -> str:
    if math.isnan(seconds):
        return "–"
    units = ((7200, 3600, "h"), (120, 60, "min"), (1, 1, "s"), (1e-3, 1e-3, "ms"))
    size, unit = next(
        ((size, unit) for least, size, unit in units if seconds >= least), (1e-6, "µs")
    )
    amount = seconds / size
    return f"{amount:.1f} {unit}" if amount < 10 else f"{amount:,.0f} {unit}"


def cell(value: Any) -> str:
    """A table's value, rounded for display."""
    if pd.isna(value) is True:
        return "–"
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    return number(value) if isinstance(value, float) else str(value)


def latex_table(table: pd.DataFrame) -> str:
    """A tabular for the booktabs package."""
    alignment = "".join("r" if pd.api.types.is_numeric_dtype(d) else "l" for d in table.dtypes)
    rows = [table.columns, *table.itertuples(index=False)]
    head, *body = (
        " & ".join(cell(value).translate(LATEX) for value in row) + r" \\" for row in rows
    )
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", head, r"\midrule", *body]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])
