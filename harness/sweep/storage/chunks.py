"""Finished chunks on disk, so that nothing is computed twice."""

from __future__ import annotations

import json
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from harness.files.folders import written_atomically
from harness.fingerprint import digest
from harness.interrupts import interruptibly
from harness.plugins.failures import is_machine_fault
from harness.sweep.execution.chunk import FAILED, SKIPPED, TIMEOUT, Chunk, Reference
from harness.sweep.execution.schedule import consecutive
from harness.sweep.planning.plan import Unit
from harness.sweep.storage.ledger import Ledger

DAMAGE = (OSError, ValueError, KeyError, EOFError, NotImplementedError, zipfile.BadZipFile)


class Found(NamedTuple):
    """A file KEY.VERSION.RECORDS-START-STOP, named by digests of its unit, facts and records."""

    start: int
    stop: int
    file: Path
    version: str
    records: str


class Stored(NamedTuple):
    start: int
    stop: int
    file: Path
    metrics: tuple[str, ...]
    has_calls: bool
    replaced: frozenset[int] = frozenset()  # its failures for which another chunk has a better row


def file_name(unit: Unit, version: str, records: Iterable[Reference], rows: range) -> str:
    return f"{unit.key}.{version}.{digest(repr(sorted(records)))[:8]}-{rows.start}-{rows.stop}"


def files_by_key(folder: Path, suffix: str) -> dict[str, list[Found]]:
    found = defaultdict(list)
    for file in folder.glob(f"*.*.*-*-*.{suffix}"):
        names, start, stop = file.stem.rsplit("-", 2)
        if start.isdecimal() and stop.isdecimal() and names.count(".") == 2:
            key, *digests = names.split(".")
            found[key].append(Found(int(start), int(stop), file, *digests))
    return found


class ChunkStore:
    """A file per chunk. Those of other settings or versions stay, in case they come back."""

    def __init__(
        self, folder: Path, ledger: Ledger, timeout: float | None, retry_failed: bool = False
    ) -> None:
        self.folder, self.ledger = folder / "chunks", ledger
        self.timeout, self.retry_failed = timeout, retry_failed
        self.damaged: list[Path] = []
        self.reasons: dict[str, list[Unit]] = defaultdict(list)  # for computing rows again
        # What the sweep has, by key. A later chunk's rows replace an earlier one's failures.
        self.held: dict[str, list[Stored]] = defaultdict(list)
        self.records: dict[str, set[Reference]] = defaultdict(set)
        self.superseded: dict[str, list[Path]] = defaultdict(list)  # deleted at the next chunk
        self._found = files_by_key(self.folder, "npz")
        self.is_unrecorded = not self._found and any(self.folder.glob("*.npz"))

    def missing(self, unit: Unit) -> list[range]:
        """Adopt the intact and current chunks of this unit, and return the rows left to compute."""
        found = [each for each in self._found.get(unit.key, []) if each.stop <= unit.replicates]
        gaps, reached, worked, current = [], 0, False, set()
        failures: dict[int, str | None] = {}  # each with the reason to try it again, if any
        for file, chunk, allowed in self._current(unit, found):
            current.add(file)
            own = self._failures(chunk, allowed)
            overlap = range(chunk.start, min(chunk.stop, reached))
            if not all(replicate in failures or replicate in own for replicate in overlap):
                continue
            replaced = frozenset(r for r in overlap if r in own and (own[r] or not failures.get(r)))
            for replicate in set(overlap) - replaced:
                del failures[replicate]
            failures |= {r: reason for r, reason in own.items() if r not in replaced}
            self._hold(unit, chunk, file, replaced)
            gaps.append(range(reached, chunk.start))
            reached = max(reached, chunk.stop)
            worked = worked or bool((chunk.statuses != FAILED).any())
        gaps = [gap for gap in (*gaps, range(reached, unit.replicates)) if gap]
        lost = (f for f in found if any(f.start < g.stop and g.start < f.stop for g in gaps))
        if outdated := [each.file for each in lost if each.file not in current]:
            self._explain(unit, max(outdated, key=lambda file: file.stat().st_mtime_ns))
        if not worked:  # what stopped it, such as a missing package, may have been put right
            failures = {
                r: reason or "it failed throughout a cell" for r, reason in failures.items()
            }
        return gaps + self._retry(unit, {r: reason for r, reason in failures.items() if reason})

    def add(self, unit: Unit, chunk: Chunk) -> None:
        """A timeout has no scores, so it is stored in a way that a new metric leaves alone."""
        scored = not (chunk.statuses == TIMEOUT).all()
        records = chunk.records if scored else without_metrics(chunk.records)
        header = {
            "start": chunk.start,
            "task": chunk.task,
            "timeout": self.timeout,
            "facts": unit.facts | unit.scoring,
            "records": sorted(records),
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
        version, rows = (
            unit.version if scored else unit.call_version,
            range(chunk.start, chunk.stop),
        )
        file = self.folder / f"{file_name(unit, version, records, rows)}.npz"
        text = np.frombuffer(json.dumps(header).encode(), np.uint8)

        def save() -> None:
            with written_atomically(file) as partial, partial.open("wb") as stream:
                np.savez(stream, header=text, statuses=chunk.statuses, values=chunk.values)

        interruptibly(save, ChunkStore)  # Ctrl-C within zipfile would turn into another error
        self.held[unit.key] = [stored for stored in self.held[unit.key] if stored.file != file]
        self._hold(unit, chunk, file)

    def read(self, stored: Stored) -> Chunk:
        return self._read(stored.file)[0]

    def _current(self, unit: Unit, found: list[Found]) -> Iterator[tuple[Path, Chunk, float]]:
        """Each with the timeout under which it ran, in the order of their rows."""
        outdated = set()
        for each in sorted(found, key=lambda each: (each.start, -each.stop, each.file)):
            if each.version not in (unit.version, unit.call_version) or each.records in outdated:
                continue
            try:
                chunk, header = self._read(each.file)
            except DAMAGE:
                self.damaged.append(each.file)
                self.superseded[unit.key].append(each.file)
                continue
            if not self.ledger.objections(unit, chunk.records):
                yield each.file, chunk, header["timeout"]
            elif self.ledger.is_incomplete(chunk.records):
                self.superseded[unit.key].append(each.file)
            else:
                outdated.add(each.records)

    def _failures(self, chunk: Chunk, allowed: float) -> dict[int, str | None]:
        """Among them is a replicate that was skipped for want of memory."""
        return {
            replicate: self._reason_to_retry(chunk, replicate, allowed)
            for replicate, message in chunk.messages.items()
            if (status := chunk.statuses[replicate - chunk.start]) in (FAILED, TIMEOUT)
            or (status == SKIPPED and is_machine_fault(message))
        }

    def _reason_to_retry(self, chunk: Chunk, replicate: int, allowed: float) -> str | None:
        if chunk.statuses[replicate - chunk.start] == TIMEOUT:
            if self.timeout is None or self.timeout > allowed:
                return "the time limit is longer"
        elif is_machine_fault(chunk.messages[replicate]):
            return "some replicates were killed, or lacked memory or disk space"
        return "--retry-failed was given" if self.retry_failed else None

    def _retry(self, unit: Unit, reasons: dict[int, str]) -> list[range]:
        for reason in dict.fromkeys(reasons.values()):
            self.reasons[reason].append(unit)
        for stored in [*self.held[unit.key]] if reasons else ():
            if all(r in reasons or r in stored.replaced for r in range(stored.start, stored.stop)):
                self.held[unit.key].remove(stored)
                self.superseded[unit.key].append(stored.file)
        return consecutive(reasons)

    def _explain(self, unit: Unit, file: Path) -> None:
        """Note what has changed since this chunk was made."""
        try:
            chunk, header = self._read(file)
        except DAMAGE:
            return
        before, now = header["facts"], unit.facts | unit.scoring
        changed = [
            f"{name} has changed" for name in now if before.get(name, now[name]) != now[name]
        ]
        reasons = self.ledger.objections(unit, chunk.records) or changed
        for reason in dict.fromkeys(reasons or ["the metrics have changed"]):
            self.reasons[reason].append(unit)

    def _hold(
        self, unit: Unit, chunk: Chunk, file: Path, replaced: frozenset[int] = frozenset()
    ) -> None:
        metrics = tuple(chunk.metrics)
        self.held[unit.key].append(
            Stored(chunk.start, chunk.stop, file, metrics, chunk.has_calls, replaced)
        )
        self.records[unit.key] |= chunk.records

    def _read(self, file: Path) -> tuple[Chunk, dict[str, Any]]:
        """The chunk, and its header. The archive's checksums find damage."""
        with file.open("rb") as stream, np.load(stream) as archive:
            header = json.loads(archive["header"].tobytes())
            statuses, values = archive["statuses"], archive["values"]
        messages = {int(replicate): text for replicate, text in header["messages"].items()}
        fields = header["task"], header["metrics"], values, header["tables"], header["inputs"]
        chunk = Chunk(header["start"], statuses, messages, *fields)
        chunk.if_calls = {int(replicate): row for replicate, row in header["if_calls"].items()}
        chunk.records = {(role, name) for role, name in header["records"]}
        return chunk, header


def without_metrics(records: Iterable[Reference]) -> frozenset[Reference]:
    return frozenset(each for each in records if not each[0].startswith("metric "))
