"""Discrete variables as bit sets: for each level, the samples that have it.

A missing value is in none of its variable's sets, so each test uses the samples that it can.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from harness.errors import Unsuitable, listing
from harness.model import Dataset, PackedGenotypes
from harness.model.names import pick
from harness.model.packed import CODE_CALLS
from harness.stats.bits import count_both, prefetch, words_for
from harness.stats.jit import integer, kernel

MOST_LEVELS = 20
WORDS_A_CHUNK = 1 << 14  # so that a chunk's bit sets stay in the processor's cache
ROWS_AHEAD = 8
EVEN_BITS = np.uint64(0x5555555555555555)
FLIPS = -np.array([[0, 0], [1, 0], [1, 1]], np.uint64)  # each level's zero bits: low, and high


class Variables:
    """What a search for markers chooses from: the variants or, without any, the phenotypes."""

    names: tuple[str, ...]
    bits: np.ndarray  # where each sample is in a bit set
    words: int
    levels = 3
    recoded: tuple[str, ...] = ()  # the variables that hold values other than 0, 1 and 2
    rounded = False  # whether dosages were rounded to calls

    @staticmethod
    def of(data: Dataset, snps: bool = False) -> Variables:
        """With `snps`, values between 0 and 2 are dosages."""
        names = data.variant_names or data.phenotype_names
        if data.packed is not None and data.variant_names:
            return PackedVariables(names, data.packed)
        return PlainVariables(names, data.columns[: len(names)], snps)

    def planes(self, rows: np.ndarray | slice) -> np.ndarray:
        """Variables by levels by words."""
        raise NotImplementedError

    def classes(self, *members: np.ndarray) -> np.ndarray:
        """A bit set for each of these masks over the samples."""
        flags = self.by_bit(np.array(members, bool))
        return np.packbits(flags, axis=1, bitorder="little").view(np.uint64)

    def by_bit(self, values: np.ndarray) -> np.ndarray:
        """With the last axis over a bit set's bits, and not over the samples. Spare bits get 0."""
        spread = np.zeros((*values.shape[:-1], 64 * self.words), values.dtype)
        spread[..., self.bits] = values
        return spread

    def chunks(self, rows: np.ndarray | None = None) -> Iterator[tuple[slice, np.ndarray]]:
        """The planes of all the variables or of these, a part at a time."""
        step = max(WORDS_A_CHUNK // self.words, 1)
        for first in range(0, len(self.names if rows is None else rows), step):
            part = slice(first, first + step)
            yield part, self.planes(part if rows is None else rows[part])

    def tables(self, classes: np.ndarray) -> np.ndarray:
        """Counts of samples, by variable, class and level."""
        counts = np.empty((len(self.names), len(classes), self.levels), np.int32)
        for rows, planes in self.chunks():
            count_tables(planes, classes, counts[rows])
        return counts


class PackedVariables(Variables):
    """Bit sets are made as they are needed. They span the file, less the samples left out."""

    def __init__(self, names: tuple[str, ...], packed: PackedGenotypes) -> None:
        if np.bincount(packed.samples).max() > 1:
            packed = packed.compacted()
        self.names, self.packed = names, packed
        self.words = words_for(4 * packed.codes.shape[1])
        half, place = np.divmod(packed.samples, 32 * self.words)
        self.bits = 2 * place + half  # the two halves of a row interleave
        self.chosen = self.classes(np.ones(len(place), bool))[0]

    def planes(self, rows: np.ndarray | slice) -> np.ndarray:
        packed = self.packed
        variants = np.ascontiguousarray(packed.variants[rows])
        return _split_codes(np.asarray(packed.codes), variants, self.chosen)


class PlainVariables(Variables):
    def __init__(self, names: tuple[str, ...], values: np.ndarray, snps: bool) -> None:
        self.names, self.bits = names, np.arange(values.shape[1])
        self.words = words_for(values.shape[1])
        self.every, unmatched = _split_values(values, self.levels, self.words)
        if not len(odd := np.flatnonzero(unmatched)):
            return
        others = values[odd]
        if snps and np.nanmin(others) >= 0 and np.nanmax(others) <= 2:
            others, self.rounded = others.round(), True
        else:
            self.recoded = pick(names, odd)
            counts = np.array([_number_levels(row) for row in others])
            if len(many := odd[counts > MOST_LEVELS]):
                raise Unsuitable(
                    f"The variables must be discrete, with at most {MOST_LEVELS} values each. "
                    f"These have more: {listing(pick(names, many))}."
                )
            self.levels = max(self.levels, int(counts.max()))
            self.every = np.pad(self.every, ((0, 0), (0, self.levels - 3), (0, 0)))
        others.setflags(write=False)
        self.every[odd] = _split_values(others, self.levels, self.words)[0]

    def planes(self, rows: np.ndarray | slice) -> np.ndarray:
        return self.every[rows]


def masks(bit_sets: np.ndarray) -> np.ndarray:
    """With a flag for each bit along the last axis."""
    octets = np.ascontiguousarray(bit_sets).view(np.uint8)
    return np.unpackbits(octets, axis=-1, bitorder="little").view(bool)


def filled_calls(packed: PackedGenotypes) -> tuple[PackedGenotypes, int]:
    """With each variant's commonest call for its missing ones, and how many those were."""
    n, count = packed.shape
    variables = PackedVariables(("",) * count, packed)
    counts = variables.tables(variables.classes(np.ones(n, bool)))[:, 0]
    if not (gaps := n * count - int(counts.sum())):
        return packed, 0
    codes = packed.compacted().codes.copy()
    changes = (CODE_CALLS.argsort()[counts.argmax(axis=1)] ^ 1).astype(np.uint8)  # from code 01
    codes ^= (codes & ~(codes >> 1) & 0x55) * changes[:, None]
    return PackedGenotypes.whole(codes, n), gaps


def _number_levels(row: np.ndarray) -> int:
    """Replace each value by its rank among the distinct ones, and return how many there are."""
    known = ~np.isnan(row)
    distinct, row[known] = np.unique(row[known], return_inverse=True)
    return len(distinct)


@kernel
def count_tables(planes: np.ndarray, classes: np.ndarray, counts: np.ndarray) -> None:
    count, levels, words = planes.shape
    sets = planes.reshape(count * levels, words)
    for row in range(count):
        for kind in range(len(classes)):
            for level in range(levels):
                counts[row, kind, level] = count_both(sets, row * levels + level, classes, kind)


@kernel
def _split_codes(codes: np.ndarray, rows: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    words, one = len(chosen), np.uint64(1)
    planes = np.empty((len(rows), 3, words), np.uint64)
    padded = np.zeros(16 * words, np.uint8)
    pairs = padded.view(np.uint64)
    for k in range(len(rows)):
        row, soon = rows[k], rows[min(k + ROWS_AHEAD, len(rows) - 1)]
        for byte in range(0, codes.shape[1], 64):
            prefetch(codes, soon, byte)
        for byte in range(codes.shape[1]):
            padded[byte] = codes[row, byte]
        for level in range(3):  # a loop that wrote all three would not be vectorised
            flip_low, flip_high = FLIPS[level, 0], FLIPS[level, 1]
            for word in range(words):
                first, second = pairs[word], pairs[np.uint64(words + word)]
                low = (first & EVEN_BITS) | (second & EVEN_BITS) << one
                high = (first >> one & EVEN_BITS) | (second & ~EVEN_BITS)
                planes[k, level, word] = (low ^ flip_low) & (high ^ flip_high) & chosen[word]
    return planes


@kernel
def _split_values(values: np.ndarray, levels: int, words: int) -> tuple[np.ndarray, np.ndarray]:
    """The bit sets of the values 0, 1, ..., and how many other values each row has."""
    count, n = values.shape
    planes = np.zeros((count, levels, words), np.uint64)
    unmatched = np.zeros(count, np.int64)
    flags = np.zeros(64 * words, np.uint8)
    octets = flags.view(np.uint64)
    packed = planes.reshape(count * levels, words).view(np.uint8)
    for row in range(count):
        others = 0
        for i in range(n):
            others += values[row, i] == values[row, i]
        for level in range(levels):
            for i in range(n):
                flags[i] = values[row, i] == level
            for byte in range(8 * words):  # each product gathers eight flags in its top byte
                bits = octets[byte] * np.uint64(0x0102040810204080) >> np.uint64(56)
                packed[row * levels + level, byte] = bits
                others -= integer(octets[byte] * np.uint64(0x0101010101010101) >> np.uint64(56))
        unmatched[row] = others
    return planes, unmatched
