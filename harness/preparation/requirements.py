"""What a method needs of its data. Preparation knows nothing else about a method."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Task = Literal["network", "targets", "markers"]
Input = Literal[
    "phenotypes", "genotypes", "group", "knockout", "instruments", "positions", "covariates",
    "interactome", "modules", "prior",
]  # fmt: skip
Tolerance = Literal[
    "missing", "constant", "duplicate", "missing_genotypes", "constant_genotypes",
    "duplicate_genotypes",
]  # fmt: skip
DENSE_BYTES = 32  # for each pair of columns, in a method that works from their correlations


@dataclass(frozen=True, kw_only=True)
class Requirements:
    task: Task | None = None  # None if only its result will tell
    needs: tuple[Input, ...] = ()
    needs_one_of: tuple[Input, ...] = ()
    uses: tuple[Input, ...] = ()  # where the data have them
    tolerates: tuple[Tolerance, ...] = ()
    dense: bool = False  # it works from the correlation matrix of all the columns that it reads
    pair_bytes: int = 0  # the least memory that it needs for each ordered pair of genes
    discrete_genotypes: bool = False  # genotypes must stay 0, 1 and 2

    @cached_property
    def inputs(self) -> frozenset[str]:
        return frozenset(self.needs + self.needs_one_of + self.uses)

    @property
    def bytes_per_pair(self) -> int:
        return self.pair_bytes or (DENSE_BYTES if self.dense else 0)

    def accepts(self, flaw: str, block: str) -> bool:
        """Whether missing, constant or duplicate columns of genotypes or phenotypes do no harm."""
        tolerated = flaw in self.tolerates or f"{flaw}_{block}" in self.tolerates
        return tolerated or block not in self.inputs
