"""A result given as a table: an edge list, genes downstream of a knock-out, or sets of markers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from harness.errors import InputError, listing
from harness.model import Dataset, Markers, Network, Result, Targets
from harness.model.names import locate

SYNONYMS = {"from": "source", "to": "target"}


def from_table(table: Any, data: Dataset) -> Result:
    """The columns are those of edges.csv, targets.csv or markers.csv."""
    columns = {str(key).lower(): np.atleast_1d(values) for key, values in table.items()}
    columns = {SYNONYMS.get(key, key): values for key, values in columns.items()}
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
    sources, targets = (nodes_of(columns[key], data.names) for key in ("source", "target"))
    loose = _numbers(columns, "directed", np.ones(len(sources))) == 0
    calls = np.zeros((len(data.names),) * 2, bool)
    scores = np.full(calls.shape, -np.inf)
    given = _numbers(columns, "score", np.ones(len(sources)))
    called = _numbers(columns, "called", np.ones(len(sources))) > 0
    calls[sources[called], targets[called]] = calls[
        targets[called & loose], sources[called & loose]
    ] = True
    scores[targets[loose], sources[loose]] = given[loose]
    scores[sources, targets] = given
    return Network(data.names, calls, scores)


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
    return Targets(genes, called > 0, scores, effects if "effect" in columns else None)


def _numbers(columns: Mapping[str, np.ndarray], key: str, default: Any) -> np.ndarray:
    try:
        return np.asarray(columns.get(key, default), dtype=float)
    except ValueError:
        raise InputError(f"a table whose column {key} holds text. Expected numbers.") from None
