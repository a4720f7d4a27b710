"""The genes downstream of a knock-out."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from harness.model.result import Result

if TYPE_CHECKING:
    import pandas as pd


@dataclass(eq=False, repr=False)
class Targets(Result):
    """Vectors over `genes`, which leave out the knocked-out gene."""

    task: ClassVar[str] = "targets"
    file_name: ClassVar[str] = "targets.csv"

    genes: tuple[str, ...]
    downstream: np.ndarray
    scores: np.ndarray  # larger is more confident; NaN is not tested
    effects: np.ndarray | None = None
    details: Mapping[str, np.ndarray] = field(default_factory=dict)  # further columns

    @property
    def table(self) -> pd.DataFrame:
        import pandas as pd

        effects = np.nan if self.effects is None else self.effects
        columns = {"gene": self.genes, "downstream": self.downstream, "score": self.scores}
        table = pd.DataFrame({**columns, "effect": effects, **self.details})
        return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)
