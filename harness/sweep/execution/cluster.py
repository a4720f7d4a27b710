"""Run batches on a Dask cluster, whose workers need not share our file system."""

from __future__ import annotations

import multiprocessing
import shutil
import tempfile
import threading
import time
import uuid
from collections import defaultdict
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from harness.errors import InputError
from harness.plugins.plugin import Configured
from harness.plugins.sources import moved
from harness.sweep.execution.chunk import Batch, Outcome
from harness.sweep.execution.supervisor import Supervisor
from harness.sweep.planning.cell import Cell
from harness.sweep.planning.plan import RUNNER
from harness.terminal import warn

CONNECT_SECONDS = 10
COMPANIONS = {".bed": (".bim", ".fam")}


class DaskExecutor:
    """Each of the cluster's threads supervises a worker process, as a local slot does."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                "--scheduler needs Dask: install mendelbench with its extra [dask]."
            ) from None
        try:
            self.client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"--scheduler {address}: {error}") from None
        self.session = uuid.uuid4().hex
        self.tasks = self.client.get_executor(pure=False)
        self.shipped: dict[Path, Any] = {}
        self._threads, self._counted = 0, 0.0
        if not self.client.nthreads():
            warn(f"Waiting for workers to join {address} ...")

    @property
    def slots(self) -> int:
        """Follows the cluster as it grows."""
        if time.monotonic() - self._counted > 2:
            self._threads, self._counted = sum(self.client.nthreads().values()), time.monotonic()
        return max(self._threads, 1)

    def submit(self, batch: Batch) -> Future[Outcome]:
        paths = {path for part in batch.parts for path in _files(part)}
        for path in paths - self.shipped.keys():  # a task, so that Dask can make it again if lost
            self.shipped[path] = self.client.submit(bytes, path.read_bytes())
        files = [(str(path), path.stat().st_mode, self.shipped[path]) for path in paths]
        arguments = self.session, RUNNER.fingerprint(), _Opaque(batch), files
        future: Future[Outcome] = self.tasks.submit(_run, *arguments)
        return future

    def close(self) -> None:
        with suppress(Exception):  # the cluster may be gone
            self.tasks.shutdown(wait=False)
            self.client.run(_end_session, self.session)
        self.client.close()


class _Opaque:
    """Keeps Dask from taking a batch apart in search of futures."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch


def _files(part: Configured) -> list[Path]:
    data = [Path(file) for files in part.file_options.values() for file in files]
    beside = [
        path.with_suffix(suffix) for path in data for suffix in COMPANIONS.get(path.suffix, ())
    ]
    return [*part.plugin.source.files(), *data, *filter(Path.is_file, beside)]


# The rest runs on the cluster.

_lock = threading.Lock()
_supervisors: dict[str, dict[int, Supervisor]] = defaultdict(dict)  # by session and thread


def _run(session: str, runner: str, sent: _Opaque, files: list[tuple[str, int, bytes]]) -> Outcome:
    batch = sent.batch
    built_ins = [part.plugin for part in batch.parts if part.plugin.built_in]
    if runner != RUNNER.fingerprint() or any(
        p.fingerprint != replace(p).fingerprint for p in built_ins
    ):
        raise InputError("The cluster has another version of mendelbench. Install this one there.")
    with _lock:
        root = _folder(session)
        for path, mode, content in files:
            if not (copy := moved(Path(path), root)).exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(content)
                copy.chmod(mode)
        # A Dask worker is a daemon, which may not start processes; ours cannot outlive it anyway.
        multiprocessing.current_process().daemon = False
        supervisor = _supervisors[session].setdefault(threading.get_ident(), Supervisor())
    cell = Cell(
        batch.cell.topology and batch.cell.topology.under(root), batch.cell.data.under(root)
    )
    methods, metrics = (
        tuple(p.under(root) for p in parts) for parts in (batch.methods, batch.metrics)
    )
    return supervisor.run(batch._replace(cell=cell, methods=methods, metrics=metrics))


@cache
def _folder(session: str) -> Path:
    return Path(tempfile.mkdtemp(prefix="mendelbench-"))


def _end_session(session: str) -> None:
    for supervisor in _supervisors.pop(session, {}).values():
        supervisor.close()
    shutil.rmtree(_folder(session), ignore_errors=True)
