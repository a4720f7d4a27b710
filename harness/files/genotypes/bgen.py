"""BGEN, through the library bgen. The format names no reference, so the first allele is counted."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from harness.errors import InputError
from harness.files.formats import library
from harness.files.genotypes.contents import (
    SEX,
    STATUS,
    Genotypes,
    People,
    Rows,
    assembled,
    calls_or_dosages,
    distinct,
    left_out,
    plink_people,
    sites_of,
)
from harness.files.tables import read_table

DECIMALS = 4  # of a dosage: about what the format's usual 8 or 16 bits can hold


def read_bgen(file: Path) -> Genotypes:
    bgen = library("bgen", "bgen", file)
    loci: list[Any] = []
    rows, skipped = Rows(file), 0
    try:
        with bgen.BgenReader(str(file), delay_parsing=True) as reader:
            people = _people(file, reader)
            for variant in reader:
                if len(variant.alleles) != 2:
                    skipped += 1
                    continue
                name = variant.rsid if variant.rsid not in ("", ".") else variant.varid or "."
                loci.append((name, variant.chrom, variant.pos, *variant.alleles))
                rows.append(calls_or_dosages(_copies(variant)))
            expected = reader.header.nvariants
    except InputError:
        raise
    except (ValueError, RuntimeError, IndexError, OverflowError, MemoryError) as error:
        raise InputError(f"{file} is incomplete, or is not a BGEN file: {error}") from None
    if len(loci) + skipped != expected:
        raise InputError(f"{file} ends after {len(loci) + skipped:,} of {expected:,} variants.")
    notes = left_out(file, skipped, "with more than two alleles")
    return assembled(file, rows.stacked(), people, sites_of(loci), notes)


def _copies(variant: Any) -> np.ndarray:
    """Of the first allele. As in PLINK, a haploid sample counts as a homozygote."""
    second, ploidy = variant.alt_dosage.astype(float), variant.ploidy
    if ploidy.max() > 2:
        raise InputError(f"{variant.rsid} has a sample with more than two sets of chromosomes.")
    second[ploidy == 1] *= 2
    return np.asarray((2 - second).round(DECIMALS))


def _people(file: Path, reader: Any) -> People:
    """From the .sample file if there is one, or else from the BGEN file itself."""
    listed = file.with_suffix(".sample")
    if not listed.is_file():
        if not reader.header.has_sample_ids:
            raise InputError(f"{file} does not name its samples, and {listed} is missing.")
        return People(distinct(file, reader.samples, "sample"))
    table = read_table(listed)
    if len(table) != reader.header.nsamples + 1 or table.iat[0, 0] != "0":
        raise InputError(
            f"{listed} must have a header, a line of types that starts with 0, and a line for each "
            f"of the {reader.header.nsamples:,} samples of {file.name}."
        )
    columns = {str(name): cells.tolist() for name, cells in table.items()}
    first = str(table.columns[0])
    headings = {first: "FID", "ID_2": "IID"} if "ID_2" in columns else {first: "IID"}
    headings |= {name: SEX for name in columns if name.upper() == SEX}
    facts = {headings.get(name, name): cells[1:] for name, cells in columns.items()}
    facts.pop("missing", None)
    if len(binary := [cells[1:] for cells in columns.values() if cells[0] == "B"]) == 1:
        facts[STATUS] = [{"0": "1", "1": "2"}.get(cell, "") for cell in binary[0]]
    return plink_people(listed, facts)
