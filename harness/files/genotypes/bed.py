"""PLINK's binary files. The calls stay on disk, packed, and are mapped into memory."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from harness.errors import InputError
from harness.files.folders import written_atomically
from harness.files.genotypes.contents import (
    Genotypes,
    placed_variants,
    plink_outcome,
    plink_samples,
    plink_sex,
)
from harness.model import Dataset, PackedGenotypes
from harness.model.alleles import NO_ALLELE
from harness.model.packed import as_calls

MAGIC = b"\x6c\x1b\x01"
TEXT, LABEL = pa.string(), pa.dictionary(pa.int32(), pa.string())
BIM = {"chromosome": LABEL, "name": TEXT, "centimorgans": None, "position": pa.float64()}
BIM |= {"counted": LABEL, "other": LABEL}
FAM = {"family": TEXT, "person": TEXT, "father": None, "mother": None, "sex": TEXT, "status": TEXT}


def read_bed(file: Path) -> Genotypes:
    """`file` is any of the three."""
    if file.suffix.lower() not in (".bed", ".bim", ".fam"):
        raise InputError(f"{file} is compressed. Unpack it, with the rest of its PLINK file set.")
    bed, bim, fam = (file.with_suffix(suffix) for suffix in (".bed", ".bim", ".fam"))
    if absent := [path for path in (bed, bim, fam) if not path.is_file()]:
        raise InputError(f"{absent[0]} is missing: a .bed, a .bim and a .fam file go together.")
    with bed.open("rb") as stream:
        if stream.read(len(MAGIC)) != MAGIC:
            raise InputError(f"{bed} is not a variant-major PLINK file, as --make-bed writes.")
    loci, people = _read_columns(bim, BIM), _read_columns(fam, FAM)
    codes = _mapped(bed, len(loci), len(people))

    families, persons, status = (people[key].to_pylist() for key in ("family", "person", "status"))
    samples, aliases = plink_samples(fam, families, persons)
    alleles = _labels(object, loci["counted"], loci["other"])
    chromosomes = _labels(str, loci["chromosome"])[:, 0]
    bases = loci["position"].to_numpy().astype(np.int64)
    positions = placed_variants(bim, loci["name"].combine_chunks(), chromosomes, bases, alleles)
    values = PackedGenotypes.whole(codes, len(samples))
    outcome, sex = plink_outcome(status), plink_sex(people["sex"].to_pylist())
    return Genotypes(values, samples, positions.names, alleles, positions, outcome, aliases, sex)


def write_bed(data: Dataset, file: Path) -> None:
    """Write `file` and its .bim and .fam, with `data.group` as the status."""
    if data.packed is not None:
        packed = data.packed.compacted()
    elif (calls := as_calls(data.genotypes.T)) is not None:
        packed = PackedGenotypes.from_calls(calls)
    else:
        raise InputError(f"{file} can hold only the genotypes 0, 1 and 2.")
    names, count = data.variant_names, len(data.variant_names)
    if spaced := [name for name in (*data.sample_names, *names) if len(name.split()) != 1]:
        raise InputError(f"PLINK's files cannot hold a name with a space, such as '{spaced[0]}'.")
    chromosomes, bases = ["0"] * count, [0] * count
    if data.positions is not None:
        loci = data.positions.of(names)
        known = loci.chromosomes != ""
        chromosomes = np.where(known, loci.chromosomes, "0").tolist()
        bases = (loci.starts * known).tolist()
    alleles = [["A", "B"]] * count if data.alleles is None else data.alleles.tolist()
    status = [-9] * data.n if data.group is None else (1 + data.group).tolist()
    lines = {
        ".bim": (
            f"{chromosome}\t{name}\t0\t{base}\t{counted}\t{other}\n"
            for chromosome, name, base, (counted, other) in zip(chromosomes, names, bases, alleles)
        ),
        ".fam": (f"{name} {name} 0 0 0 {code}\n" for name, code in zip(data.sample_names, status)),
    }
    with written_atomically(file) as partial, partial.open("wb") as stream:
        stream.write(MAGIC)
        packed.codes.tofile(stream)
    for suffix, text in lines.items():
        with written_atomically(file.with_suffix(suffix)) as partial:
            partial.write_bytes("".join(text).encode())


def _mapped(bed: Path, count: int, n: int) -> np.ndarray:
    width = (n + 3) // 4
    size, expected = bed.stat().st_size, len(MAGIC) + count * width
    bim, fam = bed.with_suffix(".bim").name, bed.with_suffix(".fam").name
    if size != expected:
        raise InputError(
            f"{bed} has {size:,} bytes, but the {count:,} variants of {bim} and the {n:,} samples "
            f"of {fam} need {expected:,}. One of the three is truncated, or from another data set."
        )
    codes = np.memmap(bed, np.uint8, "r", offset=len(MAGIC), shape=(count, width))
    # Up to three samples too few leave the size right. Their calls then show in the padding.
    if n % 4:
        padding = codes[:1000, -1] >> 2 * (n % 4)
        if padding.min() != padding.max():
            raise InputError(f"{bed} holds calls for more than the {n:,} samples of {fam}.")
    return codes


def _read_columns(file: Path, types: Mapping[str, Any]) -> Any:
    """Six columns, between any white space. Those without a type are skipped."""
    text = file.read_bytes()
    if b" " in text or text.count(b"\t", 0, text.find(b"\n")) != len(types) - 1:
        text = b"\n".join(b"\t".join(line.split()) for line in text.splitlines())
    wanted = {name: kind for name, kind in types.items() if kind is not None}
    try:
        return csv.read_csv(
            pa.BufferReader(text),
            csv.ReadOptions(column_names=list(types), use_threads=False),
            csv.ParseOptions(delimiter="\t", quote_char=False),
            csv.ConvertOptions(column_types=wanted, include_columns=list(wanted), null_values=[]),
        )
    except pa.ArrowInvalid as error:
        raise InputError(
            f"{file} must have six columns ({', '.join(types)}) and no header: {error}"
        ) from None


def _labels(dtype: type, *columns: Any) -> np.ndarray:
    """Columns with few distinct values. PLINK 2 writes a full stop where 1.9 writes 0."""
    labels: list[str] = []
    codes = np.empty((len(columns[0]), len(columns)), np.int64)
    for place, column in enumerate(columns):
        encoded = column.combine_chunks()
        codes[:, place] = encoded.indices.to_numpy() + len(labels)
        labels += [NO_ALLELE if label == "." else label for label in encoded.dictionary.to_pylist()]
    return np.array(labels, dtype).take(codes)
