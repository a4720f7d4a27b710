"""The checks that every method should pass, built in or not."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from harness.model import Dataset, Network, Result, Truth
from harness.plugins.aliases import Aliases
from harness.plugins.method import Method
from harness.plugins.plugin import Configured
from harness.plugins.task import score

SUBSAMPLES, FEWEST_SAMPLES = 4, 15

Example = tuple[Dataset, Truth]
Change = tuple[Dataset, Callable[[Result], Result]]  # other data, and what undoes that in a result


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
    yield Check(f"gives a valid result{_reading(results)}", True, 0, len(examples))

    # An easy data set gets the same answer whatever is drawn, so try smaller and smaller ones.
    pairs = [(result, run(data)) for (data, _), result in zip(examples, results)]
    for data, _ in examples:
        for smaller in _subsamples(data):
            with suppress(Exception):  # a method need not cope with so few samples
                pairs.append((run(smaller), run(smaller)))
    changed = sum(not _identical(first, second) for first, second in pairs)
    yield Check("gives the same result for the same seed", True, changed, len(pairs))

    changes = {
        "ignores the order of the columns": _reordered,
        "ignores the columns' names": _renamed,
        "ignores the phenotypes' units": _rescaled,
    }
    for name, change in changes.items():
        rng, changed = np.random.default_rng(1), 0
        for (data, _), result in zip(examples, results):
            altered, restore = change(data, rng)
            changed += _calls(restore(run(altered))) != _calls(result)
        yield Check(name, False, changed, len(examples))


def _reading(results: Sequence[Result]) -> str:
    """How the results were read, where the author may have meant something else."""
    networks = [result for result in results if isinstance(result, Network)]
    if all(network.calls is None for network in networks):
        return " (scores without calls; return booleans for calls)" if networks else ""
    if any("se" in net.details and "effect" not in net.details for net in networks):
        return " (but no estimate can be scored; name the columns effect, se and p)"
    if any("p" in net.details and (net.edges["p"] > 0.5).any() for net in networks):
        return " (even pairs with large p-values count as edges; add a column `called`)"
    return ""


def _subsamples(data: Dataset) -> Iterator[Dataset]:
    order = np.random.default_rng(0).permutation(data.n)
    for size in np.geomspace(data.n, FEWEST_SAMPLES, SUBSAMPLES + 1)[1:].astype(int):
        yield data.take(np.sort(order[:size]))


def _identical(first: Result, second: Result) -> bool:
    """In the calls, and in every score and estimate too."""
    scores, again = first.score_table, second.score_table
    return first.table.equals(second.table) and (scores is None or scores.equals(again))


def _calls(result: Result) -> set[Any]:
    """What a result claims, free of order. For a method that only scores, its scores."""
    if isinstance(result, Network):
        names, matrix = result.names, result.scores if result.calls is None else result.calls
        assert matrix is not None
        return {(names[a], names[b], f"{matrix[a, b]:.6g}") for a, b in np.argwhere(matrix)}
    table = result.table
    if "downstream" in table:
        return set(table["gene"][table["downstream"]])
    return {frozenset(names) for _, names in table.groupby("set")["variant"]}


def _reordered(data: Dataset, rng: np.random.Generator) -> Change:
    return data.select(rng.permutation(data.names).tolist()), lambda result: result


def _renamed(data: Dataset, rng: np.random.Generator) -> Change:
    aliases = Aliases(data, rng)
    return aliases.apply(data), aliases.undo


def _rescaled(data: Dataset, rng: np.random.Generator) -> Change:
    """By powers of two, which change no digit."""
    scaled = data.phenotypes * 2.0 ** rng.integers(-7, 8, len(data.phenotype_names))
    rows = scaled.T if data.packed else np.concatenate([data.genotypes.T, scaled.T])
    return data.replace(rows), lambda result: result
