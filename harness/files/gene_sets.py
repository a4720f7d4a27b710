"""Gene sets in GMT format: a line each, with a name, a description and the genes, between tabs."""

from pathlib import Path

from harness.errors import InputError
from harness.files.tables import read_text

ENRICHR_WEIGHT = ",1.0"  # after each gene


def read_gene_sets(path: str | Path) -> dict[str, frozenset[str]]:
    sets: dict[str, frozenset[str]] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        name, *cells = (cell.strip().strip('"').strip() for cell in line.split("\t"))
        genes = frozenset(cell.removesuffix(ENRICHR_WEIGHT) for cell in cells[1:] if cell)
        if genes and not name.startswith("#") and sets.setdefault(name, genes) != genes:
            raise InputError(f"{path}, line {number}: an earlier set is also called '{name}'.")
    if not sets:
        raise InputError(
            f"{path} holds no gene set. Each line of a GMT file has a name, a description and "
            "then the genes, with tabs between them."
        )
    return sets
