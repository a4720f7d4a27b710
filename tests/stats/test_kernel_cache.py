import ast
import fcntl
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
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


VARIED = """
import sys
import numpy as np
from harness.stats.jit import kernel

@kernel
def varied(rng, values):
    seen = {"a": 1.0}
    drawn = [rng.random() for _ in range(3)]
    return seen["a"] + np.dot(values, values), np.array(drawn).size

print(*varied(np.random.default_rng(0), np.ones(4)), "numba.np.arraymath" in sys.modules)
"""


def test_a_cached_kernel_runs_without_the_compiler(tmp_path):
    Path("varied.py").write_text(VARIED)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    command = [sys.executable, "-c", "import varied"]
    first, second = (subprocess.check_output(command, env=environment, text=True) for _ in range(2))
    assert first.split() == ["5.0", "3", "True"] and second.split() == ["5.0", "3", "False"]


def test_processes_that_start_together_compile_a_kernel_once(tmp_path):
    Path("kernels.py").write_text(KERNELS)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    code = "from kernels import *; one(5); print(len(one.stats.cache_misses))"
    command = [sys.executable, "-c", code]
    twins = [subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) for _ in range(2)]
    assert sorted(int(twin.communicate()[0]) for twin in twins) == [0, 1]


def test_a_suspended_process_does_not_keep_a_kernel_from_the_others(tmp_path):
    Path("kernels.py").write_text(KERNELS)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def printed(call):
        code = f"from kernels import *; import harness.stats.jit as jit; {call}"
        return subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)

    with Path(printed("print(one._cache.cache_path)").strip(), "one.lock").open("a") as held:
        fcntl.lockf(held, fcntl.LOCK_EX)
        assert printed("jit.LONGEST_WAIT = 0.1; print(one(5))") == "12\n"


def test_python_never_calls_an_inner_kernel():
    """It has no entry from Python, so the call would be a segmentation fault."""
    folders = "harness", "methods", "generators", "experiments"
    files = [file for folder in folders for file in (ROOT / folder).rglob("*.py")]
    modules = {file: ast.parse(file.read_text()) for file in files}

    def compiled_by(node):
        return {ast.unparse(decorator) for decorator in getattr(node, "decorator_list", [])}

    def inner_kernels(module):
        return {n.name for n in module.body if compiled_by(n) & {"inner_kernel", "lean_kernel"}}

    def used_by_python(node):
        if isinstance(node, ast.Name):
            yield node.id
        if not any(name.endswith("kernel") for name in compiled_by(node)):
            for child in ast.iter_child_nodes(node):
                yield from used_by_python(child)

    inner = set().union(*map(inner_kernels, modules.values()))
    assert inner
    for file, module in modules.items():
        imported = {node.name for node in ast.walk(module) if isinstance(node, ast.alias)}
        assert not (inner_kernels(module) | imported & inner) & set(used_by_python(module)), file
