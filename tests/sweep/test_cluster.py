"""Against a real Dask scheduler and two workers on loopback."""

import os
import signal
import subprocess
import threading
from contextlib import closing, suppress
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

from harness.sweep.execution.executors import open_executor
from tests.sweep.waiting import PROGRAMS, free_port, listening, wait_until

SHIPPED = """
import os, time
from lib.pace import SECONDS

def shipped(data, rng):
    time.sleep(SECONDS)
    if data.n == 20 and rng.random() < 0.03:
        os._exit(1)
    return rng.random((2, 2))

def copied(result, truth):
    return "mendelbench-" in __file__
"""


@pytest.fixture
def cluster(tmp_path_factory):
    pytest.importorskip("distributed")
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"

    def start(*words):
        words = [PROGRAMS / "dask", *words, "--host", "127.0.0.1", "--no-dashboard"]
        words += ["--dashboard-address", "127.0.0.1:0"]
        quiet = {"stderr": subprocess.DEVNULL, "start_new_session": True}
        return subprocess.Popen(words, cwd=tmp_path_factory.mktemp("node"), **quiet)

    processes = [start("scheduler", "--port", str(port))]
    processes += [start("worker", address, "--nthreads", "1") for _ in range(2)]
    try:
        wait_until(lambda: listening(port))
        yield address, processes[1:]
    finally:
        for process in processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def test_a_cluster_gives_the_local_rows_though_a_worker_is_killed(cluster, sweep, rows):
    address, nodes = cluster
    Path("lib").mkdir()
    Path("lib/pace.py").write_text("SECONDS = 0.004")
    Path("shipped.py").write_text(SHIPPED)
    Path("net.csv").write_text("source,target,kind\nV,A,variant\nA,B,gene\n")
    words = (
        "topology=net.csv data.n=range(20,36) method=mrpc,shipped.py:shipped "
        "metrics=shipped.py:copied replicates=40"
    )

    def kill_midway():
        wait_until(lambda: len(list(Path().glob("far/chunks/*"))) > 12)
        os.killpg(nodes[0].pid, signal.SIGKILL)

    with closing(open_executor(scheduler=address)) as executor:
        executor.client.wait_for_workers(2, timeout=120)
        killer = threading.Thread(target=kill_midway, daemon=True)
        killer.start()
        far = rows(sweep(words, "far", executor))
        assert not killer.is_alive()
    near = rows(sweep(words))
    assert (far["copied"].min(), near["copied"].max()) == (1, 0)
    assert_frame_equal(far.drop(columns="copied"), near.drop(columns="copied"))
    assert (far["status"] == "failed").any()
