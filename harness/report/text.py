"""Tables as people read them."""

import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from harness.text import number

GREEK = {letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεηθμπρστχ"}
SIGNS = {"λ": "lambda", "±": "pm", "×": "times", "→": "to", "←": "leftarrow", "≤": "le", "≥": "ge"}
LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"$\\{name}$" for sign, name in (GREEK | SIGNS).items()}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "−": "$-$", "–": "--", "[": "{[}", "*": "{*}", "\n": " "}
)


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
