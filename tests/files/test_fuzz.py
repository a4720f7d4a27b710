import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="the caps on time and memory are Linux's")
def test_damaged_files_give_a_result_or_an_input_error():
    """In a process of its own, so that the caps hold and a crash is seen."""
    command = [sys.executable, "-m", "tests.files.fuzz", "300"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0 and "300 rounds" in done.stdout, done.stdout + done.stderr
