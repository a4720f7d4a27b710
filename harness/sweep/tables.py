"""Gather a sweep's chunks into the tables of its results folder, a block of rows at a time."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from harness.files.folders import written_atomically
from harness.files.output import write_csv
from harness.metrics.summary import Moments
from harness.plugins.options import show
from harness.sweep.chunk import FAILED, OK, SKIPPED, STATUSES, TIMEOUT, Chunk
from harness.sweep.plan import Plan, Unit
from harness.sweep.store import ChunkStore

BLOCK = 1 << 16  # rows. Blocks ignore where chunks end, so no sum depends on the scheduling.
TALLIES = {"scores": ("true", "false"), "edges": ("directed", "undirected")}  # their counts


class Block(NamedTuple):
    units: np.ndarray
    replicates: np.ndarray
    statuses: np.ndarray
    messages: np.ndarray
    values: np.ndarray


class Tables:
    def __init__(self, plan: Plan, store: ChunkStore) -> None:
        self.units = [unit for units in plan.cells.values() for unit in units]
        self.store = store
        chunks = (stored for unit in self.units for stored in sorted(store.held[unit.key]))
        layouts = dict.fromkeys(stored.metrics for stored in chunks)
        self.metrics = list(dict.fromkeys(name for layout in layouts for name in layout))
        self.metrics = self.metrics or ["seconds"]
        self.labels = _label_table(self.units)
        self.settings = self.labels.column_names[:-1]
        self.tasks: dict[str, None] = {}
        self.summary: list[dict[str, Any]] = []
        self.tallies: dict[str, list[tuple[int, Counter[Any]]]] = defaultdict(list)
        self.problems: list[dict[str, Any]] = []

    def write(self, folder: Path) -> None:
        with written_atomically(folder / "replicates.parquet") as file:
            self._write_replicates(file)
        summary = {
            key: np.concatenate([part[key] for part in self.summary]) for key in self.summary[0]
        }
        write_csv(
            self._labelled(summary).to_pandas(types_mapper=_NULLABLE.get), folder / "summary.csv"
        )
        problems = {key: [row[key] for row in self.problems] for key in _PROBLEM_COLUMNS}
        self._write(folder / "problems.parquet", problems)
        for name in TALLIES:
            self._write(folder / f"{name}.parquet", self._tally_columns(name))

    def _write_replicates(self, file: Path) -> None:
        writer, pending, rows = None, [], 0
        for number, unit in enumerate(self.units):
            for block in self._blocks(number, unit):
                pending.append(block)
                rows += len(block.units)
                last = number == len(self.units) - 1 and block.replicates[-1] + 1 == unit.replicates
                if rows >= BLOCK or last:
                    table = self._rows(Block(*map(np.concatenate, zip(*pending))))
                    writer = writer or pq.ParquetWriter(file, table.schema, compression="zstd")
                    writer.write_table(table)
                    pending, rows = [], 0
        assert writer is not None
        writer.close()

    def _rows(self, block: Block) -> pa.Table:
        columns = {
            "unit": block.units,
            "replicate": block.replicates,
            "status": pa.array(STATUSES).take(block.statuses),
            "message": pa.array(block.messages, pa.string()),
        }
        values = np.ascontiguousarray(block.values.T)
        metrics = {name: pa.array(row, from_pandas=True) for name, row in zip(self.metrics, values)}
        return self._labelled(columns | metrics)

    def _blocks(self, number: int, unit: Unit) -> Iterator[Block]:
        """A unit's rows. Its summary, tallies and problems are gathered on the way."""
        moments, counts = Moments(len(self.metrics)), np.zeros(len(STATUSES), np.int64)
        tallies: dict[str, Counter[Any]] = defaultdict(Counter)
        first_problems: dict[int, tuple[int, str]] = {}
        held = sorted(self.store.held[unit.key])
        for start in range(0, unit.replicates, BLOCK):
            size = min(BLOCK, unit.replicates - start)
            block = Block(
                np.full(size, number),
                np.arange(start, start + size),
                np.empty(size, np.int8),
                np.full(size, "", object),
                np.full((size, len(self.metrics)), np.nan),
            )
            for stored in held:
                if stored.start < start + size and stored.stop > start:
                    chunk = self.store.read(stored)
                    self._copy(chunk, block)
                    if chunk.start >= start:
                        self._add_tallies(chunk, tallies)
            moments.add(block.values)
            counts += np.bincount(block.statuses, minlength=len(STATUSES))
            for status, row in zip(*np.unique(block.statuses, return_index=True)):
                first_problems.setdefault(status, (start + row, block.messages[row]))
            yield block

        first_problems.pop(OK, None)
        for status, first in first_problems.items():
            self.problems.append(
                dict(zip(_PROBLEM_COLUMNS, (number, STATUSES[status], counts[status], *first)))
            )
        for name, tally in tallies.items():
            self.tallies[name].append((number, tally))
        each = np.ones(len(self.metrics), np.int64)
        self.summary.append(
            {
                "unit": number * each,
                "metric": np.array(self.metrics, object),
                "mean": moments.mean,
                "sd": moments.sd,
                "se": moments.se,
                "replicates": moments.count,
                "failed": (counts[FAILED] + counts[TIMEOUT]) * each,
                "skipped": counts[SKIPPED] * each,
            }
        )

    def _copy(self, chunk: Chunk, block: Block) -> None:
        start = int(block.replicates[0])
        low, high = max(chunk.start, start), min(chunk.stop, start + len(block.units))
        into, source = (
            slice(low - start, high - start),
            slice(low - chunk.start, high - chunk.start),
        )
        block.statuses[into] = chunk.statuses[source]
        block.values[into, [self.metrics.index(name) for name in chunk.metrics]] = chunk.values[
            source
        ]
        for replicate, message in chunk.messages.items():
            if low <= replicate < high:
                block.messages[replicate - start] = message
        if chunk.task:
            self.tasks[chunk.task] = None

    def _add_tallies(self, chunk: Chunk, tallies: dict[str, Counter[Any]]) -> None:
        for name, table in chunk.tables.items():
            keys = list(zip(*(table[column] for column in _KEYS[name])))
            for column in TALLIES[name]:
                tallies[name].update(dict(zip(((key, column) for key in keys), table[column])))

    def _tally_columns(self, name: str) -> dict[str, list[Any]]:
        rows = [
            (number, *key, *(tally[key, column] for column in TALLIES[name]))
            for number, tally in self.tallies[name]
            for key in sorted({key for key, _ in tally})
        ]
        headings = ("unit", *_KEYS[name], *TALLIES[name])
        return {heading: [row[i] for row in rows] for i, heading in enumerate(headings)}

    def _labelled(self, columns: dict[str, Any]) -> pa.Table:
        """Replace the column of unit numbers by their settings and methods."""
        table = self.labels.take(pa.array(columns.pop("unit"), pa.int64()))
        return pa.table(dict(zip(table.column_names, table.columns)) | columns)

    def _write(self, file: Path, columns: dict[str, Any]) -> None:
        with written_atomically(file) as partial:
            pq.write_table(self._labelled(columns), partial, compression="zstd")


_KEYS = {"scores": ("score",), "edges": ("source", "target", "kind", "true")}
_PROBLEM_COLUMNS = ("unit", "status", "count", "replicate", "message")
_NULLABLE = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}


def _label_table(units: list[Unit]) -> pa.Table:
    """A row per unit. A setting that is not a number in every cell is text in all of them."""
    settings = [unit.cell.settings for unit in units]
    keys = dict.fromkeys(key for cell in settings for key in cell)
    columns = {}
    for key in sorted(keys, key=lambda key: not key.startswith("topology")):
        values = [cell.get(key) for cell in settings]
        kinds = {type(value) for value in values if value is not None}
        if kinds and (kinds <= {int, float} or kinds == {bool}):
            columns[key] = pa.array(values)
        else:
            columns[key] = pa.array([v if v is None else show(v) for v in values], pa.string())
    return pa.table(columns | {"method": [unit.label for unit in units]})
