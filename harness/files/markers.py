"""Read sets of markers, as a result or as a truth, and a plain list of variants."""

from __future__ import annotations

from pathlib import Path

from harness.errors import InputError, listing
from harness.files.pairs import HEADINGS
from harness.files.tables import find_column, read_table, to_numbers
from harness.model import Markers, MarkerTruth
from harness.model.names import unique_names


def read_markers(path: str | Path) -> Markers:
    """Columns `set` and `variant`. In a folder from `infer`, scores.csv ranks all the variants."""
    sets, ranking = _read_sets(path), Path(path).with_name("scores.csv")
    if Path(path).name != Markers.file_name or not ranking.is_file():
        return Markers(sets)
    table = read_table(ranking)
    variants, scores = find_column(table, "variant"), find_column(table, "score")
    if variants is None or scores is None:
        return Markers(sets)
    names = unique_names(variants.tolist(), f"variant ({ranking})")
    return Markers(sets, names, to_numbers(scores, ranking))


def read_truth(path: str | Path) -> MarkerTruth:
    """Columns `set` and `variant`, with a set for each Markov boundary."""
    return MarkerTruth(sets=_read_sets(path))


def _read_sets(path: str | Path) -> list[tuple[str, ...]]:
    table = read_table(path)
    keys, variants = find_column(table, "set"), find_column(table, *HEADINGS["variant"])
    if keys is None or variants is None:
        raise InputError(
            f"{path} needs the columns set and variant; it has {listing(table.columns)}."
        )
    sets: dict[str, dict[str, None]] = {}
    for key, name in zip(keys.tolist(), variants.tolist()):
        if not (key and name):
            raise InputError(f"{path} has a row with a set or a variant but not both: {key}{name}.")
        sets.setdefault(key, {})[name] = None
    return [tuple(names) for names in sets.values()]
