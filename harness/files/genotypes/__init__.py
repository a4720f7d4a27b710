"""The formats that hold only genotypes: PLINK's .bed, .raw and .traw, and VCF."""

from pathlib import Path

from harness.errors import InputError
from harness.files.genotypes.bed import read_bed, write_bed
from harness.files.genotypes.contents import Genotypes
from harness.files.genotypes.text import read_raw, read_traw
from harness.files.genotypes.vcf import read_vcf

__all__ = ["Genotypes", "is_genotype_file", "read_genotypes", "write_bed"]

READERS = {
    ".bed": read_bed,
    ".bim": read_bed,
    ".fam": read_bed,
    ".raw": read_raw,
    ".traw": read_traw,
    ".vcf": read_vcf,
    ".bcf": read_vcf,
}


def is_genotype_file(file: Path) -> bool:
    """Whether `read_genotypes` reads it: by its ending, or as the prefix that PLINK takes."""
    return _format(_resolved(file)) in READERS


def read_genotypes(file: Path) -> Genotypes:
    file = _resolved(file)
    if not file.is_file():
        raise InputError(f"{file} does not exist.")
    try:
        return READERS[_format(file)](file)
    except (OSError, EOFError, UnicodeError) as error:
        raise InputError(f"{file} cannot be read: {error}") from None


def _resolved(file: Path) -> Path:
    bed = Path(f"{file}.bed")
    return bed if not file.is_file() and bed.is_file() else file


def _format(file: Path) -> str:
    return Path(file.name.lower().removesuffix(".gz").removesuffix(".bgz")).suffix
