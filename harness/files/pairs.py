"""Lists of names, and tables that pair them: sets, modules and an interactome."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from harness.errors import InputError, listing
from harness.files.edges import read_edges
from harness.files.tables import find_column, read_table

HEADINGS = {
    "gene": (
        *("gene", "genes", "gene_id", "phenotype_id", "phe_id", "molecular_trait_id"),
        *("phenotype", "gene_name", "symbol", "trait", "pid", "lodcolumn"),
    ),
    "variant": (
        *("variant", "variants", "variant_id", "var_id"),
        *("snp", "snps", "snp_id", "rsid", "marker"),
    ),
    "regulator": ("regulator", "regulators", "tf", "tfs", "gene", "genes", "gene_id", "symbol"),
    "module": ("module", "cluster"),
    "operon": ("operon",),
}


def read_groups(path: str | Path, key: str, member: str) -> dict[str, tuple[str, ...]]:
    """The members of each key, in the file's order. Without a header, the key comes first."""
    return grouped(*pair_columns(pair_table(path, key, member), path, key, member), path)


def read_names(path: str | Path, kind: str) -> list[str]:
    """The column with one of that kind's headings, or else the first; or a list on one line."""
    table = read_table(path, HEADINGS[kind])
    column = find_column(table, *HEADINGS[kind])
    if column is None:
        column = table.iloc[0] if len(table) == 1 else table.iloc[:, 0]
    names = [name for name in column if name]
    if not names:
        raise InputError(f"{path} names no {kind}.")
    return names


def pair_table(path: str | Path, key: str, member: str) -> pd.DataFrame:
    return read_table(path, HEADINGS[key] + HEADINGS[member])


def pair_columns(
    table: pd.DataFrame, path: str | Path, key: str, member: str
) -> tuple[pd.Series, pd.Series]:
    if not table.attrs["headed"] and table.shape[1] == 2:
        return table.iloc[:, 0], table.iloc[:, 1]
    keys, members = (find_column(table, *HEADINGS[name]) for name in (key, member))
    if keys is None or members is None:
        found = table.columns if table.attrs["headed"] else table.iloc[:1].to_numpy().ravel()
        raise InputError(f"{path} needs the columns {key} and {member}; it has {listing(found)}.")
    return keys, members


def grouped(keys: pd.Series, members: pd.Series, path: str | Path) -> dict[str, tuple[str, ...]]:
    groups: dict[str, dict[str, None]] = {}
    for name, other in zip(keys.tolist(), members.tolist()):
        if name and other:
            groups.setdefault(name, {})[other] = None
    if not groups:
        raise InputError(f"{path} has a header but no rows.")
    return {name: tuple(others) for name, others in groups.items()}


def read_interactome(path: str | Path) -> Sequence[tuple[str, str]]:
    edges = read_edges(path).edges.query("called")
    return list(zip(edges["source"].tolist(), edges["target"].tolist()))
