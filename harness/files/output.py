"""Write tables."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from harness.files.folders import written_atomically

if TYPE_CHECKING:
    import pandas as pd


def write_csv(table: pd.DataFrame, file: Path) -> None:
    """Every CSV file that mendelbench writes goes through here."""
    with written_atomically(file) as partial:
        table.to_csv(partial, index=False, lineterminator="\n")
