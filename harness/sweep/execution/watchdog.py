"""A scratch folder and a group of processes that cannot outlive us, even if we are killed."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

# It waits for a word from us, or for its input to close because we have ended. It then kills its
# group from outside, and removes the folder. It ignores the SIGTERM that a batch system sends to a
# whole job at its wall time.
PROGRAM = """
import os, signal, sys
signal.signal(signal.SIGTERM, signal.SIG_IGN)
sys.stdin.read(1)
group = os.getpid()
if not os.fork():
    os.setsid()
    os.killpg(group, signal.SIGKILL)
    import shutil
    shutil.rmtree(sys.argv[1], ignore_errors=True)
os.wait()
"""


class Watchdog:
    """Processes that join `group` end with it, and do not receive the terminal's Ctrl-C."""

    def __init__(self, within: str | None = None) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="mendelbench-", dir=within))
        self.process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", PROGRAM, self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        self.group = self.process.pid

    def close(self) -> None:
        """Closing its input is not enough, since a child that we have forked keeps that open."""
        assert self.process.stdin
        with suppress(BrokenPipeError, ValueError):  # it has ended, or has been closed before
            os.write(self.process.stdin.fileno(), b".")
        self.process.communicate()
