"""How a sweep scales, in wall time: python -m tests.benchmarks.scale rows|jobs|dask"""

import resource
import subprocess
import sys
import tempfile
import time
from contextlib import chdir

import harness
from tests.benchmarks.timing import cpu_seconds
from tests.sweep.waiting import PROGRAMS, free_port, listening, wait_until

STUDY = "mrpc_study", "method=mrpc"


def timed(*words, **flags):
    """Wall and CPU seconds."""
    wall, cpu = time.perf_counter(), cpu_seconds()
    harness.run(*words, **flags)
    return time.perf_counter() - wall, cpu_seconds() - cpu


def rows():
    """Ten settings of the cheapest method, so that the harness is most of the cost."""
    words = "data.n=range(20,30)", "method=random", "random.parents=range(0.1,1.05,0.1)"
    timed(*words, replicates=1)
    for replicates in (10_000, 100_000):
        count = 100 * replicates
        wall, cpu = timed(*words, replicates=replicates, report=True)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        each = cpu / count * 1e6
        print(f"{count:,} rows: {wall:.0f} s, {each:.1f} µs of CPU a row, parent {peak:.0f} MB")


def jobs():
    timed(*STUDY, replicates=1)
    one, two = (timed(*STUDY, replicates=12_000, jobs=count)[0] for count in (1, 2))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"One worker {one:.1f} s, two {two:.1f} s: {one / two:.2f}×. Worker: {peak:.0f} MB")


def dask():
    port = free_port()
    address, local = f"tcp://127.0.0.1:{port}", ["--host", "127.0.0.1", "--no-dashboard"]
    local += ["--dashboard-address", "127.0.0.1:0"]
    roles = [["scheduler", "--port", str(port)], *[["worker", address, "--nthreads", "1"]] * 2]
    nodes = [
        subprocess.Popen([PROGRAMS / "dask", *role, *local], stderr=subprocess.DEVNULL)
        for role in roles
    ]
    try:
        wait_until(lambda: listening(port))
        timed(*STUDY, replicates=1, scheduler=address)
        near, far = (
            timed(*STUDY, replicates=6000, **how)[0]
            for how in ({"jobs": 2}, {"scheduler": address})
        )
        print(f"Local workers {near:.1f} s, Dask {far:.1f} s: {far / near - 1:+.0%}")
    finally:
        for node in reversed(nodes):
            node.terminate()
            node.wait()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        {"rows": rows, "jobs": jobs, "dask": dask}[sys.argv[1]]()
