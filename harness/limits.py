"""Sizes past which a job is refused at once."""

from harness.errors import InputError

MOST_CELLS = 100_000
MOST_REPLICATES = 100_000_000
MOST_BYTES = 8 * 2**30  # for one data set or one matrix of results


def require_memory(size: float, what: str) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{what} needs {size / 2**30:,.1f} GB at a time; the limit is {MOST_BYTES // 2**30} GB."
        )
