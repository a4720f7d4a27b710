"""Labels as numbers: genotypes and groups."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from harness.errors import InputError, listing
from harness.files.layout import MISSING
from harness.files.matrices import Matrix
from harness.files.tables import FLAGS
from harness.model.alleles import NO_ALLELE
from harness.model.names import pick

CALL = re.compile(r"([ACGTBDI])[/|:_ ]?([ACGTBDI])|(\d)[/|](\d)")
NO_CALL = ("", "0", "-", "--", "N", "NN", "N/N", "NC", "NoCall", "??")
CROSS = {"A": 0.0, "H": 1.0, "B": 2.0}  # R/qtl's codes
CASES = ("1", "true", "yes", "case", "cases", "affected", "ko", "knockout", "knock-out", "mutant")
CONTROLS = (
    *("0", "false", "no", "control", "controls", "ctrl", "unaffected", "healthy"),
    *("wt", "wildtype", "wild-type", "wild type"),
)


def genotypes_of(matrix: Matrix, notes: list[str], chosen: bool) -> Matrix:
    """Counts of one allele. Unless its columns were `chosen`, a table may hold other things too."""
    values, alleles = matrix.values.copy(), dict(matrix.alleles)
    lettered = np.zeros(len(matrix.columns), bool)
    for column in np.flatnonzero(matrix.wordy).tolist():
        cells, name = matrix.text(column), matrix.columns[column]
        if decoded := _decoded(Counter(cells), f"{matrix.path}: {name}"):
            counts, alleles[name] = decoded
            values[:, column] = [counts.get(cell, np.nan) for cell in cells]
            lettered[column] = True
    if lettered.any():
        assert matrix.words is not None
        matrix = replace(
            matrix, values=values, words=np.where(lettered, np.array(None), matrix.words)
        )
        matrix = replace(matrix, alleles=alleles)
        notes.append(f"Counted the rarer allele of {lettered.sum():,} variants written as letters.")
        if not chosen and not lettered.all():
            others = listing(pick(matrix.columns, np.flatnonzero(~lettered)), 8)
            notes.append(f"Not genotypes, so left out of {matrix.path}: {others}.")
            matrix = matrix.select(np.flatnonzero(lettered))
    values = matrix.numbers(" Choose the variants with --only.")

    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    for code in (-9, -1):  # -1 is a genotype in the coding -1/0/1
        if (low == code).any() and (high == 2).any() | (code == -9):
            coded = values == code
            if (coded | ~(values < 0)).all():
                notes.append(f"Read {code} in {matrix.path} as a missing genotype.")
                values = np.where(coded, np.nan, values)
    beyond = high > 2
    if not chosen and 0 < beyond.sum() <= (high == 2).sum():
        column = int(np.argmax(beyond))
        raise InputError(
            f"{matrix.path} holds values that are no genotypes, in "
            f"{listing(pick(matrix.columns, np.flatnonzero(beyond)))}: {matrix.columns[column]} "
            f"reaches {high[column]:g}. Choose the variants with --only."
        )
    return replace(matrix, values=values)


def look_for_variants(traits: Matrix, calls: Matrix | None, notes: list[str]) -> None:
    """A variant that is taken for a gene turns edges round. The first samples will tell."""
    head = np.nan_to_num(traits.values[:100])
    whole = ((head == 0) | (head == 1) | (head == 2)).all(axis=0) & (head == 2).any(axis=0)
    if calls is None:
        if whole.any() and (head % 1).any():
            notes.append(
                "Taken for phenotypes, though they hold only 0, 1 and 2: "
                f"{listing(pick(traits.columns, np.flatnonzero(whole)))}. "
                "If they are variants, name them with --variants."
            )
    elif calls.path != traits.path and whole.mean() > 0.5 and (calls.values[:100] > 2).any():
        raise InputError(
            f"--phenotypes {traits.path} holds 0, 1 and 2, and --genotypes {calls.path} holds "
            "measurements. Swap the two."
        )


def lettered_columns(matrix: Matrix) -> list[str]:
    """The columns that hold genotypes such as AG."""
    wordy = ((matrix.columns[c], matrix.text(c)) for c in np.flatnonzero(matrix.wordy).tolist())
    return [
        name for name, cells in wordy if 2 * sum(map(bool, map(CALL.fullmatch, cells))) > len(cells)
    ]


def _decoded(cells: Counter[str], what: str) -> tuple[dict[str, float], tuple[str, str]] | None:
    """Each call's count of the rarer allele, and the alleles; None if these are not calls."""
    present = {cell: count for cell, count in cells.items() if cell not in NO_CALL}
    if present.keys() <= CROSS.keys():
        return CROSS, ("B", "A")
    matches = {cell: CALL.fullmatch(cell) for cell in present}
    calls = {cell: [*filter(None, match.groups())] for cell, match in matches.items() if match}
    if len(calls) < len(present):
        if 2 * sum(present[cell] for cell in calls) > sum(present.values()):
            raise InputError(f"{what} holds '{min(present.keys() - calls)}', which is no genotype.")
        return None
    copies = Counter[str]()
    for cell, pair in calls.items():
        for allele in pair:
            copies[allele] += present[cell]
    if len(copies) > 2:
        raise InputError(f"{what} has more than two alleles: {listing(sorted(copies))}.")
    other, counted = (*sorted(sorted(copies), key=copies.__getitem__, reverse=True), NO_ALLELE)[:2]
    return {cell: float(pair.count(counted)) for cell, pair in calls.items()}, (counted, other)


def group_of(labels: Sequence[str], column: str, level: str | None, notes: list[str]) -> np.ndarray:
    """1 for a case, 0 for a control, and NaN where the status is unknown."""
    counts = Counter(label for label in labels if label not in (*MISSING, "-9"))
    if column == "PHENOTYPE" or (counts.keys() == {"0", "1", "2"} and level == "2"):  # PLINK's
        del counts["0"]
        level = level or "2"
    levels = sorted(counts)
    found = listing(f"{label} ({counts[label]:,})" for label in levels)
    if len(levels) < 2:
        raise InputError(f"--group {column} needs two groups; it holds {found or 'nothing'}.")
    if level is None:
        cases = [label for label in levels if label.casefold() in CASES]
        controls = [label for label in levels if label.casefold() in CONTROLS]
        if not (cases and controls and len(cases + controls) == len(levels)):
            raise InputError(
                f"Which samples are the cases or knock-outs? {column} holds {found}. "
                f"Give --group {column}=LEVEL."
            )
    else:
        named = [level] if level in counts else level.split(",", 1)
        # A column of true and false has been read as numbers.
        named = [name if name in counts else FLAGS.get(name.casefold(), name) for name in named]
        if absent := [label for label in named if label not in counts]:
            raise InputError(f"--group: {column} is never '{absent[0]}'; it holds {found}.")
        if len(named) == 1 and len(levels) > 2:
            raise InputError(
                f"--group {column} needs two groups; it holds {found}. To compare two of them, "
                f"give --group {column}={named[0]},CONTROLS."
            )
        cases, controls = named[:1], named[1:] or [label for label in levels if label != named[0]]
    status = dict.fromkeys(controls, 0.0) | dict.fromkeys(cases, 1.0)
    sides = (
        f"{sum(counts[label] for label in side):,} ({column} = {listing(side)})"
        for side in (cases, controls)
    )
    notes.append("Cases or knock-outs: {}. Controls: {}.".format(*sides))
    return np.array([status.get(label, np.nan) for label in labels])
