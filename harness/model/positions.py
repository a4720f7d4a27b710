"""Where genes and variants lie."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from harness.errors import InputError, listing
from harness.model.chromosomes import distinct_labels, relabelled, short_name, translation
from harness.model.names import VARIANT_SUFFIX, Distinct, Extended, find, pick


@dataclass(frozen=True, eq=False)
class Positions:
    """Loci in base pairs. A variant starts and ends at its position.

    A name is listed once for each of its loci, as a gene on both X and Y is.
    """

    names: tuple[str, ...]
    chromosomes: np.ndarray  # text; empty where the locus is unknown
    starts: np.ndarray
    ends: np.ndarray
    genetic: bool = False  # from a map in centimorgans, each of which counts as a million bases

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

    def of(self, names: Sequence[str]) -> Positions:
        """A locus for each of these names, in their order: its first, if it has several."""
        if names == self.names:
            return self
        genome = self._genome
        if genome and names is genome:
            count = len(names)
            loci = self.chromosomes[:count], self.starts[:count], self.ends[:count]
            return Positions(cast(Any, names), *loci)
        rows = self._rows_of(names)
        renamed = [
            k for k in np.flatnonzero(rows < 0).tolist() if names[k].endswith(VARIANT_SUFFIX)
        ]
        rows[renamed] = self._rows_of([names[k].removesuffix(VARIANT_SUFFIX) for k in renamed])
        chromosomes = np.where(rows >= 0, self.chromosomes[rows], "")
        return Positions(tuple(names), chromosomes, self.starts[rows], self.ends[rows])

    def reconciled(self, genes: Sequence[str], variants: Sequence[str]) -> Positions:
        """With one name for each chromosome, however the genes' and variants' files spell it."""
        short = {label: short_name(label) for label in distinct_labels(self.chromosomes)}
        positions = self._renamed(short)
        numbered = {label.isdecimal() for label in short.values() if label}
        if not (genes and variants and len(numbered) > 1):
            return positions
        sides = (distinct_labels(positions.of(names).chromosomes) for names in (genes, variants))
        return positions._renamed(translation(*sides))

    def cis(self, genes: Sequence[str], variants: Sequence[str], window: int) -> list[np.ndarray]:
        """For each gene, the ascending indices of the variants within `window` of any locus."""
        gene_of, gene_loci = self._every_locus(genes)
        variant_of, variant_loci = self._every_locus(variants)
        for loci, what in ((gene_loci, "genes"), (variant_loci, "variants")):
            if (loci.chromosomes == "").all():
                raise InputError(
                    f"None of the {what} has a position: the data have {listing(loci.names, 3)}; "
                    f"the positions have {listing(self.names, 3)}."
                )
        near = [np.empty(0, np.int64)] * len(genes)
        for chromosome in np.setdiff1d(gene_loci.chromosomes, [""]):
            members = np.flatnonzero(variant_loci.chromosomes == chromosome)
            starts = variant_loci.starts[members]
            if not (in_order := bool((starts[1:] >= starts[:-1]).all())):
                order = np.argsort(starts, kind="stable")
                members, starts = members[order], starts[order]
            members = variant_of[members]
            in_order = in_order and bool((members[1:] > members[:-1]).all())
            for locus in np.flatnonzero(gene_loci.chromosomes == chromosome):
                low = np.searchsorted(starts, gene_loci.starts[locus] - window)
                high = np.searchsorted(starts, gene_loci.ends[locus] + window, side="right")
                gene, found = gene_of[locus], members[low:high]
                # Windows overlap, and in a sorted file they share their memory too.
                as_it_is = in_order and not len(near[gene])
                near[gene] = found if as_it_is else np.union1d(near[gene], found)
        return near

    @property
    def _genome(self) -> Sequence[str]:
        """The first names, if they are a genotype file's: they are too many for a dictionary."""
        names: Sequence[str] = self.names
        return (
            names.head
            if isinstance(names, Extended)
            else names
            if isinstance(names, Distinct)
            else ()
        )

    @property
    def _others(self) -> Sequence[str]:
        names: Sequence[str] = self.names
        return names.tail if isinstance(names, Extended) else () if self._genome else names

    def _rows_of(self, names: Sequence[str]) -> np.ndarray:
        rows = np.array([self._first.get(name, -1) for name in names], dtype=np.int64)
        if self._genome:
            rest = np.flatnonzero(rows < 0)
            rows[rest] = find(pick(names, rest), self._genome)
        return rows

    @cached_property
    def _first(self) -> dict[str, int]:
        """The row of each other name's first locus, whatever the order of the rows."""
        others, skip = self._others, len(self._genome)
        first = dict(zip(others, range(skip, len(self.names))))
        if len(first) < len(others):
            chromosomes = self.chromosomes[skip:]
            order = np.lexsort((self.starts[skip:], chromosomes, chromosomes == ""))
            first = {others[row]: skip + row for row in order[::-1].tolist()}
        return first

    @cached_property
    def _further(self) -> dict[str, list[int]]:
        """The other rows of the names that have several."""
        further: dict[str, list[int]] = {}
        if len(self._first) < len(self._others):
            for row, name in enumerate(self._others, len(self._genome)):
                if row != self._first[name]:
                    further.setdefault(name, []).append(row)
        return further

    def _every_locus(self, names: Sequence[str]) -> tuple[np.ndarray, Positions]:
        """Which of these names each locus belongs to, and the loci."""
        owners, loci = np.arange(len(names)), self.of(names)
        if not self._further or names is self._genome:
            return owners, loci
        more = [(k, row) for k, name in enumerate(names) for row in self._further.get(name, ())]
        others, rows = np.array(more, np.int64).reshape(-1, 2).T
        return np.concatenate([owners, others]), Positions(
            (*names, *pick(self.names, rows)),
            np.concatenate([loci.chromosomes, self.chromosomes[rows]]),
            np.concatenate([loci.starts, self.starts[rows]]),
            np.concatenate([loci.ends, self.ends[rows]]),
        )

    def _renamed(self, names: dict[str, str]) -> Positions:
        if all(old == new for old, new in names.items()):
            return self
        return replace(self, chromosomes=relabelled(self.chromosomes, names))
