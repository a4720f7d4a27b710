"""The settings and the method that head every row of a results folder's tables."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from harness.files.folders import written_atomically
from harness.files.output import write_csv
from harness.plugins.options import show

NULLABLE = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}


class Labels:
    """A row per unit. A setting that is not a number in every cell is text in all of them."""

    def __init__(self, settings: Sequence[Mapping[str, Any]], methods: Sequence[str]) -> None:
        keys = dict.fromkeys(key for cell in settings for key in cell)
        self.columns = {}
        for key in sorted(keys, key=lambda key: not key.startswith("topology")):
            values = [cell.get(key) for cell in settings]
            if "." in key and any(value is not None for value in values):
                # An option set to null is a level like any other, unlike one that a cell lacks.
                values = [
                    "null" if cell.get(key, 0) is None else cell.get(key) for cell in settings
                ]
            kinds = {type(value) for value in values if value is not None}
            if kinds and (kinds <= {int, float} or kinds == {bool}):
                self.columns[key] = pa.array(values)
            else:
                texts = [value if value is None else show(value) for value in values]
                self.columns[key] = pa.array(texts, pa.string())
        self.columns["method"] = pa.array(methods)

    def attach(self, units: Any, columns: Mapping[str, Any]) -> pa.Table:
        """The columns, led by the labels of each row's unit."""
        rows = pa.array(np.asarray(units, dtype=np.int64))
        labels = {key: column.take(rows) for key, column in self.columns.items()}
        return pa.table(labels | dict(columns))

    def write(self, file: Path, units: Any, columns: Mapping[str, Any]) -> None:
        table = self.attach(units, columns)
        if file.suffix == ".csv":
            write_csv(table.to_pandas(types_mapper=NULLABLE.get), file)
            return
        with written_atomically(file) as partial:
            pq.write_table(table, partial, compression="zstd")
