"""Genotype calls at two bits each."""

from __future__ import annotations

import mmap
import os
from dataclasses import dataclass, replace

import numpy as np

from harness.limits import require_memory

NO_CALL = 3  # among calls held as bytes, which otherwise count copies of the first allele
CODE_CALLS = np.array([2, NO_CALL, 1, 0], np.uint8)  # what each of PLINK's four codes means
CALL_VALUES = np.array([0, 1, 2, np.nan])
_SHIFTS = np.array([0, 2, 4, 6])
_FIELDS = np.arange(256)[:, None] >> _SHIFTS & 3
_BYTE_CALLS = CODE_CALLS[_FIELDS].view(np.uint32).ravel()


@dataclass(frozen=True, eq=False)
class PackedGenotypes:
    """The body of a PLINK .bed file, seen through a choice of its samples and variants."""

    codes: np.ndarray  # uint8, a row per variant, four samples a byte
    samples: np.ndarray
    variants: np.ndarray

    @classmethod
    def whole(cls, codes: np.ndarray, n: int) -> PackedGenotypes:
        codes = np.asarray(codes).view()
        codes.setflags(write=False)
        return cls(codes, np.arange(n), np.arange(len(codes)))

    @classmethod
    def from_calls(cls, calls: np.ndarray) -> PackedGenotypes:
        return cls.whole(pack(calls), calls.shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.samples), len(self.variants)

    def take(self, samples: np.ndarray | slice, variants: np.ndarray | slice) -> PackedGenotypes:
        return replace(self, samples=self.samples[samples], variants=self.variants[variants])

    def calls(self, variants: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Bytes with a row per variant: 0, 1, 2 or NO_CALL."""
        every = _BYTE_CALLS.take(self.codes[self.variants[variants]]).view(np.uint8)
        return every.take(self.samples, axis=1)

    def unpack(self) -> np.ndarray:
        """Floats with samples in rows and NaN for a missing call."""
        n, count = self.shape
        require_memory(8 * n * count, f"Unpacking {count:,} variants of {n:,} samples")
        return CALL_VALUES[self.calls()].T

    def release(self) -> None:
        """Let go of the pages of a mapped file that have been read. They come back if needed."""
        source: object = self.codes
        while isinstance(source, np.ndarray):
            source = source.base
        if isinstance(source, mmap.mmap) and memoryview(source).readonly and os.name == "posix":
            source.madvise(mmap.MADV_DONTNEED)

    def compacted(self) -> PackedGenotypes:
        """A copy whose codes hold just the chosen samples and variants, in their order."""
        n, count = self.shape
        width = (n + 3) // 4
        if np.array_equal(self.samples, np.arange(n)):
            codes = self.codes[self.variants, :width]
            codes[:, -1] &= 0xFF >> 2 * (-n % 4)
            return PackedGenotypes.whole(codes, n)
        codes = np.empty((count, width), np.uint8)
        step = max((1 << 18) // self.codes.shape[1], 1)
        for first in range(0, count, step):
            codes[first : first + step] = pack(self.calls(slice(first, first + step)))
        return PackedGenotypes.whole(codes, n)


def pack(calls: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """PLINK's codes for calls laid out as `PackedGenotypes.calls` gives them."""
    from harness.stats.packing import pack_calls

    codes = np.empty((len(calls), (calls.shape[1] + 3) // 4), np.uint8) if out is None else out
    pack_calls(np.ascontiguousarray(calls).astype(np.uint8, copy=False), codes)
    return codes


def as_calls(values: np.ndarray) -> np.ndarray | None:
    """Floats as calls, or None unless every one is 0, 1, 2 or missing."""
    missing = np.isnan(values)
    if not (missing | (values == 0) | (values == 1) | (values == 2)).all():
        return None
    return np.where(missing, NO_CALL, values).astype(np.uint8)
