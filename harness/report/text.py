"""Tables as people read them."""

from typing import Any

import numpy as np
import pandas as pd

from harness.terminal import print_table
from harness.text import number


def cell(value: Any) -> str:
    """A table's value, rounded for display."""
    if pd.isna(value) is True:
        return "–"
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    return number(value) if isinstance(value, float) else str(value)


def print_frame(table: pd.DataFrame, text_columns: int | None = None) -> None:
    """The columns after the first `text_columns` hold numbers."""
    print_table([*table], ([*map(cell, row)] for row in table.itertuples(False)), text_columns)
