"""Where genes and variants lie: Matrix eQTL's two tables, BED files, and PLINK's .bim and .map."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from harness.errors import InputError, listing
from harness.files.layout import MISSING
from harness.files.tables import find_column, plain, read_table, to_numbers
from harness.model import Positions

CHROMOSOME = ("chr", "chrom", "chromosome", "chromosomename", "seqname", "seqnames")
START = ("start", "left", "pos", "position", "bp", "tss", "chromstart", "startposition")
END = ("end", "right", "stop", "chromend", "endposition")
NAME = (
    *("geneid", "snpid", "variantid", "phenotypeid", "id", "rsid"),
    *("gene", "snp", "variant", "marker", "name"),
)
MOST_MEGABASES = 2000  # of a chromosome, or centimorgans
HEADERLESS = {
    ".bed": ("chr", "start", "end", "name"),
    ".bim": ("chr", "name", "cm", "pos"),
    ".map": ("chr", "name", "cm", "pos"),
}


def read_positions(path: str | Path) -> Positions:
    table = read_table(path, CHROMOSOME)
    suffix = next((s for s in map(str.lower, Path(path).suffixes) if s in HEADERLESS), "")
    if not table.attrs["headed"]:
        headings = HEADERLESS.get(suffix, ("name", "chr", "start", "end"))[: table.shape[1]]
        table = table.iloc[:, : len(headings)].set_axis(headings, axis=1)
    table = table.rename(columns={"s1": "start", "s2": "end"})  # as in some Matrix eQTL files
    names = find_column(table, *NAME)
    if names is None:
        spare = [name for name in table if plain(name) not in (*CHROMOSOME, *START, *END)]
        names = table[spare[0]] if spare else None
    positions = None if names is None else loci_of(names.tolist(), table, path, suffix == ".bed")
    if positions is None or not (positions.chromosomes != "").any():
        raise InputError(
            f"{path} needs rows with a name, the chromosome (chr) and the position in bases "
            f"(pos, or start and end); it has {listing(table.columns)}."
        )
    return positions


def loci_of(
    names: Sequence[str], table: pd.DataFrame, path: str | Path, zero_based: bool
) -> Positions | None:
    """From a table's chromosome and position columns, if it has them in bases, not Mb or cM."""
    chromosome, start, end = (find_column(table, *keys) for keys in (CHROMOSOME, START, END))
    if chromosome is None or start is None:
        return None
    # featureCounts lists every exon.
    chromosome, start = (
        column.str.replace(r";.*", "", regex=True) for column in (chromosome, start)
    )
    starts = _bases(start, path) + zero_based
    ends = starts if end is None else _bases(end.str.replace(r".*;", "", regex=True), path)
    placed = starts[np.isfinite(starts)]
    if (placed % 1).any() and placed.max() < MOST_MEGABASES:  # a midpoint may end in .5 too
        return None
    unknown = ~np.isfinite(starts + ends) | chromosome.isin(MISSING).to_numpy()
    return Positions.from_table(
        {
            "name": names,
            "chromosome": np.where(unknown, "", chromosome.to_numpy(str)),
            "start": np.where(unknown, 0, starts),
            "end": np.where(unknown, 0, ends),
        }
    )


def _bases(column: pd.Series, path: str | Path) -> np.ndarray:
    """Genome browsers write 1,200,000."""
    marks = " \u00a0" + ("," if column.attrs.get("decimal", ".") == "." else "")
    grouped = column.str.fullmatch(rf"\d{{1,3}}([{marks}]\d{{3}})+")
    if grouped.any():
        column = column.mask(grouped, column.str.replace(f"[{marks}]", "", regex=True))
    return to_numbers(column, path)


def joined(parts: Sequence[Positions]) -> Positions:
    """Several files' loci, on chromosomes named alike. A later file wins."""
    spellings, codes = np.unique(
        np.concatenate([p.chromosomes for p in parts]), return_inverse=True
    )
    short = pd.Series(spellings, dtype=str).str.replace(r"(?i)^chr|\.0$", "", regex=True)
    return Positions(
        sum((part.names for part in parts), ()),
        short.replace({"M": "MT"}).to_numpy(str)[codes],
        np.concatenate([part.starts for part in parts]),
        np.concatenate([part.ends for part in parts]),
    )


def positions_table(positions: Positions) -> pd.DataFrame:
    columns = positions.names, positions.chromosomes, positions.starts, positions.ends
    return pd.DataFrame(dict(zip(("name", "chromosome", "start", "end"), columns)))
