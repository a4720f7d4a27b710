"""The cis scan: each gene against the variants in its window, a block of variants at a time.

Only one block is ever held as floats, so the genome may be of any length.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from harness.interrupts import stop_if_interrupted
from harness.model import Dataset
from harness.stats.basis import centred_basis
from harness.stats.correlation import ALIASED
from harness.stats.imputation import mean_filled
from harness.stats.tails import correlation_p
from harness.stats.ties import carriers

BLOCK_CALLS = 2**19  # so that a block stays in the processor's cache
TIE = 12  # the decimals to which two squared correlations are compared; the first variant wins


class Peak(NamedTuple):
    """The best variant of a window."""

    variant: int = -1
    square: float = 0.0  # its squared partial correlation with the gene
    tested: int = 0  # how many of the window's variants could be tested


class CisScan:
    """Linear regression that allows for the covariates. A missing value counts as the mean."""

    def __init__(self, data: Dataset, windows: Sequence[np.ndarray], fewest_carriers: int) -> None:
        """`windows` holds each gene's variants in ascending order, as `Positions.cis` does."""
        self.data, self.windows, self.fewest_carriers = data, windows, fewest_carriers
        covariates = np.empty((data.n, 0)) if data.covariates is None else data.covariates
        self.basis = centred_basis(covariates).T
        self.rare = np.zeros(len(data.variant_names), bool)  # those met with too few carriers

    def leads(self, level: float, most: int = 1) -> list[list[int]]:
        """Each gene's independent signals, by forward selection.

        A window's best variant is taken if it reaches the level after Bonferroni's correction over
        the window. It is then regressed out of the gene, and the window is scanned again.
        """
        levels = _centred(self.data.phenotypes.T)
        leads: list[list[int]] = [[] for _ in levels]
        traits = dict(enumerate(_unit_residuals(levels, self.basis)))
        for step in range(most):
            freedom = self.data.effective_n - 2 - len(self.basis) - step
            peaks = self.peaks(traits)
            p = correlation_p(np.array([peak.square for peak in peaks.values()]), freedom)
            traits = {}
            for (gene, peak), own in zip(peaks.items(), p):
                if peak.tested and own * peak.tested <= level:
                    leads[gene].append(peak.variant)
                    if step + 1 < most:
                        traits[gene] = self._given(levels[gene], leads[gene])
        return leads

    def peaks(self, traits: Mapping[int, np.ndarray]) -> dict[int, Peak]:
        """For each gene's trait, which must have length 1 and be free of the covariates."""
        peaks = dict.fromkeys(traits, Peak())
        for variants, parts in self._blocks(list(traits)):
            stop_if_interrupted()
            calls, counts = self._calls(variants)
            rare = (counts > 0) & (counts < self.fewest_carriers)
            self.rare[variants] = rare
            squares = (np.vstack([*(traits[gene] for gene in parts), self.basis]) @ calls.T) ** 2
            before = np.vecdot(calls, calls)
            after = before - squares[len(parts) :].sum(axis=0)
            testable = (after > ALIASED * before) & ~rare
            squares = (squares[: len(parts)] / np.where(testable, after, np.inf)).round(TIE)
            for row, (gene, places) in zip(squares, parts.items()):
                own, peak = row[places], peaks[gene]
                best, tested = own.argmax(), peak.tested + int(np.count_nonzero(testable[places]))
                if own[best] > peak.square:
                    peak = Peak(int(variants[places][best]), float(own[best]))
                peaks[gene] = Peak(peak.variant, peak.square, tested)
        return peaks

    def _blocks(self, genes: list[int]) -> Iterator[tuple[np.ndarray, dict[int, np.ndarray]]]:
        """A block's variants, and for each gene near them, the places of its own among those."""
        size = max(BLOCK_CALLS // self.data.n, 64)
        blocks: dict[int, list[int]] = defaultdict(list)
        for gene in genes:
            window, start = self.windows[gene], 0
            while start < len(window):
                blocks[block := int(window[start]) // size].append(gene)
                start = int(window.searchsorted((block + 1) * size))
        for block in sorted(blocks):
            first, near, parts = block * size, np.zeros(size, bool), {}
            for gene in blocks[block]:
                low, high = self.windows[gene].searchsorted((first, first + size))
                parts[gene] = self.windows[gene][low:high] - first
                near[parts[gene]] = True
            places = near.cumsum() - 1
            yield np.flatnonzero(near) + first, {gene: places[own] for gene, own in parts.items()}

    def _calls(self, variants: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A centred row for each of these variants, and how many carriers each has."""
        if (packed := self.data.packed) is None:
            values = self.data.columns[variants]
            return _centred(values), carriers(values)
        from harness.stats.unpacking import centred_calls

        calls = np.empty((len(variants), self.data.n))
        return calls, centred_calls(packed.codes, packed.variants[variants], packed.samples, calls)

    def _given(self, trait: np.ndarray, variants: list[int]) -> np.ndarray:
        calls = _unit_residuals(self._calls(np.array(variants))[0], self.basis)
        return _unit_residuals(trait[None], np.vstack([self.basis, np.linalg.qr(calls.T)[0].T]))[0]


def _centred(variables: np.ndarray) -> np.ndarray:
    """A constant row becomes exactly zero, and so does one without any value."""
    filled = np.nan_to_num(mean_filled(variables))
    filled -= filled[:, :1].copy()
    filled -= filled.mean(axis=1, keepdims=True)
    return filled


def _unit_residuals(centred: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Rows whose products are partial correlations; zero for one that the basis determines."""
    residuals = centred - (centred @ basis.T) @ basis
    before, after = np.vecdot(centred, centred), np.vecdot(residuals, residuals)
    residuals /= np.where(after > ALIASED * before, np.sqrt(after), np.inf)[:, None]
    return residuals
