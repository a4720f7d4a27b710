"""A worker hands over its result in a file, and sends only the file's name.

A worker may be killed at any moment. If it were halfway through a long message, loky would wait
for the rest without end. A short message arrives whole or not at all.
"""

import pickle
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cloudpickle


def hand_over(scratch: Path, function: Callable[..., Any], *arguments: Any) -> Path:
    result = function(*arguments)
    try:
        with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as file:
            cloudpickle.dump(result, file)
    except OSError as error:
        advice = f"{error.strerror}. Set TMPDIR to another folder for temporary files."
        raise OSError(error.errno, advice, str(scratch.parent)) from None
    return Path(file.name)


def collect(path: Path) -> Any:
    with path.open("rb") as file:
        path.unlink()
        return pickle.load(file)
