"""Three numbers in shared memory, by which a worker shows what it is doing, even once dead."""

import mmap
from functools import cache
from pathlib import Path

REPLICATE, STEP, COMPILING = range(3)
SIZE = 3 * 8

# STEP is a method's place in the batch during its call, that number inverted (~) while its data
# are checked and its result is scored, or one of these:
STARTING, GENERATING = -(1 << 40), -(1 << 41)


def open_heartbeat(file: str) -> memoryview:
    with Path(file).open("r+b") as stream:
        return memoryview(mmap.mmap(stream.fileno(), SIZE)).cast("q")


heartbeat = cache(open_heartbeat)  # in a worker, which has only one
