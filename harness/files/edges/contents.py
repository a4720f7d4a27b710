"""What a file of a network holds, whichever its layout."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class EdgeList:
    path: Path
    edges: pd.DataFrame  # source, target, directed, called, effect; perhaps score, standardised
    nodes: tuple[str, ...]
    ranked: bool = False  # the rows are scored pairs, and not calls
    kinds: dict[str, str] = field(default_factory=dict)
    maf: dict[str, float] = field(default_factory=dict)
    block: tuple[tuple[str, ...], tuple[str, ...]] | None = None  # of a matrix that is not square
    notes: tuple[str, ...] = ()

    def of_kind(self, kind: str) -> tuple[str, ...]:
        return tuple(name for name in self.nodes if self.kinds.get(name) == kind)


def is_binary(values: np.ndarray) -> bool:
    return bool(np.isin(np.nan_to_num(values), (0, 1)).all())
