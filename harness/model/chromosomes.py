"""The many names of one chromosome: chrX, X and PLINK's 23; yeast's chrIV and 4."""

import re
from collections.abc import Mapping

import numpy as np

HUMAN_AUTOSOMES = 22
MANY_AUTOSOMES = 18  # a list of fewer may be part of any genome
AFTER_AUTOSOMES = ("X", "Y", "X", "MT")  # PLINK's next four codes; the third is the part Y shares
SYNONYMS = {"X": "X", "Y": "Y", "0": ""} | dict.fromkeys(("XY", "PAR1", "PAR2"), "X")
SYNONYMS |= dict.fromkeys(("M", "MT", "MITO"), "MT")
_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
ROMAN = {"X" * (number // 10) + _UNITS[number % 10]: str(number) for number in range(1, 30)}


def short_name(label: str) -> str:
    """`chr01` is 1, and `chrM` is MT. PLINK's 0, for an unknown chromosome, is empty."""
    bare = re.sub(r"(?i)^chr(omosome)?[ _]?|\.0$", "", label)
    if accession := re.fullmatch(r"NC_0000([01]\d|2[0-4])(\.\d+)?", bare):  # RefSeq's, for humans
        bare = {"23": "X", "24": "Y"}.get(accession[1], accession[1])
    bare = str(int(bare)) if bare.isdecimal() else bare
    return SYNONYMS.get(bare.upper(), bare)


def translation(first: set[str], second: set[str]) -> dict[str, str]:
    """The renaming that lets two lists of short names agree, if one has numbers for letters."""
    for ours, theirs in ((first, second), (second, first)):
        if _is_roman(ours) and not _is_roman(theirs) and _numbers(theirs):
            # X is the tenth chromosome of yeast, but the worm has I to V, and X.
            worm = ours & ROMAN.keys() <= {"I", "II", "III", "IV", "V", "X"}
            return ROMAN | {"X": "X"} if worm and "10" not in theirs else ROMAN
    for ours, theirs in ((first, second), (second, first)):
        if "X" not in ours and (autosomes := _autosomes(_numbers(ours), theirs)):
            return {str(code): name for code, name in enumerate(AFTER_AUTOSOMES, autosomes + 1)}
    return {}


def _autosomes(codes: set[int], lettered: set[str]) -> int | None:
    """How many the species has, if the last of these codes stand for the other list's letters."""
    if not codes or lettered.isdisjoint(AFTER_AUTOSOMES):
        return None
    numbers = _numbers(lettered)
    last = max(numbers, default=0)
    whole_genome = last >= MANY_AUTOSOMES and len(numbers) == last
    if whole_genome and last + 1 in codes and (last >= HUMAN_AUTOSOMES or 22 not in codes):
        return last if max(codes) <= last + len(AFTER_AUTOSOMES) else None
    human = last <= HUMAN_AUTOSOMES and max(codes) <= HUMAN_AUTOSOMES + len(AFTER_AUTOSOMES)
    return HUMAN_AUTOSOMES if human else None


def _is_roman(labels: set[str]) -> bool:
    return bool(labels & ROMAN.keys() - {"X"})


def _numbers(labels: set[str]) -> set[int]:
    return {int(label) for label in labels if label.isdecimal()}


def distinct_labels(chromosomes: np.ndarray) -> set[str]:
    return set(chromosomes[_runs(chromosomes)].tolist())


def relabelled(chromosomes: np.ndarray, names: Mapping[str, str]) -> np.ndarray:
    starts = _runs(chromosomes)
    labels = np.array([names.get(label, label) for label in chromosomes[starts].tolist()], str)
    return labels.repeat(np.diff(starts, append=len(chromosomes)))


def label_ranks(chromosomes: np.ndarray) -> np.ndarray:
    """Numbers that sort as the labels do, and much faster."""
    starts = _runs(chromosomes)
    ranks = np.unique(chromosomes[starts], return_inverse=True)[1].astype(np.int32)
    return ranks.repeat(np.diff(starts, append=len(chromosomes)))


def _runs(chromosomes: np.ndarray) -> np.ndarray:
    """Where each run of one label starts. A genome's variants make only a few runs."""
    return np.flatnonzero(np.r_[len(chromosomes) > 0, chromosomes[1:] != chromosomes[:-1]])
