"""A result given as a table: an edge list, genes downstream of a knock-out, or sets of markers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from harness.errors import InputError, listing
from harness.model import Dataset, Markers, Network, Result, Targets
from harness.model.names import locate
from harness.model.network import ESTIMATES
from harness.model.pairs import PairValues

SYNONYMS = {"from": "source", "to": "target"}
EDGE_COLUMNS = ("source", "target", "directed", "score", "called", "tested", "kind")
TARGET_COLUMNS = ("gene", "downstream", "score", "effect")
HEADINGS = {*SYNONYMS, *EDGE_COLUMNS, *ESTIMATES, *TARGET_COLUMNS, "probability", "variant", "set"}


def from_table(table: Any, data: Dataset) -> Result:
    """The columns are those of edges.csv, targets.csv or markers.csv."""
    columns = {_heading(str(key)): np.atleast_1d(values) for key, values in table.items()}
    if len({len(values) for values in columns.values()}) > 1:
        raise InputError("a table whose columns differ in length.")
    if {"source", "target"} <= columns.keys():
        return _network(columns, data)
    if "gene" in columns and {"downstream", "score"} & columns.keys():
        return _targets(columns, data)
    if "variant" in columns:
        sets = defaultdict(list)
        for number, name in zip(
            columns.get("set", [1] * len(columns["variant"])), columns["variant"]
        ):
            sets[number].append(str(name))
        return Markers([tuple(names) for names in sets.values()])
    raise InputError(
        f"a table with the columns {listing(columns) or 'none'}. Expected source and target "
        "(and directed, score); gene and downstream (and score, effect); or variant (and set)."
    )


def nodes_of(wanted: Any, names: tuple[str, ...]) -> np.ndarray:
    try:
        return locate(map(str, wanted), names, "name")
    except InputError as error:
        raise InputError(f"a name that the data lack. {error}") from None


def _network(columns: Mapping[str, np.ndarray], data: Dataset) -> Network:
    """A bare list of edges is the answer for every pair. A table that gives each of its pairs a
    score, an estimate or a verdict has not tested the pairs that it leaves out."""
    sources, targets = (nodes_of(columns[key], data.names) for key in ("source", "target"))
    rows, ones = np.arange(len(sources)), np.ones(len(sources))
    loose = _numbers(columns, "directed", ones) == 0
    slots = np.full((len(data.names),) * 2, len(rows), np.int32)  # each pair's row
    slots[targets[loose], sources[loose]] = rows[loose]
    slots[sources, targets] = rows

    estimates = {key: _numbers(columns, key, None) for key in ESTIMATES if key in columns}
    with np.errstate(divide="ignore", invalid="ignore"):
        by_p = 0 - np.log10(estimates["p"]) if "p" in estimates else ones
    scores = _numbers(columns, "score", _numbers(columns, "probability", by_p))
    tested = (_numbers(columns, "tested", ones) > 0) & ~np.isnan(scores)
    called = (_numbers(columns, "called", ones) > 0) & tested
    calls = np.zeros(slots.shape, bool)
    calls[sources[called], targets[called]] = True
    calls[targets[called & loose], sources[called & loose]] = True
    bare = not (estimates or columns.keys() & {"score", "probability", "called", "tested"})
    details = {key: values for key, values in columns.items() if key not in EDGE_COLUMNS}
    return Network(
        data.names,
        calls,
        np.append(scores, -np.inf)[slots],
        tested=None if bare else np.append(tested, False)[slots],
        reciprocal=bool(estimates) and not loose.any(),
        probabilities="probability" in columns and "score" not in columns,
        details={
            key: PairValues(slots, _with_blank(values))
            for key, values in (details | estimates).items()
        },
    )


def _targets(columns: Mapping[str, np.ndarray], data: Dataset) -> Targets:
    """A gene that the table leaves out is not tested."""
    rows = nodes_of(columns["gene"], data.phenotype_names)
    values = np.full((3, len(data.phenotype_names)), np.nan)
    values[0, rows] = _numbers(columns, "downstream", 0)
    values[1, rows] = _numbers(columns, "score", values[0, rows])
    values[2, rows] = _numbers(columns, "effect", np.nan)
    others = [gene != data.knockout for gene in data.phenotype_names]
    genes = tuple(gene for gene in data.phenotype_names if gene != data.knockout)
    called, scores, effects = values[:, others]
    slots = np.full(len(others), len(rows))
    slots[rows] = np.arange(len(rows))
    details = {
        key: _with_blank(values)[slots[others]]
        for key, values in columns.items()
        if key not in TARGET_COLUMNS
    }
    return Targets(genes, called > 0, scores, effects if "effect" in columns else None, details)


def _heading(key: str) -> str:
    """The columns that we read may be in any case. The others keep their names."""
    return SYNONYMS.get(key.lower(), key.lower()) if key.lower() in HEADINGS else key


def _with_blank(values: np.ndarray) -> np.ndarray:
    """With a last entry of NaN, for whatever the table leaves out."""
    return np.append(values if values.dtype.kind in "iuf" else values.astype(object), np.nan)


def _numbers(columns: Mapping[str, np.ndarray], key: str, default: Any) -> np.ndarray:
    try:
        return np.asarray(columns.get(key, default), dtype=float)
    except (ValueError, TypeError):
        raise InputError(f"a table whose column {key} holds text. Expected numbers.") from None
