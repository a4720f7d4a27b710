"""What a genotype file holds, and the rules that its formats share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from harness.errors import InputError, listing
from harness.limits import require_memory
from harness.model import PackedGenotypes, Positions
from harness.model.names import Distinct, repeats, unique_names
from harness.model.packed import CALL_VALUES, pack


@dataclass(frozen=True, eq=False)
class Genotypes:
    values: PackedGenotypes | np.ndarray  # samples in rows; floats only if the file has dosages
    samples: tuple[str, ...]
    variants: tuple[str, ...]
    alleles: np.ndarray  # a row per variant: the counted allele and the other, or NO_ALLELE
    positions: Positions | None = None
    outcome: np.ndarray | None = None  # 1 for a case, 0 for a control, NaN where unknown
    aliases: tuple[str, ...] | None = None  # the samples' other spelling: FID_IID, or IID
    sex: np.ndarray | None = None  # 1 male, 2 female, NaN where unknown; None if no one's is known


def plink_samples(
    file: Path, families: Sequence[str], people: Sequence[str]
) -> tuple[tuple[str, ...], tuple[str, ...] | None]:
    """Names and aliases. A sample goes by its IID, unless families share those."""
    full = tuple(f"{family}_{person}" for family, person in zip(families, people))
    if len(set(people)) == len(people):
        return tuple(people), full
    return distinct(file, full, "sample"), None


def plink_outcome(status: Sequence[str]) -> np.ndarray | None:
    """2 is a case, 1 a control, and 0 or -9 unknown. None for a trait that is not a status."""
    meanings = {"2": 1.0, "1": 0.0} | dict.fromkeys(("0", "-9", "na", "nan", "none"), np.nan)
    codes = [code.lower().removesuffix(".0") for code in status]
    if not {"1", "2"} <= set(codes) <= set(meanings):
        return None
    return np.array([meanings[code] for code in codes])


def plink_sex(codes: Sequence[str]) -> np.ndarray | None:
    meanings = {"1": 1.0, "m": 1.0, "male": 1.0, "2": 2.0, "f": 2.0, "female": 2.0}
    sex = np.array([meanings.get(code.lower(), np.nan) for code in codes])
    return None if np.isnan(sex).all() else sex


def placed_variants(
    file: Path, names: Any, chromosomes: np.ndarray, bases: np.ndarray, alleles: np.ndarray
) -> Positions:
    """The variants' loci. One with no name of its own is called CHROMOSOME:POSITION:REF:ALT."""
    array = pa.array(names, pa.string())
    if _may_repeat(pa.concat_arrays([array, pa.array(["."])])):
        texts = array.to_pylist()
        nameless = {".", *repeats(texts)}
        texts = [
            f"{chromosome}:{base}:{other}:{counted}" if name in nameless else name
            for name, chromosome, base, (counted, other) in zip(texts, chromosomes, bases, alleles)
        ]
        array = pa.array(distinct(file, texts, "variant"))
    return Positions(unique_names(Distinct(array), "variant"), chromosomes, bases, bases)


def _may_repeat(texts: Any) -> bool:
    """Whether two of a whole Arrow array's texts have one hash."""
    from harness.files.genotypes.hashing import text_hashes

    _, offsets, octets = texts.buffers()
    hashes = text_hashes(
        np.frombuffer(octets, np.uint8), np.frombuffer(offsets, np.int32, len(texts) + 1)
    )
    hashes.sort()
    return bool((hashes[1:] == hashes[:-1]).any())


def distinct(file: Path, names: Sequence[str], what: str) -> tuple[str, ...]:
    if repeated := repeats(names):
        raise InputError(f"{file} has more than one {what} called {listing(repeated)}.")
    return tuple(names)


def stacked(file: Path, rows: list[np.ndarray], by_sample: bool) -> PackedGenotypes | np.ndarray:
    """Join rows of calls (bytes) or dosages (floats), each of one variant or of one sample."""
    if not rows or not len(rows[0]):
        raise InputError(f"{file} holds no genotypes.")
    if any(row.dtype != np.uint8 for row in rows):
        require_memory(8 * len(rows) * len(rows[0]), f"{file}, which holds dosages,")
        values = np.array([CALL_VALUES[row] if row.dtype == np.uint8 else row for row in rows])
        return values if by_sample else values.T
    if by_sample:
        parts = [pack(np.array(rows[i : i + 64]).T) for i in range(0, len(rows), 64)]
        return PackedGenotypes.whole(np.concatenate(parts, axis=1), len(rows))
    parts = [pack(np.array(rows[i : i + 256])) for i in range(0, len(rows), 256)]
    return PackedGenotypes.whole(np.concatenate(parts), len(rows[0]))
