"""VCF and BCF, through htslib. Each alternative allele is a variant, whose copies are counted."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from harness.errors import InputError
from harness.files.genotypes.contents import Genotypes, placed_variants, stacked
from harness.model.alleles import NO_ALLELE
from harness.model.packed import NO_CALL

ABSENT = -2  # cyvcf2's second allele of a haploid call; -1 is a missing allele


def read_vcf(file: Path) -> Genotypes:
    if sys.platform == "win32":
        raise InputError(f"VCF cannot be read on Windows. Use: plink --vcf {file} --make-bed")
    from cyvcf2 import VCF
    from cyvcf2.cyvcf2 import set_htslib_log_level

    set_htslib_log_level(0)
    loci: list[tuple[str, str, int, str, str]] = []
    rows = []
    try:
        reader = VCF(str(file.resolve()))
    except Exception:  # cyvcf2 raises nothing more specific
        raise InputError(
            f"{file} lacks a valid VCF header: ##fileformat first, then a tab-separated "
            "#CHROM line that names each sample once."
        ) from None
    samples = tuple(reader.samples)
    if not samples:
        raise InputError(f"{file} lists variants but no samples.")
    try:
        for record in reader:
            if not record.CHROM:  # a blank line
                continue
            for allele, row in zip(record.ALT or [NO_ALLELE], _rows(record)):
                loci.append((record.ID or ".", record.CHROM, record.POS, allele, record.REF))
                rows.append(row)
    except Exception as error:
        place = f"the record after {loci[-1][1]}:{loci[-1][2]}" if loci else "the first record"
        raise InputError(f"{file} is truncated or malformed at {place}: {error}") from None
    finally:
        reader.close()
    values = stacked(file, rows, by_sample=False)
    names, chromosomes, bases, counted, other = zip(*loci)
    alleles = np.array([counted, other], object).T
    positions = placed_variants(file, names, np.array(chromosomes), np.array(bases), alleles)
    return Genotypes(values, samples, positions.names, alleles, positions)


def _rows(record: Any) -> Iterator[np.ndarray]:
    """Calls for each alternative allele, or dosages where there are no calls.

    As in PLINK, a haploid call is a homozygote. Half a call is no call.
    """
    if "GT" not in record.FORMAT:
        if "DS" not in record.FORMAT:
            raise ValueError("it has neither GT nor DS")
        yield from record.format("DS").T.astype(float)
        return
    *copies, _phased = record.genotype.array().T
    if len(copies) > 2:
        raise ValueError("a call has more than two alleles")
    first, second = copies[0], np.where(copies[-1] == ABSENT, copies[0], copies[-1])
    missing = (first | second) < 0
    for allele in range(1, max(len(record.ALT), 1) + 1):
        calls = np.add(first == allele, second == allele, dtype=np.uint8)
        calls[missing] = NO_CALL
        yield calls
