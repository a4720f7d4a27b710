import os
import subprocess
import sys
from pathlib import Path

KERNELS = """
import numba
from harness.stats.jit import kernel

def made(step):
    @numba.njit
    def helper(x):  # recursive, so that it stays a function of its own
        return 0 if x < 1 else step + helper(x - 1) + helper(x - 2)
    return helper

small, large = made(1), made(100)

@kernel
def one(x):
    return small(x)

@kernel
def two(x):
    return large(x)
"""


def test_kernels_cached_by_different_processes_keep_their_own_helpers(tmp_path):
    """numba makes its sort and its argsort in this way, and mixing those two up is a crash."""
    Path("kernels.py").write_text(KERNELS)

    def printed(calls):
        command = [sys.executable, "-c", f"from kernels import *; print({calls})"]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output(command, env=environment, text=True).split()

    assert printed("one(5)") + printed("two(5)") == printed("one(5), two(5)") == ["12", "1200"]
