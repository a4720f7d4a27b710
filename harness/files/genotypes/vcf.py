"""VCF and BCF, through htslib. Each alternative allele is a variant, whose copies are counted."""

from __future__ import annotations

import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from harness.errors import InputError
from harness.files.genotypes.contents import (
    Genotypes,
    People,
    Rows,
    assembled,
    calls_or_dosages,
    left_out,
    sites_of,
)
from harness.files.genotypes.lists import passes
from harness.files.tables import opened
from harness.model.alleles import NO_ALLELE
from harness.model.packed import CALL_VALUES, NO_CALL

ABSENT = -2  # cyvcf2's second allele of a haploid call; -1 is a missing allele
FIELDS = {"GT", "DS", "GP"}
LATER_VERSION = re.compile(rb"##fileformat=VCFv4\.[4-9]")


def read_vcf(file: Path) -> Genotypes:
    loci: list[tuple[str, str, int, str, str]] = []
    rows, failed, uncalled = Rows(file), 0, 0
    with _reader(file) as reader:
        if not (samples := tuple(reader.samples)):
            raise InputError(f"{file} lists variants but no samples.")
        for record in _records(reader, file):
            if record.FILTER and not passes(record.FILTER):
                failed += 1
            elif FIELDS.isdisjoint(fields := record.FORMAT):
                uncalled += 1
            else:
                try:
                    counts = _counts(record, fields)
                except ValueError as error:
                    raise InputError(f"{file}, at {record.CHROM}:{record.POS}: {error}.") from None
                for allele, row in zip(record.ALT or [NO_ALLELE], counts):
                    loci.append((record.ID or ".", record.CHROM, record.POS, allele, record.REF))
                    rows.append(row)
    if not loci and uncalled:
        raise InputError(
            f"{file} has none of the fields GT, DS and GP. If it holds likelihoods, call the "
            "genotypes with: bcftools call -m"
        )
    if not loci and failed:
        raise InputError(
            f"Every site of {file} has failed a FILTER. To use them all the same, clear that "
            "column with: bcftools annotate -x FILTER"
        )
    notes = left_out(file, failed, "that failed a FILTER")
    notes += left_out(file, uncalled, "without genotypes")
    return assembled(file, rows.stacked(), People(samples), sites_of(loci), notes)


@contextmanager
def _reader(file: Path) -> Iterator[Any]:
    if sys.platform == "win32":
        raise InputError(f"VCF cannot be read on Windows. Use: plink2 --vcf {file} --make-bed")
    from cyvcf2 import VCF
    from cyvcf2.cyvcf2 import set_htslib_log_level

    set_htslib_log_level(0)
    with _without_leading_phase(file) as path:
        try:
            reader = VCF(str(path.resolve()))
        except Exception:  # cyvcf2 raises nothing more specific
            raise InputError(
                f"{file} lacks a valid VCF header: ##fileformat first, then a tab-separated "
                "#CHROM line that names each sample once."
            ) from None
        with closing(reader):
            yield reader


@contextmanager
def _without_leading_phase(file: Path) -> Iterator[Path]:
    """From version 4.4, a call may start with / or |. cyvcf2's htslib needs a copy without."""
    with opened(file) as stream:
        if not LATER_VERSION.match(first := stream.readline(100)):
            yield file
            return
        with tempfile.NamedTemporaryFile(suffix=".vcf") as copy:
            copy.write(first)
            copy.writelines(line.replace(b"\t|", b"\t").replace(b"\t/", b"\t") for line in stream)
            copy.flush()
            yield Path(copy.name)


def _records(reader: Any, file: Path) -> Iterator[Any]:
    last = None
    try:
        for record in reader:
            if record.CHROM:  # not a blank line
                last = record
                yield record
    except Exception:  # cyvcf2 raises nothing more specific
        place = "the first record" if last is None else f"the record after {last.CHROM}:{last.POS}"
        raise InputError(
            f"{file} is truncated or malformed at {place}. To see the fault, run: bcftools view"
        ) from None


def _counts(record: Any, fields: list[str]) -> list[np.ndarray]:
    """For each alternative allele: the calls, and the dosage wherever the call is missing.

    As in PLINK, a haploid call is a homozygote. Half a call is no call.
    """
    alleles = range(1, max(len(record.ALT), 1) + 1)
    if "GT" not in fields:
        return [*map(calls_or_dosages, _dosages(record, fields, len(alleles)))]
    *copies, _phased = record.genotype.array().T
    if len(copies) > 2:
        raise ValueError("a call has more than two alleles, and polyploids cannot be analysed")
    first, second = copies[0], np.where(copies[-1] == ABSENT, copies[0], copies[-1])
    missing = (first | second) < 0
    rows = [np.add(first == allele, second == allele, dtype=np.uint8) for allele in alleles]
    for calls in rows:
        calls[missing] = NO_CALL
    if not (("DS" in fields or "GP" in fields) and missing.any()):
        return rows
    dosages = _dosages(record, fields, len(alleles))
    if "DS" in fields and (copies[-1] == ABSENT).any():
        # A haploid dosage runs from 0 to 1. A lone full stop marks a haploid only among others.
        haploid = (copies[-1] == ABSENT) & (~missing & (copies[-1] == ABSENT)).any()
        dosages = np.where(haploid & (dosages <= 1), 2 * dosages, dosages)
    filled = np.where(missing, dosages, CALL_VALUES[rows])
    return [*map(calls_or_dosages, filled)]


def _dosages(record: Any, fields: list[str], count: int) -> np.ndarray:
    """A row for each alternative allele, from DS or else from the genotypes' probabilities."""
    if "DS" in fields:
        return _numbers(record, "DS", count).T
    pairs = [(a, b) for b in range(count + 1) for a in range(b + 1)]  # in the specification's order
    chances = _numbers(record, "GP", len(pairs))
    if (chances > 1.01).any():  # Phred-scaled, as versions before 4.3 define it
        chances = 10 ** (-chances / 10)
    with np.errstate(invalid="ignore"):
        haploid = chances[:, : count + 1] / chances[:, : count + 1].sum(axis=1, keepdims=True)
        diploid = chances / chances.sum(axis=1, keepdims=True)
    copies = np.array([[pair.count(allele + 1) for pair in pairs] for allele in range(count)])
    return np.where(np.isnan(chances[:, -1]), 2 * haploid[:, 1:].T, copies @ diploid.T)


def _numbers(record: Any, field: str, width: int) -> np.ndarray:
    """A row per sample, with NaN for what is missing, whichever type the header declares."""
    try:
        stored = record.format(field)
    except KeyError:
        raise ValueError(f"the header's line for {field} states no Type") from None
    if stored is None:
        raise ValueError(f"the field {field} cannot be read")
    if stored.dtype.kind == "U":  # the header does not declare it
        cells = ((text.split(",") + ["."] * width)[:width] for text in stored.tolist())
        return np.array([["nan" if c in (".", "") else c for c in row] for row in cells], float)
    values = np.full((len(stored), width), np.nan)
    with np.errstate(invalid="ignore"):
        values[:, : stored.shape[1]] = stored[:, :width]
    if stored.dtype.kind == "i":  # htslib's marks for a missing value are its least integers
        values[values < np.iinfo(stored.dtype).min + 8] = np.nan
    return values
