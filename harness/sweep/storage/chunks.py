"""Finished chunks on disk, so that nothing is computed twice."""

from __future__ import annotations

import json
import zipfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from harness.files.folders import written_atomically
from harness.sweep.execution.chunk import FAILED, TIMEOUT, Chunk
from harness.sweep.planning.plan import Unit

DAMAGE = (OSError, ValueError, KeyError, EOFError, NotImplementedError, zipfile.BadZipFile)


class Stored(NamedTuple):
    start: int
    stop: int
    file: Path
    metrics: tuple[str, ...]
    has_calls: bool


def files_by_key(folder: Path, suffix: str) -> dict[str, list[tuple[int, int, Path]]]:
    """The start, stop and path of each file KEY-START-STOP.SUFFIX."""
    found = defaultdict(list)
    for file in folder.glob(f"*-*-*.{suffix}"):
        key, start, stop = file.stem.rsplit("-", 2)
        if start.isdecimal() and stop.isdecimal():
            found[key].append((int(start), int(stop), file))
    return found


class ChunkStore:
    """A file KEY-START-STOP.npz per chunk. Chunks that this sweep does not need are left alone."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder / "chunks"
        self.damaged: list[Path] = []
        self.held: dict[str, list[Stored]] = defaultdict(list)  # what the sweep has, by key
        self.superseded: dict[str, list[Path]] = {}  # to delete once their key has a new chunk
        self._found = files_by_key(self.folder, "npz")

    def missing(self, unit: Unit, timeout: float | None) -> list[range]:
        """Adopt the intact chunks of this unit, and return the gaps between them."""
        key, replicates = unit.key, unit.replicates
        found = self._found.pop(key, []) + self._found.pop(unit.call_key, [])
        gaps: list[range] = []
        reached, worked = 0, False
        for start, stop, file in sorted(found, key=lambda f: (f[0], -f[1])):
            if start < reached or stop > replicates:
                continue
            try:
                chunk, allowed = self._read(file)
            except DAMAGE:
                self.damaged.append(file)
                continue
            if TIMEOUT in chunk.statuses and (timeout is None or timeout > allowed):
                continue
            gaps.append(range(reached, start))
            self._hold(key, chunk, file)
            reached, worked = stop, worked or bool((chunk.statuses != FAILED).any())
        if not worked:  # what stopped it, such as a missing package, may have been put right
            self.superseded[key] = [stored.file for stored in self.held.pop(key, [])]
            gaps, reached = [], 0
        return [gap for gap in (*gaps, range(reached, replicates)) if gap]

    def add(self, unit: Unit, chunk: Chunk, timeout: float | None) -> None:
        """A timeout has no scores, so it is stored under a key that a new metric leaves alone."""
        key = unit.call_key if (chunk.statuses == TIMEOUT).all() else unit.key
        header = {
            "start": chunk.start,
            "task": chunk.task,
            "timeout": timeout,
            "metrics": chunk.metrics,
            "messages": chunk.messages,
            "inputs": chunk.inputs,
            "if_calls": chunk.if_calls,
            "tables": {
                name: {column: values.tolist() for column, values in table.items()}
                for name, table in chunk.tables.items()
            },
        }
        self.folder.mkdir(exist_ok=True)
        for old in self.superseded.pop(unit.key, []):
            old.unlink(missing_ok=True)
        file = self.folder / f"{key}-{chunk.start}-{chunk.stop}.npz"
        text = np.frombuffer(json.dumps(header).encode(), np.uint8)
        with written_atomically(file) as partial, partial.open("wb") as stream:
            np.savez(stream, header=text, statuses=chunk.statuses, values=chunk.values)
        self._hold(unit.key, chunk, file)

    def read(self, stored: Stored) -> Chunk:
        return self._read(stored.file)[0]

    def _hold(self, key: str, chunk: Chunk, file: Path) -> None:
        stored = Stored(chunk.start, chunk.stop, file, tuple(chunk.metrics), chunk.has_calls)
        self.held[key].append(stored)

    def _read(self, file: Path) -> tuple[Chunk, float]:
        """The chunk, and the timeout under which it ran. The archive's checksums find damage."""
        with file.open("rb") as stream, np.load(stream) as archive:
            header = json.loads(archive["header"].tobytes())
            statuses, values = archive["statuses"], archive["values"]
        messages = {int(replicate): text for replicate, text in header["messages"].items()}
        fields = header["task"], header["metrics"], values, header["tables"], header["inputs"]
        chunk = Chunk(header["start"], statuses, messages, *fields)
        chunk.if_calls = {int(replicate): row for replicate, row in header["if_calls"].items()}
        return chunk, header["timeout"]
