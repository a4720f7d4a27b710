"""Read one cohort's variants from another, counting the same alleles."""

from __future__ import annotations

from functools import cache

import numpy as np

from harness.model.dataset import Dataset
from harness.model.names import pick

NO_ALLELE = "0"  # an allele that a file does not name, such as the one a monomorphic variant lacks
COMPLEMENTS = {"A": "T", "T": "A", "C": "G", "G": "C"}
ENOUGH_SAMPLES = 100  # to judge an allele by its frequency
SURVEYED, FEW = 1000, 0.02  # SNPs to compare, and the share that may look reversed by chance
SAME, SWAPPED, UNMATCHED = 1, -1, 0


def values_of(data: Dataset, rows: np.ndarray) -> np.ndarray:
    """These rows of `data.columns`, without unpacking any others."""
    if data.packed is None:
        return data.columns[rows]
    split = len(data.variant_names)
    values, variant = np.empty((len(rows), data.n)), rows < split
    values[variant] = data.packed.take(slice(None), rows[variant]).unpack().T
    values[~variant] = data.phenotypes.T[rows[~variant] - split]
    return values


def matched(data: Dataset, rows: np.ndarray, other: Dataset) -> tuple[np.ndarray, dict[str, str]]:
    """The other cohort's values of these rows of `data`, and why any of them cannot be had.

    Alleles may be swapped or on the other strand. Once any SNP is seen to be on the other
    strand, an A/T or C/G SNP could be either, and is not used. Nor is one of which each file
    names a single allele, as .raw does, if those two are complements.
    """
    index = dict(zip(other.names, range(len(other.names))))
    names = pick(data.names, rows)
    places = np.array([index.get(name, -1) for name in names], np.int64)
    problems = {name: "absent" for name, place in zip(names, places) if place < 0}
    values = values_of(other, np.maximum(places, 0))
    if data.snps and data.variant_names and other.n >= ENOUGH_SAMPLES:
        problems = _doubts(data, rows, other, index) | problems
    if data.alleles is None or other.alleles is None:
        return values, problems

    strands_differ = cache(lambda: _strands_differ(data, other, index))
    for k, (name, row, place) in enumerate(zip(names, rows, places)):
        if place < 0 or row >= len(data.alleles) or place >= len(other.alleles):
            continue
        ours, theirs = tuple(data.alleles[row]), tuple(other.alleles[place])
        direct, opposite = _orientation(ours, theirs), _orientation(ours, _complement(theirs))
        if direct == opposite == UNMATCHED:
            problems[name] = f"alleles {'/'.join(theirs)}, not {'/'.join(ours)}"
        elif (direct or opposite) == SWAPPED:
            values[k] = 2 - values[k]
        if direct * opposite < 0:  # the two strands would count different alleles
            halves = direct == SWAPPED and NO_ALLELE in ours and NO_ALLELE in theirs
            if halves or strands_differ():
                problems[name] = f"{ours[0]}/{_complement(ours)[0]} on an unknown strand"
    return values, problems


def _doubts(
    data: Dataset, rows: np.ndarray, other: Dataset, index: dict[str, int]
) -> dict[str, str]:
    """Where alleles have no names, only frequencies can show that the other one is counted.

    If they show it of more than a few SNPs, a frequency near a half proves nothing either way.
    """

    def judged(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        places = np.array([index.get(name, -1) for name in pick(data.names, rows)], np.int64)
        blind = (places >= 0) & (_unnamed(data, rows) | _unnamed(other, places))
        rows, places = rows[blind], places[blind]
        return rows, _by_frequency(values_of(data, rows), values_of(other, places))

    rows, ways = judged(rows)
    reasons = {SWAPPED: "its frequency suggests that the other allele is counted"}
    if (ways == UNMATCHED).any():
        shared = np.flatnonzero([name in index for name in data.variant_names])
        survey = judged(shared[:: len(shared) // SURVEYED + 1])[1]
        if (survey == SWAPPED).sum() > FEW * np.count_nonzero(survey):
            reasons[UNMATCHED] = "either allele may be counted, as other SNPs are reversed"
    return {name: reasons[way] for name, way in zip(pick(data.names, rows), ways) if way in reasons}


def _unnamed(data: Dataset, rows: np.ndarray) -> np.ndarray:
    """Which of these rows name neither allele."""
    alleles = () if data.alleles is None else data.alleles
    return np.array(
        [not 0 <= row < len(alleles) or {*alleles[row]} == {NO_ALLELE} for row in rows], bool
    )


def _by_frequency(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """SAME or SWAPPED for the rows whose frequencies, far from a half, clearly show it."""
    a, b = (np.nan_to_num(values, nan=1).mean(axis=1) / 2 - 0.5 for values in (ours, theirs))
    clear = (np.minimum(abs(a), abs(b)) > 0.1) & ((a * b > 0) | (abs(a + b) < 0.15))
    return np.where(clear, np.where(a * b > 0, SAME, SWAPPED), UNMATCHED)


def _orientation(ours: tuple[str, ...], theirs: tuple[str, ...]) -> int:
    for way, pair in ((SAME, theirs), (SWAPPED, theirs[::-1])):
        fits = all(a == b or NO_ALLELE in (a, b) for a, b in zip(ours, pair))
        crossed = any(a == b != NO_ALLELE for a, b in zip(ours, pair[::-1]))
        if fits and not crossed:
            return way
    return UNMATCHED


def _complement(alleles: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(COMPLEMENTS.get(allele, allele) for allele in alleles)


def _strands_differ(data: Dataset, other: Dataset, index: dict[str, int]) -> bool:
    assert data.alleles is not None and other.alleles is not None
    places = np.array([index.get(name, -1) for name in data.variant_names])
    shared = (places >= 0) & (places < len(other.alleles))
    pairs = set(zip(*data.alleles[shared].T, *other.alleles[places[shared]].T))
    return any(
        not _orientation(pair[:2], pair[2:]) and _orientation(pair[:2], _complement(pair[2:]))
        for pair in pairs
    )
