"""One worker process, watched from outside, so that a crash or a hang costs one replicate."""

from __future__ import annotations

import multiprocessing
import os
import threading
import time
from concurrent.futures import Future, wait
from pathlib import Path

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from harness.errors import InputError
from harness.provenance.wording import stopped_by
from harness.sweep.execution.chunk import FAILED, TIMEOUT, Batch, Chunk, Fault
from harness.sweep.execution.handover import collect, hand_over
from harness.sweep.execution.heartbeat import (
    COMPILING,
    GENERATING,
    REPLICATE,
    SIZE,
    STARTING,
    STEP,
    open_heartbeat,
)
from harness.sweep.execution.observation import Observation, be_observed
from harness.sweep.execution.parallel import cause_of_death
from harness.sweep.execution.watchdog import Watchdog

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
POLL_SECONDS = 0.05
MOST_READINGS = 3  # of a file that is saved just as a worker reads it


class Supervisor:
    def __init__(self) -> None:
        self.pool: ProcessPoolExecutor | None = None
        self.closed = False
        self.lock = threading.Lock()

    def run(self, batch: Batch) -> list[Chunk] | Fault:
        """With the records of what the batch read. A worker that holds older inputs is replaced."""
        for _ in range(MOST_READINGS):
            if self.pool and self.observation.is_outdated(batch):
                self._stop()
            outcome = self._attempt(batch)
            if not isinstance(completed := self.observation.completed(batch, outcome), str):
                return completed
        raise InputError(stopped_by(str(completed)))

    def _attempt(self, batch: Batch) -> list[Chunk] | Fault:
        try:
            future = self._submit(batch)
        except BrokenProcessPool:  # the worker was killed while it had nothing to do
            self._stop()
            future = self._submit(batch)
        try:
            if batch.timeout is not None and (late := self._overrun(future, batch.timeout)):
                self._stop()
                return Fault(*late, TIMEOUT, f"No result within {batch.timeout:g} seconds.")
            chunks: list[Chunk] = collect(future.result())
            return chunks
        except BrokenProcessPool as error:
            replicate, step = self.beat[REPLICATE], self.beat[STEP]
            self._stop()
            if step == STARTING:
                return Fault(-1, None, FAILED, cause_of_death(error))
            method = None if step == GENERATING else max(step, ~step)
            return Fault(replicate, method, FAILED, cause_of_death(error))

    def close(self) -> None:
        self.closed = True
        self._stop()

    def _submit(self, batch: Batch) -> Future[Path]:
        with self.lock:
            if self.closed:
                raise RuntimeError("the sweep has ended")
            pool = self.pool or self._start()
            self.beat[STEP], self.beat[COMPILING] = STARTING, 0
            scratch = self.watchdog.folder
            future: Future[Path] = pool.submit(hand_over, scratch, _run_batch, batch, self.file)
            return future

    def _start(self) -> ProcessPoolExecutor:
        """The worker's temporary files go where the watchdog removes them."""
        self.watchdog = Watchdog()
        heartbeat = self.watchdog.folder / "heartbeat"
        heartbeat.write_bytes(bytes(SIZE))
        self.file = str(heartbeat)
        self.beat = open_heartbeat(self.file)
        self.observation = Observation(self.watchdog.folder)
        self.pool = ProcessPoolExecutor(
            1,
            initializer=_begin,
            initargs=(self.watchdog.group, str(self.watchdog.folder)),
            env=ONE_THREAD | {"TMPDIR": str(self.watchdog.folder)},
        )
        return self.pool

    def _stop(self) -> None:
        with self.lock:
            if self.pool is not None:
                self.watchdog.close()
                self.pool.shutdown()
                self.observation.close()
                self.pool = None

    def _overrun(self, future: Future[Path], timeout: float) -> tuple[int, int] | None:
        """Wait for the batch, or for one call that outlasts the timeout, compilation aside."""
        watched, spent, then = None, 0.0, time.monotonic()
        while wait([future], POLL_SECONDS).not_done:
            call, now = (self.beat[REPLICATE], self.beat[STEP]), time.monotonic()
            if call != watched:
                watched, spent = call, 0.0
            elif call[1] >= 0 and not self.beat[COMPILING]:
                spent += now - then
            if spent > timeout:
                return call
            then = now
        return None


def _run_batch(batch: Batch, heartbeat_file: str) -> list[Chunk]:
    from harness.sweep.execution.worker import run_batch  # only workers import the kernels

    try:
        return run_batch(batch, heartbeat_file)
    except InputError as error:
        raise InputError(str(error)) from None


def _begin(watchdog: int, scratch: str) -> None:
    multiprocessing.set_start_method(None, force=True)  # a method's own pool cannot use loky's
    try:
        os.setpgid(0, watchdog)
        be_observed(scratch)
    except OSError:  # the sweep has already ended
        os._exit(1)
