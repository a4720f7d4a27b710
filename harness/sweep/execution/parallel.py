"""The parallel `map` that a method or a study receives outside a sweep."""

from collections.abc import Callable, Iterable
from typing import Any

from harness.errors import InputError
from harness.interrupts import stop_if_interrupted
from harness.plugins.method import Map
from harness.terminal import progress_bar


def parallel_map(jobs: int | None, label: str) -> Map:
    """Results in order, with a progress bar. The function and the items are pickled to workers."""
    _check(jobs)

    def mapped(function: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
        from joblib import Parallel, delayed

        items, results = list(items), []
        workers = Parallel(max(1, min(job_count(jobs), len(items))), return_as="generator")
        with progress_bar(label, len(items)) as advance:
            for result in workers(map(delayed(function), items)):
                results.append(result)
                advance(1)
                stop_if_interrupted()
        return results

    return mapped


def job_count(jobs: int | None) -> int:
    from joblib import cpu_count

    _check(jobs)
    return int(cpu_count()) if jobs is None or jobs == -1 else jobs


def _check(jobs: int | None) -> None:
    if jobs is not None and jobs < 1 and jobs != -1:
        raise InputError(f"--jobs must be at least 1, or -1 for every core; not {jobs}.")
