"""The parallel `map` that a method or a study receives outside a sweep."""

import re
import warnings
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial
from typing import Any

from harness.errors import InputError, MethodFailed
from harness.interrupts import stop_if_interrupted
from harness.mapping import Map
from harness.terminal import progress_bar

# Between two tasks, loky replaces a worker that has grown by 300 MB. No work is lost.
warnings.filterwarnings("ignore", "A worker stopped while some jobs were given to the executor")


def parallel_map(jobs: int | None, label: str) -> Map:
    """Results in order, with a progress bar. The function and the items are pickled to workers."""
    _check(jobs)

    def mapped(function: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
        from threadpoolctl import threadpool_limits

        items, results = list(items), list[Any]()
        workers = min(job_count(jobs), len(items))
        threads = 1 if jobs == 1 else None  # one job runs here, where BLAS would take every core
        here = (function(item) for item in items)
        with (
            progress_bar(label, len(items)) as advance,
            threadpool_limits(threads),
            closing(_in_workers(function, items, workers, label) if workers > 1 else here) as made,
        ):
            for result in made:
                results.append(result)
                advance(1)
                stop_if_interrupted()
        return results

    return mapped


def _in_workers(
    function: Callable[[Any], Any], items: list[Any], count: int, label: str
) -> Generator[Any, None, None]:
    from joblib import Parallel, delayed
    from joblib.externals.loky import BrokenProcessPool

    from harness.sweep.execution.handover import collect, hand_over
    from harness.sweep.execution.watchdog import Watchdog

    workers, done, died_at = Parallel(count, return_as="generator"), 0, None
    with closing(Watchdog()) as scratch:
        task = delayed(partial(hand_over, scratch.folder, function))
        while done < len(items):
            try:
                for file in workers(map(task, items[done:])):
                    yield collect(file)
                    done += 1
            except BrokenProcessPool as error:  # a stray kill does not recur
                if died_at == done:
                    raise MethodFailed(f"{label}: {cause_of_death(error)}") from None
                died_at = done


def job_count(jobs: int | None) -> int:
    from joblib import cpu_count

    _check(jobs)
    return int(cpu_count()) if jobs is None or jobs == -1 else jobs


def cause_of_death(error: Exception) -> str:
    """From the first of the exit codes that loky lists, one for each dead worker."""
    match = re.search(r"\{(\w+)\((-?\d+)\)", str(error))
    if not match:
        return "The worker process died."
    if match[1] == "EXIT":
        return f"The process exited with status {match[2]}."
    hint = ", which is what running out of memory looks like" if match[1] == "SIGKILL" else ""
    return f"The process was ended by {match[1]}{hint}."


def _check(jobs: int | None) -> None:
    if jobs is not None and jobs < 1 and jobs != -1:
        raise InputError(f"--jobs must be at least 1, or -1 for every core; not {jobs}.")
