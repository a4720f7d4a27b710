"""Start the process that logs to MLflow. Trouble with it only ever costs a warning."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from harness.terminal import warn

STORE = "mlflow.db"  # in the working folder, as is MLflow's own default
DEFAULTS = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "3",
    "MLFLOW_LOGGING_LEVEL": "ERROR",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
}
PATIENCE_SECONDS = 600


def tracking_uri() -> str:
    return os.environ.get("MLFLOW_TRACKING_URI") or local_uri()


def local_uri(file: str = STORE) -> str:
    return f"sqlite:///{quote(Path(file).resolve().as_posix(), safe='/: ')}"


def mlflow_environment() -> Mapping[str, str]:
    return DEFAULTS | dict(os.environ)


class Tracker:
    """A process of its own, started early so that MLflow loads while the sweep runs."""

    def __init__(self) -> None:
        self.folders: list[Path] = []
        self.succeeded = False
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "harness.tracking.mirror"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=mlflow_environment(),
            encoding="utf-8",
        )

    def log(self, folder: Path) -> None:
        self.folders.append(folder)

    def close(self) -> None:
        """Log the folders given so far, and wait for that."""
        paths = "".join(f"{folder.resolve()}\0" for folder in self.folders)
        try:
            complaint = self.process.communicate(paths, PATIENCE_SECONDS if paths else 0)[0]
        except subprocess.TimeoutExpired:
            complaint = f"no answer in {PATIENCE_SECONDS} seconds"
        finally:
            self.process.kill()
        self.succeeded = self.process.wait() == 0
        if paths and not self.succeeded:
            later = shlex.join(map(str, self.folders))
            warn(
                f"Not logged to MLflow: {complaint.strip() or 'its process ended early'}\n"
                f"The results are safe. To log them later: mendelbench report --track {later}"
            )
