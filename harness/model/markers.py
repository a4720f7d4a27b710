"""The sets of variants that predict an outcome."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from harness.model.result import Result

if TYPE_CHECKING:
    import pandas as pd


@dataclass(eq=False, repr=False)
class Markers(Result):
    task: ClassVar[str] = "markers"
    file_name: ClassVar[str] = "markers.csv"

    sets: Sequence[tuple[str, ...]]

    @property
    def table(self) -> pd.DataFrame:
        import pandas as pd

        rows = [(number, name) for number, names in enumerate(self.sets, 1) for name in names]
        return pd.DataFrame(rows, columns=["set", "variant"])
