"""What a slow call returned, kept so that a new metric needs no new call."""

from __future__ import annotations

import pickle
import zlib
from io import BytesIO
from typing import Any, NamedTuple

import cloudpickle

SLOW_SECONDS = 0.01  # a quicker call is simply made again
# So is one whose answer is larger than this allows, or an hour's sweep could fill a disk.
FREE_BYTES, BYTES_A_SECOND = 4_000_000, 1_000_000


class Answer(NamedTuple):
    seconds: float
    inputs: list[str]  # the fields of the data that the method has used
    packed: bytes
    records: frozenset[tuple[str, str]] = frozenset()  # of the inputs behind it, once it is stored


def packed(value: Any, data: object, seconds: float) -> bytes | None:
    """None if the value is not worth keeping, or cannot be. Its data set is left out of it."""

    class Stream(BytesIO):
        def write(self, part: Any) -> int:
            if self.tell() + memoryview(part).nbytes > FREE_BYTES + BYTES_A_SECOND * seconds:
                raise OverflowError
            return super().write(part)

    class Pickler(cloudpickle.Pickler):
        def persistent_id(self, part: object) -> str | None:
            return "data" if part is data else None

    try:
        Pickler(stream := Stream()).dump(value)
    except Exception:  # it is too large, or a user's method returned what cannot be pickled
        return None
    return zlib.compress(stream.getbuffer(), 1)


def unpacked(answer: Answer, data: object) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, _: object) -> object:
            return data

    return Unpickler(BytesIO(zlib.decompress(answer.packed))).load()
