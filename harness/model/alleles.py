"""Read one cohort's variants from another, counting the same alleles."""

from __future__ import annotations

import numpy as np

from harness.model.dataset import Dataset
from harness.model.names import pick

NO_ALLELE = "0"  # an allele that a file does not name, such as the one a monomorphic variant lacks
COMPLEMENTS = {"A": "T", "T": "A", "C": "G", "G": "C"}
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
