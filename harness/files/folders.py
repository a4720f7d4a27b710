"""Output folders: never someone else's, never two writers at once, never half a file."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.errors import InputError

MARKER = ".mendelbench"  # holds the name of the command that owns the folder


def require_ours(folder: Path, command: str) -> None:
    """Refuse a path that holds anything but an earlier output of this command."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InputError(f"--out {folder} is a file. Name a new or empty folder.")
    if not (folder / MARKER).is_file():
        if any(not path.name.startswith(MARKER) for path in folder.iterdir()):
            raise InputError(
                f"--out {folder} holds files that mendelbench did not write. "
                "Name a new or empty folder."
            )
    elif (owner := (folder / MARKER).read_text().strip()) != command:
        raise InputError(f"--out {folder} holds the output of `{owner}`. Name another folder.")


@contextmanager
def claimed(folder: Path, command: str) -> Iterator[Path]:
    """Create or reuse an output folder, waiting for any other writer to finish."""
    from filelock import FileLock, Timeout

    require_ours(folder, command)
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / f"{MARKER}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"Waiting for another run to finish with {folder} ...", file=sys.stderr)
        lock.acquire()
    try:
        require_ours(folder, command)
        with written_atomically(folder / MARKER) as marker:
            marker.write_text(f"{command}\n")
        yield folder
    finally:
        lock.release()


@contextmanager
def written_atomically(file: Path) -> Iterator[Path]:
    """Write to the path given; it replaces `file` only once it is whole."""
    partial = file.with_name(f"{file.name}.partial")
    try:
        yield partial
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
