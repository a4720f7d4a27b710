"""Every layout of a network as one list of edges: tables, matrices and Tetrad's text."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from harness.errors import InputError, listing
from harness.files.matrices.general import read_general
from harness.files.matrices.matrix import TRUTHS
from harness.files.tables import (
    MISSING,
    NUMBER,
    Sheet,
    find_column,
    open_sheet,
    parse_numbers,
    plain,
    read_text,
    table_of,
    to_flags,
    to_numbers,
)
from harness.model.names import pick


def _headings(*roles: str) -> tuple[str, ...]:
    return tuple(
        role + end for end in ("", "gene", "node", "name", "symbol", "id") for role in roles
    )


SOURCE = _headings("source", "from", "regulator", "tf", "parent", "cause", "upstream")
TARGET = _headings("target", "to", "child", "downstream")
SOURCE, TARGET = (*SOURCE, "genea", "protein1", "node1"), (*TARGET, "geneb", "protein2", "node2")
CALLED = ("called", "edge", "value", "label", "interaction", "present", "gold", "truth")
NUMBERED = (("gene1", "gene2"), ("a", "b"), ("v1", "v2"))  # headings, unless they recur as names
SCORE = ("score", "confidence", "weight", "importance", "probability")
PROTEIN = re.compile(r"[A-Z][a-z]{2}\d+[a-z]?p")  # YEASTRACT's Smp1p is the gene SMP1
TETRAD_EDGE = re.compile(r"^\s*\d+\.\s+(\S+)\s+([<o-]-[>o-])\s+(\S+)", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class EdgeList:
    path: Path
    edges: pd.DataFrame  # source, target, directed, called, effect; perhaps score, standardised
    nodes: tuple[str, ...]
    ranked: bool = False  # the rows are scored pairs, and not calls
    kinds: dict[str, str] = field(default_factory=dict)
    maf: dict[str, float] = field(default_factory=dict)
    block: tuple[tuple[str, ...], tuple[str, ...]] | None = None  # of a matrix that is not square

    def of_kind(self, kind: str) -> tuple[str, ...]:
        return tuple(name for name in self.nodes if self.kinds.get(name) == kind)


def read_edges(path: str | Path) -> EdgeList:
    path = Path(path)
    sheet = open_sheet(path)
    if any(" ".join(row).startswith("Graph Nodes:") for row in sheet.remarks + sheet.rows):
        return _from_tetrad(path)
    return _from_matrix(sheet) if _is_matrix(sheet) else _from_table(sheet)


def _is_matrix(sheet: Sheet) -> bool:
    """Names above numbers. A list has its targets' names in a later column."""
    header, rows = sheet.header, sheet.rows[1:]
    if not rows or {*map(plain, header)} & {*SOURCE} or any(map(NUMBER.fullmatch, header[1:])):
        return False
    values = (*MISSING, *TRUTHS, "inf", "-inf")
    numeric = all(NUMBER.fullmatch(cell) or cell in values for row in rows for cell in row[1:])
    return numeric and len(header) > 1 and any(cell for row in rows for cell in row[1:])


def _from_table(sheet: Sheet) -> EdgeList:
    path = sheet.path
    first, below = [*map(plain, sheet.header)], {cell for row in sheet.rows[1:] for cell in row}
    spare = [
        pair
        for pair in NUMBERED
        if {*pair} <= {*first} and (not first[0] or below.isdisjoint(sheet.header))
        if pair[0] == "gene1" or not first[0]
    ]
    table = table_of(sheet, (*SOURCE, *TARGET, *(spare[0] if spare else ())))
    if not table.attrs["headed"]:
        table = _with_headings(table, path)
    source = find_column(table, *SOURCE, *(pair[0] for pair in spare))
    target = find_column(table, *TARGET, *(pair[1] for pair in spare))
    if source is None or target is None:
        raise InputError(
            f"{path} needs the columns source and target; it has {listing(table.columns)}."
        )
    if (source == "").any():
        raise InputError(f"{path}: the edge into '{target[source == ''].iloc[0]}' has no source.")

    edges = pd.DataFrame({"source": source, "target": target})
    directed, called = find_column(table, "directed"), _calls(table, path)
    edges["directed"] = True if directed is None else to_flags(directed, path, missing=True)
    edges["called"] = True if called is None else to_flags(called, path)
    effect = find_column(table, "effect")
    edges["effect"] = np.nan if effect is None else to_numbers(effect, path)
    for key in ("se", "p", "total_score"):
        if (estimate := find_column(table, plain(key))) is not None:
            edges[key] = to_numbers(estimate, path)
    if (standardised := find_column(table, "standardised", "standardized")) is not None:
        edges["standardised"] = to_flags(standardised, path)
    if (score := find_column(table, *SCORE)) is not None:
        edges["score"] = to_numbers(score, path)
        if directed is None and called is None:  # as in a matrix, zero is no edge
            edges["called"] = edges["score"] != 0
    if (tested := find_column(table, "tested")) is not None:
        edges["tested"] = to_flags(tested, path)
    # R writes an empty target as NA, which is a name only if it is a source too.
    lone = (target == "") | ((target == "NA") & ("NA" not in {*source}) & edges["effect"].isna())
    lone &= True if directed is None else directed.isin(MISSING) | (target == "")
    ends = np.column_stack([source.to_numpy(object), target.mask(lone, source).to_numpy(object)])
    kind, maf = find_column(table, "kind"), find_column(table, "maf")
    nodes = tuple(pd.unique(ends.ravel()))
    every_pair = len(edges) >= len(nodes) * (len(nodes) - 1) and directed is None
    graded = score is not None and not _binary(edges["score"].to_numpy())
    return EdgeList(
        path,
        edges[~lone],
        nodes,
        ranked=(graded and every_pair) or (score is not None and tested is not None),
        kinds={}
        if kind is None
        else _by_source(source, kind.str.casefold().replace("na", ""), path),
        maf={} if maf is None else _by_source(source, pd.Series(to_numbers(maf, path)), path),
    )


def _binary(values: np.ndarray) -> bool:
    return bool(np.isin(np.nan_to_num(values), (0, 1)).all())


def _calls(table: pd.DataFrame, path: Path) -> pd.Series | None:
    """A column that says which rows are edges, as the third of DREAM's triples does."""
    if (called := find_column(table, "called")) is not None or table.shape[1] != 3:
        return called
    third = table.iloc[:, 2]
    key, cells = plain(str(third.name)), {*third.str.casefold()} - {"", "na"}
    if not any(cells in ({no}, {no, yes}) for no, yes in (("0", "1"), ("false", "true"))):
        return None
    if key in (*SOURCE, *TARGET, *SCORE, "directed", "effect", "sign"):
        return None
    if key not in CALLED:
        raise InputError(
            f"{path}: does {min(cells)} in column '{third.name}' mean that there is no edge? "
            "If so, head that column `called`; if not, remove it."
        )
    return third


def _with_headings(table: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Pairs, DREAM's triples with a number last, or triples with a relation in the middle."""
    decimal = table.attrs["decimal"]
    if table.shape[1] == 2:
        return table.set_axis(["source", "target"], axis=1)
    if table.shape[1] == 3:
        values, words = parse_numbers(table.iloc[:, 2], decimal)
        if not words.any():
            third = "called" if _binary(values) else "score"
            return table.set_axis(["source", "target", third], axis=1)
        relations, last = table.iloc[:, 1], table.iloc[:, 2]
        if {*last} <= {"+", "-", "+-", "?"}:  # GeneNetWeaver's signs
            return table.set_axis(["source", "target", "sign"], axis=1)
        if words.mean() > 0.5 and relations.nunique() <= 10 and {*relations}.isdisjoint(last):
            return table.set_axis(["source", "relation", "target"], axis=1)
    raise InputError(
        f"{path} needs a header with the columns source and target. "
        f"It starts with: {listing(table.iloc[0])}."
    )


def _by_source(sources: pd.Series, values: pd.Series, path: Path) -> dict:
    stated = pd.DataFrame({"name": sources, "value": values}).dropna().drop_duplicates()
    stated = stated[stated["value"] != ""]
    if (twice := stated["name"].duplicated()).any():
        raise InputError(
            f"{path}: the rows of {listing(stated['name'][twice])} differ in their kind or maf, "
            "which describe the source."
        )
    return dict(zip(stated["name"], stated["value"]))


def _from_matrix(sheet: Sheet) -> EdgeList:
    """Rows cause columns. A name that heads several columns cannot be matched."""
    matrix = read_general(sheet)
    values, columns = matrix.numbers(), matrix.columns
    rows = matrix.rows
    if rows is None or matrix.counted:
        if len(values) != len(columns):
            raise InputError(f"{sheet.path} is a matrix that is not square and names no rows.")
        rows = columns
    if 2 * sum(bool(PROTEIN.fullmatch(name)) for name in rows) > len(rows):
        rows = tuple(name.removesuffix("p").upper() for name in rows)
    kept = [_unrepeated(names) for names in (rows, columns)]
    values, rows, columns = values[np.ix_(*kept)], pick(rows, kept[0]), pick(columns, kept[1])
    ranked = not _binary(values)
    sources, targets = np.nonzero(np.ones_like(values) if ranked else values == 1)
    edges = pd.DataFrame({"source": pd.Index(rows)[sources], "target": pd.Index(columns)[targets]})
    scores = values[sources, targets]
    edges = edges.assign(directed=True, called=np.nan_to_num(scores) != 0, effect=np.nan)
    block = None if {*rows} == {*columns} else (rows, columns)
    nodes = tuple(dict.fromkeys(rows + columns))
    return EdgeList(
        sheet.path, edges.assign(score=scores) if ranked else edges, nodes, ranked, block=block
    )


def _unrepeated(names: tuple[str, ...]) -> np.ndarray:
    counts = Counter(names)
    return np.flatnonzero([counts[name] == 1 for name in names])


def _from_tetrad(path: Path) -> EdgeList:
    text = read_text(path)
    nodes = re.split(r"[;,]", text.partition("Graph Nodes:")[2].split()[0])
    rows = [
        (
            *((b, a) if mark[0] == "<" and mark[2] != ">" else (a, b)),
            (mark[0] == "<") != (mark[2] == ">"),
        )
        for a, mark, b in TETRAD_EDGE.findall(text)
    ]
    edges = pd.DataFrame(rows, columns=["source", "target", "directed"])
    edges = edges.astype({"directed": bool}).assign(called=True, effect=np.nan)
    return EdgeList(path, edges, tuple(dict.fromkeys([*nodes, *edges["source"], *edges["target"]])))
