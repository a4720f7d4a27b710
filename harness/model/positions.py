"""Where genes and variants lie."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from harness.errors import InputError, listing
from harness.model.names import VARIANT_SUFFIX


@dataclass(frozen=True, eq=False)
class Positions:
    """A locus per name, in base pairs. A variant starts and ends at its position."""

    names: tuple[str, ...]
    chromosomes: np.ndarray  # text; empty where the locus is unknown
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def from_table(cls, table: Any) -> Positions:
        """From columns `name`, `chromosome`, `start` and, optionally, `end`."""
        if absent := [key for key in ("name", "chromosome", "start") if key not in table]:
            raise InputError(f"The positions table lacks the columns {listing(absent)}.")
        starts = np.asarray(table["start"], dtype=np.int64)
        ends = np.asarray(table.get("end", starts), dtype=np.int64)
        chromosomes = np.asarray(table["chromosome"], dtype=str)
        names = tuple(map(str, table["name"]))
        return cls(names, chromosomes, np.minimum(starts, ends), np.maximum(starts, ends))

    @cached_property
    def _index(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def of(self, names: Sequence[str]) -> Positions:
        """The loci of these names, in their order."""
        if names == self.names:
            return self
        find = self._index.get
        found = [find(name, find(name.removesuffix(VARIANT_SUFFIX), -1)) for name in names]
        rows = np.array(found, dtype=np.int64)
        chromosomes = np.where(rows >= 0, self.chromosomes[rows], "")
        return Positions(tuple(names), chromosomes, self.starts[rows], self.ends[rows])

    def cis(self, genes: Sequence[str], variants: Sequence[str], window: int) -> list[np.ndarray]:
        """For each gene, the ascending indices of the variants within `window` of its body."""
        gene_loci, variant_loci = self.of(genes), self.of(variants)
        for loci, what in ((gene_loci, "genes"), (variant_loci, "variants")):
            if (loci.chromosomes == "").all():
                raise InputError(
                    f"None of the {what} has a position: the data have {listing(loci.names, 3)}; "
                    f"the positions have {listing(self.names, 3)}."
                )
        near = [np.empty(0, np.int64)] * len(genes)
        for chromosome in np.setdiff1d(gene_loci.chromosomes, [""]):
            members = np.flatnonzero(variant_loci.chromosomes == chromosome)
            members = members[np.argsort(variant_loci.starts[members], kind="stable")]
            starts = variant_loci.starts[members]
            for gene in np.flatnonzero(gene_loci.chromosomes == chromosome):
                low = np.searchsorted(starts, gene_loci.starts[gene] - window)
                high = np.searchsorted(starts, gene_loci.ends[gene] + window, side="right")
                near[gene] = np.sort(members[low:high])
        return near
