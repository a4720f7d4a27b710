"""The checks that every method should pass, built in or not."""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from harness.model import Dataset, Network, Result, Truth
from harness.plugins.method import Method
from harness.plugins.plugin import Configured
from harness.plugins.task import score

Example = tuple[Dataset, Truth]


class Check(NamedTuple):
    name: str
    required: bool  # many sound methods depend on column order or units; a user should know
    changed: int  # data sets on which it failed
    out_of: int


def check_method(configured: Configured, examples: Sequence[Example]) -> Iterator[Check]:
    """An invalid result raises. Each later check counts the data sets whose answer it changes."""
    method = Method(configured)

    def run(data: Dataset) -> Result:
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002
        return method(data, np.random.default_rng(0))

    results = [run(data) for data, _ in examples]
    for result, (_, truth) in zip(results, examples):
        score(result, truth)
    only_scores = any(isinstance(result, Network) and result.calls is None for result in results)
    reading = " (scores without calls; return booleans for calls)" if only_scores else ""
    yield Check(f"gives a valid result{reading}", True, 0, len(examples))

    changes = {
        "gives the same result for the same seed": lambda data, rng: (data, {}),
        "ignores the order of the columns": _reordered,
        "ignores the columns' names": _renamed,
        "ignores the phenotypes' units": _rescaled,
    }
    for number, (name, change) in enumerate(changes.items()):
        rng, changed = np.random.default_rng(1), 0
        for (data, _), result in zip(examples, results):
            altered, original_names = change(data, rng)
            again = run(altered)
            same = _calls(again, original_names) == _calls(result, {})
            changed += not (same and (number > 0 or again.table.equals(result.table)))
        yield Check(name, number == 0, changed, len(examples))


def _calls(result: Result, original: Mapping[str, str]) -> set[Any]:
    """What a result claims, free of order. For a method that only scores, its scores."""

    def named(names: Sequence[str]) -> list[str]:
        return [original.get(name, name) for name in names]

    if isinstance(result, Network):
        names = named(result.names)
        matrix = result.scores if result.calls is None else result.calls
        assert matrix is not None
        return {(names[a], names[b], f"{matrix[a, b]:.6g}") for a, b in np.argwhere(matrix)}
    table = result.table
    if "downstream" in table:
        return set(named(table["gene"][table["downstream"]]))
    return {frozenset(named(names)) for _, names in table.groupby("set")["variant"]}


def _reordered(data: Dataset, rng: np.random.Generator) -> tuple[Dataset, dict[str, str]]:
    return data.select(rng.permutation(data.names).tolist()), {}


def _renamed(data: Dataset, rng: np.random.Generator) -> tuple[Dataset, dict[str, str]]:
    new = dict(zip(data.names, (f"x{number}" for number in rng.permutation(len(data.names)))))

    def named(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(new.get(name, name) for name in names)

    fields: dict[str, Any] = {
        "variant_names": named(data.variant_names),
        "phenotype_names": named(data.phenotype_names),
        "knockout": data.knockout and new[data.knockout],
        "instruments": data.instruments and {new[g]: named(v) for g, v in data.instruments.items()},
        "positions": data.positions and replace(data.positions, names=named(data.positions.names)),
        "interactome": data.interactome and tuple(map(named, data.interactome)),
    }
    return data.replace(**fields), {name: old for old, name in new.items()}


def _rescaled(data: Dataset, rng: np.random.Generator) -> tuple[Dataset, dict[str, str]]:
    """By powers of two, which change no digit."""
    scaled = data.phenotypes * 2.0 ** rng.integers(-7, 8, len(data.phenotype_names))
    rows = scaled.T if data.packed else np.concatenate([data.genotypes.T, scaled.T])
    return data.replace(rows), {}
