"""Read one cohort's variants from another, counting the same alleles."""

from __future__ import annotations

import numpy as np

from harness.model.dataset import Dataset
from harness.model.names import pick

NO_ALLELE = "0"  # an allele that a file does not name, such as the one a monomorphic variant lacks
COMPLEMENTS = {"A": "T", "T": "A", "C": "G", "G": "C"}
ENOUGH_SAMPLES = 100  # to judge an allele by its frequency
SAME, SWAPPED, DIFFERENT = 1, -1, 0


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
    strand, an A/T or C/G SNP could be either, and is not used.
    """
    index = dict(zip(other.names, range(len(other.names))))
    names = pick(data.names, rows)
    places = np.array([index.get(name, -1) for name in names], np.int64)
    problems = {name: "absent" for name, place in zip(names, places) if place < 0}
    values = values_of(other, np.maximum(places, 0))
    if data.alleles is None or other.alleles is None:
        if data.snps and data.variant_names and other.n >= ENOUGH_SAMPLES:
            for name in pick(names, _reversed(values_of(data, rows), values)):
                problems.setdefault(name, "its frequency suggests that the other allele is counted")
        return values, problems

    strands_differ = None
    for k, (name, row, place) in enumerate(zip(names, rows, places)):
        if place < 0 or row >= len(data.alleles) or place >= len(other.alleles):
            continue
        ours, theirs = tuple(data.alleles[row]), tuple(other.alleles[place])
        way = _orientation(ours, theirs) or _orientation(ours, _complement(theirs))
        if way == DIFFERENT:
            problems[name] = f"alleles {'/'.join(theirs)}, not {'/'.join(ours)}"
        elif way == SWAPPED:
            values[k] = 2 - values[k]
        if way != DIFFERENT and _complement(ours) == ours[::-1]:
            if strands_differ is None:
                strands_differ = _strands_differ(data, other, index)
            if strands_differ:
                problems[name] = f"{'/'.join(ours)} on an unknown strand"
    return values, problems


def _reversed(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """The rows whose allele is clearly the minor in one cohort and the major in the other."""
    a, b = (np.nan_to_num(values, nan=1).mean(axis=1) / 2 - 0.5 for values in (ours, theirs))
    return np.flatnonzero((a * b < 0) & (np.minimum(abs(a), abs(b)) > 0.1) & (abs(a + b) < 0.15))


def _orientation(ours: tuple[str, ...], theirs: tuple[str, ...]) -> int:
    for way, pair in ((SAME, theirs), (SWAPPED, theirs[::-1])):
        fits = all(a == b or NO_ALLELE in (a, b) for a, b in zip(ours, pair))
        crossed = any(a == b != NO_ALLELE for a, b in zip(ours, pair[::-1]))
        if fits and not crossed:
            return way
    return DIFFERENT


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
