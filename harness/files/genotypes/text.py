"""PLINK's text exports: .raw, with a line per sample, and .traw, with a line per variant."""

import gzip
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from harness.errors import InputError
from harness.files.genotypes.contents import (
    Genotypes,
    distinct,
    placed_variants,
    plink_outcome,
    plink_samples,
    plink_sex,
    stacked,
)
from harness.model.alleles import NO_ALLELE
from harness.model.packed import NO_CALL, as_calls

RAW = ("FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE")
TRAW = ("CHR", "SNP", "(C)M", "POS", "COUNTED", "ALT")
RAW_COLUMN = re.compile(r"(.+)_([^_(]+)(?:\(/(.+)\))?")  # rs1_A, or rs1_A(/G) with include-alt
DIGITS = bytes.maketrans(b"012N" + bytes(range(4)), bytes([0, 1, 2, NO_CALL]) + b"????")


def read_raw(file: Path) -> Genotypes:
    columns, (families, people, *_, sex, status), rows = _read(file, RAW)
    # --recode AD follows each variant with a dominance column.
    additive = [i for i, column in enumerate(columns) if not column.endswith("_HET")]
    if len(additive) < len(columns):
        columns, rows = [columns[i] for i in additive], [row[additive] for row in rows]
    parts = []
    for column in columns:
        if not (match := RAW_COLUMN.fullmatch(column)):
            raise InputError(f"{file} has a column '{column}'; PLINK names them VARIANT_ALLELE.")
        parts.append(match.groups(NO_ALLELE))
    variants = distinct(file, [part[0] for part in parts], "variant")
    alleles = np.array([part[1:] for part in parts], object)
    samples, aliases = plink_samples(file, families, people)
    values = stacked(file, rows, by_sample=True)
    outcome = plink_outcome(status)
    return Genotypes(values, samples, variants, alleles, None, outcome, aliases, plink_sex(sex))


def read_traw(file: Path) -> Genotypes:
    columns, (chromosomes, names, _, bases, counted, other), rows = _read(file, TRAW)
    alleles = np.array([counted, other], object).T
    try:
        starts = np.array(bases, float).astype(np.int64)
    except ValueError as error:
        raise InputError(f"{file} must hold positions under POS: {error}") from None
    positions = placed_variants(file, names, np.array(chromosomes), starts, alleles)
    full = distinct(file, columns, "sample")
    people = tuple(map(_person, full))
    samples, aliases = (people, full) if len(set(people)) == len(full) else (full, None)
    values = stacked(file, rows, by_sample=False)
    return Genotypes(values, samples, positions.names, alleles, positions, None, aliases)


def _person(name: str) -> str:
    """The IID of FID_IID. Either may hold underscores, and the two are often the same."""
    half = name[: len(name) // 2]
    return half if name == f"{half}_{half}" else name.split("_", 1)[-1]


def _read(
    file: Path, fixed: tuple[str, ...]
) -> tuple[list[str], list[tuple[str, ...]], list[np.ndarray]]:
    """The header past the fixed columns, those columns, and the rest of each line as numbers."""
    lines = _lines(file)
    header = next(lines, (0, b""))[1].decode("utf-8-sig").removeprefix("#").split()
    if tuple(name.upper() for name in header[: len(fixed)]) != fixed:
        raise InputError(f"{file} must start with PLINK's header: {' '.join(fixed)}.")
    count = len(header) - len(fixed)
    labels, rows = [], []
    for number, line in lines:
        *fields, rest = line.split(None, len(fixed))
        try:
            row = _numbers(rest if len(fields) == len(fixed) else b"")
        except ValueError as error:
            raise InputError(f"{file}, line {number}: {error}.") from None
        if len(row) != count:
            raise InputError(f"{file}, line {number}: {len(row):,} genotypes, not {count:,}.")
        labels.append([field.decode() for field in fields])
        rows.append(row)
    if not rows or not count:
        raise InputError(f"{file} holds no genotypes.")
    return header[len(fixed) :], list(zip(*labels)), rows


def _lines(file: Path) -> Iterator[tuple[int, bytes]]:
    with gzip.open(file) if file.suffix.lower() == ".gz" else file.open("rb") as stream:
        for number, line in enumerate(stream, 1):
            if line := line.strip():
                yield number, line


def _numbers(text: bytes) -> np.ndarray:
    """Calls as bytes, or else dosages as floats."""
    short = text.replace(b"NA", b"N")
    calls = np.frombuffer(short[::2].translate(DIGITS), np.uint8)
    if calls.max(initial=0) <= NO_CALL and not short[1::2].translate(None, b" \t"):
        return calls
    values = np.array(text.decode().replace("NA", "nan").split(), float)
    if len(outside := values[(values < 0) | (values > 2)]):
        raise ValueError(f"a genotype must be from 0 to 2, or NA, not {outside[0]:g}")
    exact = as_calls(values)
    return values if exact is None else exact
