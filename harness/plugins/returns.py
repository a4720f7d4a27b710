"""Turn what a user's method returns into a result, or say what was expected."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from harness.errors import InputError
from harness.model import Dataset, Markers, Network, Result, Targets
from harness.model.network import ESTIMATES
from harness.model.pairs import PairValues
from harness.plugins.answers import from_table, nodes_of

EXPECTED = (
    "a square matrix in which rows cause columns (booleans or 0/1 integers for calls, floats for "
    "scores), a pair (calls, scores), a networkx graph, a table like edges.csv, or a "
    "harness.Network, Targets or Markers"
)


class InvalidResult(InputError):
    """A method returned something that is not a result."""


def as_result(value: Any, data: Dataset, method: str) -> Result:
    try:
        return _convert(value, data)
    except InputError as error:
        raise InvalidResult(f"{method} returned {error}") from None


def _convert(value: Any, data: Dataset) -> Result:
    if isinstance(value, Network):
        return _checked(value, data)
    if isinstance(value, Markers):
        nodes_of({name for names in value.sets for name in names}, data.names)
        return value
    if isinstance(value, Targets):
        return _checked_targets(value, data)
    if "networkx" in sys.modules and isinstance(value, sys.modules["networkx"].Graph):
        return _from_graph(value, data)
    if getattr(value, "shape", None) == (0, 0) or (isinstance(value, list | dict) and not value):
        value = _empty_table(data)
    if isinstance(value, Mapping) or (hasattr(value, "columns") and not _is_square(value, data)):
        return _convert(from_table(value, data), data)
    if isinstance(value, tuple) and len(value) == 2 and np.ndim(value[0]) == 2:
        calls, scores = _matrix(value[0], data), _matrix(value[1], data)
    else:
        matrix = _matrix(value, data)
        calls, scores = (None, matrix) if matrix.dtype.kind == "f" else (matrix, None)  # type: ignore
    count = len(scores if calls is None else calls)
    variants = count - len(data.phenotype_names)
    return _checked(Network(data.names[-count:], calls, scores, variants), data)


def _empty_table(data: Dataset) -> dict[str, list[str]]:
    """A table built from no rows has no columns either."""
    if data.knockout:
        return {"gene": [], "downstream": []}
    return {"source": [], "target": []} if data.phenotype_names else {"variant": []}


def _is_square(frame: Any, data: Dataset) -> bool:
    """A matrix in a DataFrame has the data's names, or none."""
    return all(label in data.names or not isinstance(label, str) for label in frame.columns)


def _checked_targets(targets: Targets, data: Dataset) -> Targets:
    nodes_of(targets.genes, data.phenotype_names)
    vectors: dict[str, Any] = {}
    for field, dtype in (("downstream", bool), ("scores", float), ("effects", float)):
        if (given := getattr(targets, field)) is not None:
            if np.shape(given) != (len(targets.genes),):
                raise InputError(
                    f"{field} of shape {np.shape(given)} for {len(targets.genes)} genes."
                )
            vectors[field] = np.array(given, dtype=dtype)
    return replace(targets, genes=tuple(targets.genes), **vectors)


def _matrix(value: Any, data: Dataset) -> np.ndarray:
    if hasattr(value, "columns") and len(value) == len(value.columns):
        for names in (data.phenotype_names, data.names):
            named = [list(axis) for axis in value.axes if set(axis) == set(names)]
            if named:  # one named axis serves for both
                value = value.set_axis(named[0]).set_axis(named[-1], axis=1)
                value = value.loc[list(names), list(names)]
    try:
        matrix = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
    except ValueError:
        matrix = np.array(None)
    if matrix.dtype.kind not in "biuf":
        found = "nothing" if value is None else f"a {type(value).__name__}"
        raise InputError(f"{found}. Expected {EXPECTED}.")
    genes, nodes = len(data.phenotype_names), len(data.names)
    if matrix.shape not in ((genes, genes), (nodes, nodes)):
        raise InputError(
            f"an array of shape {matrix.shape}. Expected ({genes}, {genes}) over the phenotypes, "
            f"or ({nodes}, {nodes}) over the variants and then the phenotypes. To give "
            "estimates, return a table with the columns source, target, effect, se and p."
        )
    return matrix


def _checked(network: Network, data: Dataset) -> Network:
    """The same network with matrices of the right types, whose diagonals are ignored."""
    names = tuple(network.names)
    known = set(data.variant_names)
    variants = sum(name in known for name in names)
    nodes_of(names[variants:], data.phenotype_names)
    matrices = {}
    for field, dtype in (("calls", bool), ("tested", bool), ("scores", float)):
        if (given := getattr(network, field)) is None:
            continue
        if np.shape(given) != (len(names), len(names)):
            raise InputError(f"{field} of shape {np.shape(given)} for {len(names)} names.")
        matrix = np.array(given, order="C")
        np.fill_diagonal(matrix, 0)
        if dtype is bool and matrix.dtype != bool and ((matrix != 0) & (matrix != 1)).any():
            raise InputError(f"{field} other than 0 and 1. Return scores as floats.")
        matrices[field] = matrix.astype(dtype, copy=False)
    if "scores" in matrices and (np.isnan(matrices["scores"]) & matrices.get("tested", True)).any():
        raise InputError(
            "scores with NaN. Expected a number for every pair; to leave pairs untested, "
            "return harness.Network(names, calls, scores, tested=...)."
        )
    details = {key: _checked_detail(key, own, len(names)) for key, own in network.details.items()}
    return replace(network, names=names, variants=variants, details=details, **matrices)  # type: ignore[arg-type]


def _checked_detail(key: str, given: Any, nodes: int) -> Any:
    if key not in ESTIMATES:
        return given
    if isinstance(given, PairValues):
        values = given.values
    else:
        given = values = np.array(given)
        if values.shape != (nodes, nodes) or values.dtype.kind not in "iuf":
            raise InputError(
                f"details['{key}'] that is not a {nodes} by {nodes} matrix of numbers."
            )
    if key == "p" and ((values < 0) | (values > 1)).any():
        raise InputError("a p-value outside 0 to 1.")
    if key == "se" and (values < 0).any():
        raise InputError("a negative standard error.")
    return given


def _from_graph(graph: Any, data: Dataset) -> Network:
    """Nodes are names, or column numbers as in a matrix. An edge may have a `score`."""
    nodes = list(graph.nodes)
    if all(isinstance(node, int | np.integer) for node in nodes):
        names = data.names if max(nodes, default=0) >= len(data.phenotype_names) else None
        names = names or data.phenotype_names
        if nodes and not 0 <= min(nodes) <= max(nodes) < len(names):
            raise InputError(f"a graph with node numbers outside 0 to {len(names) - 1}.")
        index = {node: node for node in nodes}
    else:
        names = data.names
        index = dict(zip(nodes, nodes_of(tuple(map(str, nodes)), names)))
    calls = np.zeros((len(names), len(names)), bool)
    scores = np.full(calls.shape, -np.inf)
    for source, target, score in graph.to_directed(as_view=True).edges(data="score", default=1.0):
        calls[index[source], index[target]] = True
        scores[index[source], index[target]] = score
    return _checked(Network(names, calls, scores), data)
