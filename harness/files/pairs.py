"""Tables that pair names: instruments, sets, modules and an interactome."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from harness.errors import InputError, listing
from harness.files.tables import find_column, read_table

HEADINGS = {
    "gene": (
        "gene",
        "genes",
        "gene_id",
        "phenotype_id",
        "phenotype",
        "gene_name",
        "symbol",
        "trait",
    ),
    "variant": ("variant", "variants", "variant_id", "snp", "snps", "snp_id", "rsid", "marker"),
    "module": ("module", "cluster"),
}


def read_groups(path: str | Path, key: str, member: str) -> dict[str, tuple[str, ...]]:
    """The members of each key, in the file's order. Without a header, the key comes first."""
    table = read_table(path, HEADINGS[key] + HEADINGS[member])
    keys, members = (find_column(table, *HEADINGS[name]) for name in (key, member))
    if not table.attrs["headed"] and table.shape[1] == 2:
        keys, members = table.iloc[:, 0], table.iloc[:, 1]
    if keys is None or members is None:
        found = table.columns if table.attrs["headed"] else table.iloc[0]
        raise InputError(f"{path} needs the columns {key} and {member}; it has {listing(found)}.")
    groups: dict[str, dict[str, None]] = {}
    for name, other in zip(keys.tolist(), members.tolist()):
        if name and other:
            groups.setdefault(name, {})[other] = None
    if not groups:
        raise InputError(f"{path} has a header but no rows.")
    return {name: tuple(others) for name, others in groups.items()}


def read_interactome(path: str | Path) -> Sequence[tuple[str, str]]:
    from harness.files.edges import read_edges

    edges = read_edges(path).edges.query("called")
    return list(zip(edges["source"].tolist(), edges["target"].tolist()))
