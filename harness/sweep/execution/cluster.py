"""Run batches on a Dask cluster, whose workers need not share our file system."""

from __future__ import annotations

import os
import threading
import time
import uuid
from collections.abc import Iterable
from concurrent.futures import CancelledError, Future, InvalidStateError
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from harness.errors import InputError
from harness.files.formats import file_set
from harness.plugins.plugin import Configured
from harness.provenance.record import files_missed
from harness.sweep.execution import node
from harness.sweep.execution.chunk import Batch, Outcome, records_of
from harness.sweep.planning.facts import RUNNER
from harness.terminal import warn
from harness.text import duration

CONNECT_SECONDS, POLL_SECONDS = 10, 1
WAIT_VARIABLE, WAIT_SECONDS = "MENDELBENCH_WORKER_WAIT", 600  # for a worker, once all are lost
MOST_ATTEMPTS = 5  # at one batch; in each, Dask itself tries four workers
RESUMES = "The rows computed so far are kept, and the same command resumes the sweep."


class DaskExecutor:
    """Each of the cluster's threads supervises a worker process, as a local slot does."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                "--scheduler needs Dask: install mendelbench with its extra [dask]."
            ) from None
        self.address, self.patience = address, _patience()
        try:
            self.client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"--scheduler {address}: {error}") from None
        self.session = uuid.uuid4().hex
        self.shipped: dict[Path, Any] = {}
        self.wanted: set[Path] = set()  # files that the user's code looked for on the cluster
        self.pending: dict[Future[Outcome], Any] = {}  # each with its task, which Dask then keeps
        self.lost: ConnectionError | None = None
        self.closed = threading.Event()
        self.threads = self._count_threads()
        self.had_worker = bool(self.threads)  # since the cluster was last found empty
        if not self.threads:
            warn(f"Waiting for workers to join {address} ...")
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def slots(self) -> int:
        """Follows the cluster as it grows."""
        return max(self.threads, 1)

    def submit(self, batch: Batch) -> Future[Outcome]:
        outcome = Future[Outcome]()
        self._send(batch, outcome, attempt=1)
        return outcome

    def states(self, inputs: Iterable[str]) -> dict[str, str]:
        found: dict[str, str] = self.client.submit(node.states, [*inputs], pure=False).result()
        return found

    def close(self) -> None:
        self.closed.set()
        if self.client.status == "running":
            with suppress(Exception):  # a worker that cannot be reached tidies up by itself
                self.client.cancel(list(self.pending.values()))
                self.client.run(node.end_session, self.session, on_error="ignore")
        self.client.close()

    def _send(self, batch: Batch, outcome: Future[Outcome], attempt: int) -> None:
        if self.lost or self.client.status != "running":
            raise self.lost or self._scheduler_lost()
        files = []
        for path in (paths := self.wanted.union(*map(_files, batch.parts))):
            if path not in self.shipped or self.shipped[path].status == "error":
                # A task, so that Dask can make it again if the worker that holds it is lost.
                self.shipped[path] = self.client.submit(bytes, path.read_bytes(), pure=False)
            files.append((str(path), path.stat(), self.shipped[path]))
        arguments = self.session, RUNNER.fingerprint(), node.Opaque(batch), files
        self.pending[outcome] = task = self.client.submit(node.run, *arguments, pure=False)
        task.add_done_callback(partial(self._receive, batch, outcome, attempt, paths))

    def _receive(
        self, batch: Batch, outcome: Future[Outcome], attempt: int, sent: set[Path], task: Any
    ) -> None:
        """A lost Dask worker is never a method's fault, since methods run in other processes."""
        from distributed import KilledWorker

        self.had_worker = True  # even if it came and went between two counts
        try:
            try:
                result = task.result()
                if lacking := files_missed(records_of(result).values()) - sent:
                    self.wanted = self.wanted | lacking
                    return self._send(batch, outcome, attempt)
                outcome.set_result(result)
            except KilledWorker:
                if attempt < MOST_ATTEMPTS:
                    return self._send(batch, outcome, attempt + 1)
                raise ConnectionError(
                    "Dask workers keep being lost during the same replicates. They may need more "
                    f"memory or a longer wall time. {RESUMES}"
                ) from None
            except CancelledError:
                raise self._scheduler_lost() from None
        except Exception as error:
            _fail(outcome, error)
        self.pending.pop(outcome, None)

    def _watch(self) -> None:
        """Count the workers, and end the sweep if all are lost and none comes back."""
        alone_since = None
        while not self.lost and not self.closed.wait(POLL_SECONDS):
            try:
                self.threads = self._count_threads()
            except Exception:  # Dask has many errors for a connection that has ended
                self.lost = self._scheduler_lost()
                break
            if self.threads:
                self.had_worker, alone_since = True, None
            elif self.had_worker:
                self.had_worker, alone_since = False, time.monotonic()
                warn(
                    f"Every worker has left {self.address}, as happens at a job's wall time. "
                    f"Waiting up to {duration(self.patience)} for a new one ..."
                )
            if alone_since and time.monotonic() - alone_since >= self.patience:
                self.lost = ConnectionError(f"No worker is left at {self.address}. {RESUMES}")
        for outcome in list(self.pending) if self.lost else ():
            _fail(outcome, self.lost)

    def _count_threads(self) -> int:
        return sum(self.client.nthreads().values())

    def _scheduler_lost(self) -> ConnectionError:
        return ConnectionError(f"The Dask scheduler at {self.address} was lost. {RESUMES}")


def _fail(outcome: Future[Outcome], error: Exception | None) -> None:
    with suppress(InvalidStateError):  # it has ended meanwhile
        outcome.set_exception(error)


def _patience() -> float:
    text = os.environ.get(WAIT_VARIABLE, str(WAIT_SECONDS))
    if not text.isdecimal():
        raise InputError(f"{WAIT_VARIABLE} must be a whole number of seconds, not '{text}'.")
    return int(text)


def _files(part: Configured) -> list[Path]:
    data = [Path(file) for files in part.file_options.values() for file in files]
    return [*part.plugin.source.files(), *(member for file in data for member in file_set(file))]
