"""A user's correlation matrix."""

from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd

from harness.errors import InputError
from harness.files.matrices import read_matrix
from harness.model import Correlations
from harness.model.names import respelled


def read_correlations(
    path: Path, n: int, variants: Sequence[str], only: Sequence[str], sets: Collection[str]
) -> Correlations:
    """The variants of `sets` need not all be there. If `only` names no variant, they all stay."""
    matrix = read_matrix(path)
    rows = None if matrix.counted else matrix.rows
    if rows:  # R repairs the names in a header, and not those of the rows
        spelling = respelled(rows, matrix.columns)
        rows = tuple(spelling.get(name, name) for name in rows)
    table = pd.DataFrame(matrix.numbers(), rows, matrix.columns)
    try:
        data = Correlations(table, n, variants=[*variants, *filter(table.__contains__, sets)])
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if not only:
        return data
    return data.select(
        [*(data.variant_names if {*only}.isdisjoint(data.variant_names) else ()), *only]
    )
