"""The one place that configures numba."""

import fcntl
import gc
import itertools
import os
import secrets
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TextIO, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.bytecode import FunctionIdentity
from numba.core.caching import FunctionCache, UserWideCacheLocator
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from harness.fingerprint import HARNESS, code_fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])
# Kernels take no constant and no code from these, so an edit there recompiles nothing.
NEVER_COMPILED = [HARNESS / "model", *HARNESS.glob("*.py")]
SHARED_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
LONGEST_WAIT = 30.0  # seconds, for another process to compile a kernel; it may have been suspended

# numba tells its symbols apart by a count that starts at 1 in every process. Two cached kernels
# could then hold different helpers under one name, such as sort's and argsort's, and crash.
FunctionIdentity._unique_ids = itertools.count(secrets.randbits(48))

# A kernel is compiled anew for each literal argument, unless the caller wraps it in one of these.
integer: Callable[[int], int] = cast(Any, np.int64)
boolean: Callable[[bool], bool] = cast(Any, np.bool_)


def kernel(function: Function) -> Function:
    """Compile on first use, and cache on disk. Division by zero gives inf or NaN, as in NumPy."""
    return _compile(function)


def vector_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered for SIMD, so its last bits vary between processors."""
    return _compile(function, fastmath={"reassoc", "contract"})


def inline_kernel(function: Function) -> Function:
    """A small kernel that is copied into its callers, for use inside hot loops."""
    return _compile(function, inline="always")


def inner_kernel(function: Function) -> Function:
    """For other kernels to call, never Python. It compiles sooner, without an entry from Python."""
    return _compile(function, no_cpython_wrapper=True)


def lean_kernel(function: Function) -> Function:
    """An inner kernel that cannot allocate, and so counts no references."""
    return _compile(function, _nrt=False, no_cpython_wrapper=True)


class TypedGenerator(np.random.Generator):
    """Tells numba its type, which otherwise takes a tenth of a small replicate to find."""

    _numba_type_ = numba.typeof(np.random.default_rng(0))


class CacheLocator(UserWideCacheLocator):
    """numba notices edits to a kernel's own file only; a folder per fingerprint covers its callees.

    The folder does not depend on where mendelbench is installed, so environments share it.
    """

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        self.code = _fingerprint(file)
        base = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("mendelbench") / "kernels"
        self.folder = Path(base, numba.__version__, f"{function.__module__}-{self.code}")

    def get_cache_path(self) -> str:
        return str(self.folder)

    def get_source_stamp(self) -> str:
        return self.code


class KernelCache(FunctionCache):
    """numba imports its whole compiler to load a kernel, which takes a quarter of a small job.

    Compiled code needs only the symbols of the runtime and of hashing.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        import numba.cpython.hashing  # noqa: F401

        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


class CollectionPause(event.Listener):
    """The compiler's many objects make garbage collection a tenth of its time, for no gain."""

    def __init__(self) -> None:
        self.were_enabled: list[bool] = []

    def on_start(self, _: object) -> None:
        self.were_enabled.append(gc.isenabled())
        gc.disable()

    def on_end(self, _: object) -> None:
        if self.were_enabled.pop():
            gc.enable()


event.register("numba:compile", CollectionPause())


def _compile(function: Function, _nrt: bool = True, **options: object) -> Function:
    previous = numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.CacheLocator"
    try:
        compiled: Any = numba.njit(**SHARED_OPTIONS, _nrt=_nrt, **options)(function)
        compiled._cache = KernelCache(function)
        lock = Path(compiled._cache.cache_path, f"{function.__name__}.lock")
        compiled.compile = partial(_in_turn, lock, compiled.compile)
        return cast(Function, compiled)
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = previous


@global_compiler_lock
def _in_turn(lock: Path, load_or_compile: Callable[[Any], Any], signature: Any) -> Any:
    """One process compiles a kernel. The others wait, and then find it in the cache."""
    with ExitStack() as stack:
        with suppress(OSError):  # a file system without locks costs only time
            file, deadline = stack.enter_context(lock.open("a")), time.monotonic() + LONGEST_WAIT
            while not _locked(file) and time.monotonic() < deadline:
                time.sleep(0.02)
        return load_or_compile(signature)


def _locked(file: TextIO) -> bool:
    with suppress(BlockingIOError, PermissionError):  # another process holds the lock
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


@cache
def _fingerprint(file: str) -> str:
    return code_fingerprint(Path(file), ignored=NEVER_COMPILED)
