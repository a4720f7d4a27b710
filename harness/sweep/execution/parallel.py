"""The parallel `map` that a method or a study receives outside a sweep."""

from collections.abc import Callable, Iterable
from typing import Any

from harness.interrupts import stop_if_interrupted
from harness.plugins.method import Map
from harness.sweep.execution.executors import job_count
from harness.terminal import progress_bar


def parallel_map(jobs: int | None, label: str) -> Map:
    """Results in order, with a progress bar. The function and the items are pickled to workers."""
    count = job_count(jobs)

    def mapped(function: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
        from joblib import Parallel, delayed

        items, results = list(items), []
        workers = Parallel(max(1, min(count, len(items))), return_as="generator")
        with progress_bar(label, len(items)) as advance:
            for result in workers(map(delayed(function), items)):
                results.append(result)
                advance(1)
                stop_if_interrupted()
        return results

    return mapped
