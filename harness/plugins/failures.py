"""One line that says what went wrong in a plug-in, and where."""

import traceback
from pathlib import Path

from harness.errors import InputError
from harness.fingerprint import HARNESS
from harness.plugins.python import is_library


def describe(error: BaseException) -> str:
    """The place is the innermost one outside libraries and the harness, if there is one."""
    if isinstance(error, InputError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if not (is_library(f.filename) or HARNESS in Path(f.filename).parents)]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {error}{place}"
