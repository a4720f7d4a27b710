"""PLINK's .ped and .map. As in PLINK 1.9, each variant's rarer allele is counted."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

import numpy as np

from harness.errors import InputError, listing
from harness.files.genotypes.contents import Genotypes, Rows, assembled, plink_people
from harness.files.genotypes.lists import BIM, FAM, companion, read_sites
from harness.files.genotypes.text import numbered_lines
from harness.model.alleles import NO_ALLELE
from harness.model.packed import NO_CALL

NO_CODE = ord(NO_ALLELE)
UNCALLED = bytes.maketrans(b".N", b"00")


def read_ped(file: Path) -> Genotypes:
    """`file` is either of the two."""
    ped, listed = companion(file, ".ped"), companion(file, ".map")
    sites, _ = read_sites(listed, BIM[:4])
    count = len(sites.bases)
    # An allele's code is its letter, or a later number if it has several letters.
    codes: dict[bytes, int] = defaultdict(lambda: len(codes))
    codes |= {bytes([code]): code for code in range(256)}
    # The two alleles of each variant, in the order in which they turn up.
    seen = np.full((2, count), NO_CODE, np.int32)
    copies, people, calls = np.zeros((2, count), np.int64), [], []
    for number, line in numbered_lines(ped):
        *fields, rest = line.split(None, len(FAM))
        pairs = _alleles(rest if len(fields) == len(FAM) else b"", 2 * count, codes)
        if len(pairs) != 2 * count:
            raise InputError(
                f"{ped}, line {number}: after {len(FAM)} columns on the sample there must be two "
                f"alleles for each of the {count:,} variants of {listed.name}, not {len(pairs):,}."
            )
        pairs = np.ascontiguousarray(pairs.reshape(count, 2).T)
        called = (pairs != NO_CODE).all(axis=0)
        for alleles in pairs:
            np.copyto(seen[0], alleles, where=seen[0] == NO_CODE)
            np.copyto(seen[1], alleles, where=(seen[1] == NO_CODE) & (alleles != seen[0]))
        first, second = ((pairs == known).sum(axis=0, dtype=np.uint8) for known in seen)
        if len(third := np.flatnonzero(called & (first + second < 2))):
            raise InputError(
                f"{ped}, line {number}: {listing(sites.names.take(third))} has a third allele. "
                "Keep the two commonest with: plink --file PREFIX --make-bed"
            )
        copies += np.array([first, second]) * called
        calls.append(np.where(called, second, np.uint8(NO_CALL)))
        people.append([field.decode() for field in fields])

    swapped, rows = copies[1] > copies[0], Rows(ped, by_sample=True)
    for row in calls:
        rows.append(np.subtract(2, row, out=row, where=swapped & (row != NO_CALL)))
    letters = np.array([allele.decode("latin-1") for allele in codes], object)
    sites = sites._replace(alleles=letters[np.where(swapped, seen, seen[::-1]).T])
    values = rows.stacked()
    return assembled(listed, values, plink_people(ped, dict(zip(FAM, zip(*people)))), sites)


def _alleles(text: bytes, count: int, codes: dict[bytes, int]) -> np.ndarray:
    """Single letters may stand apart or in pairs, as in `A G` and `AG`."""
    letters = text.translate(UNCALLED, b" \t")
    if len(letters) == count:
        return np.frombuffer(letters, np.uint8)
    words = (word.translate(UNCALLED) if len(word) == 1 else word for word in text.split())
    return np.array([codes[word] for word in words], np.int32)
