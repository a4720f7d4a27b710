"""The formats that hold only genotypes: PLINK's, VCF and BGEN."""

from collections.abc import Callable
from pathlib import Path

from harness.files.formats import ending
from harness.files.genotypes.bed import read_bed, write_bed
from harness.files.genotypes.bgen import read_bgen
from harness.files.genotypes.contents import Genotypes
from harness.files.genotypes.ped import read_ped
from harness.files.genotypes.pgen import read_pgen
from harness.files.genotypes.text import RAW, TRAW, read_raw, read_traw
from harness.files.genotypes.vcf import read_vcf
from harness.files.tables import opened, reading

__all__ = ["Genotypes", "is_genotype_file", "read_genotypes", "write_bed"]

Reader = Callable[[Path], Genotypes]
READERS: dict[str, Reader] = {
    **dict.fromkeys((".bed", ".bim", ".fam"), read_bed),
    **dict.fromkeys((".pgen", ".pvar", ".psam"), read_pgen),
    **dict.fromkeys((".ped", ".map"), read_ped),
    **dict.fromkeys((".vcf", ".bcf"), read_vcf),
    ".bgen": read_bgen,
    ".raw": read_raw,
    ".traw": read_traw,
}
SIGNATURES: dict[str, Reader] = {
    "##fileformat=VCF": read_vcf,
    " ".join(RAW): read_raw,
    " ".join(TRAW): read_traw,
}
PREFIXED = (".bed", ".pgen", ".ped")  # PLINK names these file sets by their prefix alone


def is_genotype_file(file: Path) -> bool:
    """Whether `read_genotypes` reads it: by its ending, by its start, or as PLINK's prefix."""
    return _reader(_resolved(file)) is not None


def read_genotypes(file: Path) -> Genotypes:
    file = _resolved(file)
    read = _reader(file)
    assert read is not None
    with reading(file):
        return read(file)


def _resolved(file: Path) -> Path:
    return next(filter(Path.is_file, (file, *(Path(f"{file}{end}") for end in PREFIXED))), file)


def _reader(file: Path) -> Reader | None:
    with reading(file), opened(file) as stream:
        start = stream.read(100)
    if ending(file) == ".bed" and start.startswith(b"#"):  # the BED of QTLtools, which is a table
        return None
    words = " ".join(start.decode("latin-1").split())
    by_start = (read for signature, read in SIGNATURES.items() if words.startswith(signature))
    return READERS.get(ending(file)) or next(by_start, None)
