"""Genotype calls at two bits each."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

CODE_VALUES = np.array([2, np.nan, 1, 0])  # PLINK's codes, as copies of the first allele
_BYTE_VALUES = CODE_VALUES[np.arange(256)[:, None] >> np.array([0, 2, 4, 6]) & 3]


@dataclass(frozen=True, eq=False)
class PackedGenotypes:
    """The body of a PLINK .bed file, seen through a choice of its samples and variants."""

    codes: np.ndarray  # uint8, a row per variant, four samples a byte
    samples: np.ndarray
    variants: np.ndarray

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.samples), len(self.variants)

    def take(self, samples: np.ndarray | slice, variants: np.ndarray | slice) -> PackedGenotypes:
        return replace(self, samples=self.samples[samples], variants=self.variants[variants])

    def unpack(self) -> np.ndarray:
        """Floats with samples in rows and NaN for a missing call."""
        values = _BYTE_VALUES[self.codes[self.variants]].reshape(-1, 4 * self.codes.shape[1])
        return np.take(values, self.samples, axis=1).T
