"""Against a real Dask scheduler and two workers on loopback."""

import os
import signal
import subprocess
import threading
from contextlib import closing, suppress
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import harness
from harness.files.genotypes import write_bed
from harness.sweep.execution.cluster import DaskExecutor
from harness.sweep.execution.executors import open_executor
from tests.sweep.project import PYTHON, Project, write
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


DEADLY = """
import os, signal

def deadly(data, rng, mark=""):
    if not os.path.exists(mark):
        os.mkdir(mark)
        os.kill(os.getppid(), signal.SIGKILL)  # the Dask worker
        signal.pause()
    return rng.random((2, 2))
"""
# Dask gives up on a task once it has lost four workers. Here one is enough, which saves time.
IMPATIENT = {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}
LONG = "topology=net.csv method=shipped.py:shipped data.n=30 replicates=100000"


class Cluster:
    def __init__(self, folder):
        self.folder, self.port, self.processes = folder, free_port(), []
        self.address = f"tcp://127.0.0.1:{self.port}"
        self.scheduler = self.start("scheduler", "--port", str(self.port))

    def start(self, *words):
        words = [PROGRAMS / "dask", *words, "--host", "127.0.0.1", "--no-dashboard"]
        words += ["--dashboard-address", "127.0.0.1:0"]
        quiet = {"stderr": subprocess.DEVNULL, "start_new_session": True}
        environment = os.environ | IMPATIENT | {"TMPDIR": str(self.folder)}
        self.processes.append(subprocess.Popen(words, cwd=self.folder, env=environment, **quiet))
        return self.processes[-1]

    def worker(self, *words):
        return self.start("worker", self.address, "--nthreads", "1", *words)

    def executor(self):
        wait_until(lambda: listening(self.port))
        return closing(open_executor(scheduler=self.address))

    def leftovers(self):
        return [name for _, names, _ in os.walk(self.folder) for name in names if "mendel" in name]


@pytest.fixture
def cluster(tmp_path_factory):
    pytest.importorskip("distributed")
    Path("lib").mkdir()
    Path("lib/pace.py").write_text("SECONDS = 0.004")
    Path("shipped.py").write_text(SHIPPED)
    Path("net.csv").write_text("source,target,kind\nV,A,variant\nA,B,gene\n")
    cluster = Cluster(tmp_path_factory.mktemp("node"))
    yield cluster
    for process in cluster.processes:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def kill_after(chunks, process):
    def kill():
        wait_until(lambda: len(list(Path().glob("far/chunks/*"))) >= chunks)
        os.killpg(process.pid, signal.SIGKILL)

    killer = threading.Thread(target=kill, daemon=True)
    killer.start()
    return killer


def test_a_cluster_gives_the_local_rows_though_a_worker_is_killed(cluster, sweep, rows):
    nodes = [cluster.worker("--no-nanny") for _ in range(2)]
    words = (
        "topology=net.csv data.n=range(20,36) method=mrpc,shipped.py:shipped "
        "metrics=shipped.py:copied replicates=40"
    )
    with cluster.executor() as executor:
        executor.client.wait_for_workers(2, timeout=120)
        killer = kill_after(13, nodes[0])
        far = rows(sweep(words, "far", executor))
        assert not killer.is_alive()
    near = rows(sweep(words))
    assert (far["copied"].min(), near["copied"].max()) == (1, 0)
    assert_frame_equal(far.drop(columns="copied"), near.drop(columns="copied"))
    assert (far["status"] == "failed").any()
    wait_until(lambda: not cluster.leftovers())


def linked_study():
    """A PLINK set as a workflow manager stages it: each file is a link to a nameless one."""
    data, _ = harness.simulate("topology=m1", "data.n=60")
    write_bed(data, Path("plain.bed"))
    for number, ending in enumerate((".bed", ".bim", ".fam")):
        Path(f"blob{number}").write_bytes(Path(f"plain{ending}").read_bytes())
        Path(f"linked{ending}").symlink_to(f"blob{number}")
    Path("lone.bed").symlink_to("plain.bed")
    genes = list(data.phenotype_names)
    pd.DataFrame(data.phenotypes, list(data.sample_names), genes).to_csv("genes.csv")
    Path("truth.csv").write_text(f"source,target\n{genes[0]},{genes[1]}\n")
    return "data=files data.phenotypes=genes.csv data.truth=truth.csv method=correlation"


def test_a_batch_that_dask_gave_up_is_sent_again_and_plink_sets_travel_whole(cluster, sweep, rows):
    cluster.worker()
    Path("deadly.py").write_text(DEADLY)
    mark = cluster.folder / "killed"
    words = f"topology=net.csv method=deadly.py:deadly deadly.mark={mark} replicates=1"
    with cluster.executor() as executor:
        assert list(rows(sweep(words, "far", executor))["status"]) == ["ok"]
        assert mark.exists()

        study = linked_study() + " replicates=1 data.genotypes="
        far = rows(sweep(study + "plain.fam,linked.bed,linked.fam,lone.bed", "plink", executor))
    assert set(far["status"]) == {"ok"}


def test_losing_every_worker_or_the_scheduler_is_said_plainly(cluster, sweep, monkeypatch, capfd):
    monkeypatch.setenv("MENDELBENCH_WORKER_WAIT", "1")
    kill_after(1, cluster.worker("--no-nanny"))
    with cluster.executor() as executor, pytest.raises(ConnectionError, match="No worker is left"):
        sweep(LONG, "far", executor)
    assert "Every worker has left" in capfd.readouterr().err
    wait_until(lambda: not cluster.leftovers())

    cluster.worker("--no-nanny")
    kill_after(len(list(Path().glob("far/chunks/*"))) + 1, cluster.scheduler)
    with cluster.executor() as executor, pytest.raises(ConnectionError, match="scheduler at"):
        sweep(LONG, "far", executor)
    assert "Traceback" not in capfd.readouterr().err
    wait_until(lambda: not cluster.leftovers())


def test_a_worker_that_comes_and_goes_between_two_counts_is_missed_too(cluster, sweep, monkeypatch):
    monkeypatch.setenv("MENDELBENCH_WORKER_WAIT", "1")
    monkeypatch.setattr(DaskExecutor, "_count_threads", lambda self: 0)
    worker = cluster.worker("--no-nanny")
    deadline = threading.Timer(60, cluster.scheduler.kill)  # so that a fault is no endless wait
    deadline.start()
    with cluster.executor() as executor:
        sweep("topology=m1 method=correlation replicates=1", "short", executor)
        worker.kill()
        with pytest.raises(ConnectionError, match="No worker is left"):
            sweep(LONG, "far", executor)
    deadline.cancel()


def test_a_file_that_a_method_opens_travels_and_is_checked_on_either_side(cluster):
    cluster.worker()
    write("m.py", PYTHON.format("value = np.loadtxt(HERE / 'lib/a.txt') + np.loadtxt(name)"))
    write("lib/a.txt", "1")
    write(theirs := cluster.folder / "b.txt", "10")
    with cluster.executor() as executor:
        project = Project(executor, ["m.py:f"], {"f.name": "b.txt"})
        assert project.run().values == {"f": 11}
        assert project.run().computed == 0
        write("lib/a.txt", "2")
    with cluster.executor() as project.executor:
        assert project.run().values == {"f": 12}
        write(theirs, "20")
        assert project.run().values == {"f": 22}
