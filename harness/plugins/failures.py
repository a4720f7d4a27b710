"""One line that says what went wrong in a plug-in, and where."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.errors import InputError, MethodFailed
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


@contextmanager
def blamed_on(method: str) -> Iterator[None]:
    """Any exception that is not about the input becomes this method's failure."""
    try:
        yield
    except (InputError, MethodFailed):
        raise
    except (Exception, SystemExit) as error:
        raise MethodFailed(f"{method} failed. {describe(error)}") from error
