"""Ctrl-C during compiled code, which never looks for it.

Python handles a signal in the main thread alone, and only between its own steps. If that is while
numba hands back a kernel's result, the process may crash. Long work therefore runs in a thread of
its own, while the main thread waits.
"""

import contextvars
import os
import signal
import sys
import threading
from collections.abc import Callable, Hashable
from time import perf_counter
from typing import Any, TypeVar

Value = TypeVar("Value")
BRIEF = 0.05  # seconds; work that took less is next done without the cost of a thread

_brief: set[Hashable] = set()


class _Worker(threading.Thread):
    def __init__(self, work: Callable[[], Any]) -> None:
        super().__init__(daemon=True)
        self.work, self.context = work, contextvars.copy_context()
        self.value: Any = None
        self.error: BaseException | None = None
        self.abandoned, self.done = False, threading.Event()

    def run(self) -> None:
        try:
            self.value = self.context.run(self.work)
        except BaseException as error:
            self.error = error
        self.done.set()


def interruptibly(work: Callable[[], Value], kind: Hashable = None) -> Value:
    """Do the work, but raise KeyboardInterrupt at once. Work of one `kind` takes equally long."""
    in_main = threading.current_thread() is threading.main_thread()
    if not in_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        return work()
    started = perf_counter()
    value = _undisturbed(work) if kind in _brief else _in_thread(work)
    if kind is not None and perf_counter() - started < BRIEF:
        _brief.add(kind)
    else:
        _brief.discard(kind)
    return value


def stop_if_interrupted() -> None:
    """Long loops call this, so that work which nobody waits for any more comes to an end."""
    if getattr(threading.current_thread(), "abandoned", False):
        raise KeyboardInterrupt


def exit_if_still_working(status: int) -> None:
    """An orderly exit would take the numerical libraries away from under an interrupted kernel."""
    if any(isinstance(thread, _Worker) for thread in threading.enumerate()):
        import multiprocessing

        for child in multiprocessing.active_children():
            child.terminate()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


def _in_thread(work: Callable[[], Value]) -> Value:
    worker = _Worker(work)
    try:
        worker.start()
        while not worker.done.wait(0.1):  # on Windows, an endless wait is deaf to Ctrl-C
            pass
    finally:
        worker.abandoned = True
    if worker.error:
        raise worker.error
    value: Value = worker.value
    return value


def _undisturbed(work: Callable[[], Value]) -> Value:
    """Ctrl-C takes effect when the work is done."""
    received = []
    signal.signal(signal.SIGINT, lambda number, _: received.append(number))
    try:
        return work()
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if received:
            raise KeyboardInterrupt
