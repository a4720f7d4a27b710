"""What happens around a sweep, through no fault of its methods."""

import multiprocessing
import os
import signal
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import psutil
import pytest
from joblib.externals.loky import get_reusable_executor

from harness.errors import InputError, MethodFailed
from harness.sweep.execution.executors import open_executor
from harness.sweep.execution.handover import hand_over
from harness.sweep.execution.parallel import cause_of_death, parallel_map
from harness.sweep.execution.watchdog import Watchdog
from tests.sweep.waiting import wait_until

TELLING = """
import os, tempfile
import numpy as np

def telling(data):
    return np.eye(2)

def pid(result, truth):
    tempfile.mkstemp(suffix=".left")
    return os.getpid()
"""
CUT_SHORT = """
import os, signal
from multiprocessing.connection import Connection

def send(self, message):
    if os.write(self.fileno(), message[:20_000]) < len(message):
        os.kill(os.getpid(), signal.SIGKILL)

def doomed(data):
    Connection._send = send  # killed halfway through any long message
    return [[0.0, 1.0], [0.0, 0.0]]
"""


def test_a_worker_killed_while_idle_is_replaced_and_leaves_no_files(sweep, monkeypatch, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    Path("telling.py").write_text(TELLING)
    words = "topology=m1 method=telling.py:telling metrics=telling.py:pid replicates=1"
    with closing(open_executor(1)) as executor:
        first = int(sweep(words, "first", executor).replicates["pid"].item())
        assert list(scratch.rglob("*.left"))
        os.kill(first, signal.SIGKILL)
        wait_until(lambda: not psutil.pid_exists(first))
        again = sweep(words, "second", executor).replicates
    assert list(again["status"]) == ["ok"]
    assert not list(scratch.iterdir())


def test_a_parallel_map_survives_a_stray_kill_and_names_one_that_recurs(tmp_path):
    def square(item):
        if item == 3 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return item**2

    assert parallel_map(2, "squares")(square, range(6)) == [0, 1, 4, 9, 16, 25]
    with pytest.raises(MethodFailed, match="squares: The process exited with status 3"):
        parallel_map(2, "squares")(lambda _: os._exit(3), range(2))


def test_nothing_waits_for_the_rest_of_a_killed_workers_result(sweep):
    Path("cut.py").write_text(CUT_SHORT)
    rows = sweep("topology=m1 method=cut.py:doomed replicates=500").replicates
    assert list(rows["status"]) == ["ok"] * 500

    def large(size):
        exec(CUT_SHORT + "doomed(None)", {})
        return bytes(size)

    assert parallel_map(2, "large")(large, [10**6] * 2) == [bytes(10**6)] * 2
    get_reusable_executor().shutdown()  # so that no later test gets these workers


def test_one_job_runs_here_and_pickles_nothing():
    results = parallel_map(1, "here")(lambda _: (os.getpid() for _ in "."), range(2))
    assert [next(result) for result in results] == [os.getpid()] * 2


def test_a_watchdog_closes_although_a_forked_child_lives_on():
    watchdog = Watchdog()
    with multiprocessing.get_context("fork").Pool(1):
        watchdog.close()
        assert not watchdog.folder.exists()
    watchdog.close()


def test_a_temporary_folder_that_takes_no_result_is_named(tmp_path):
    with pytest.raises(OSError, match="Set TMPDIR") as error:
        hand_over(tmp_path / "gone", abs, 1)
    assert error.value.filename == str(tmp_path)


def test_ctrl_c_while_rows_are_being_saved_is_a_plain_interrupt(sweep, monkeypatch):
    def interrupted(*arguments, real=ZipFile.open, **options):
        member = real(*arguments, **options)
        monkeypatch.setattr(ZipFile, "open", real)
        signal.raise_signal(signal.SIGINT)
        return member

    monkeypatch.setattr(ZipFile, "open", interrupted)
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        sweep("topology=m1 method=random replicates=1")
    signal.signal(signal.SIGINT, inherited)


def test_the_cause_is_named_when_several_workers_die_at_once():
    error = Exception("The exit codes of the workers are {EXIT(3), EXIT(3)}")
    assert cause_of_death(error) == "The process exited with status 3."


def test_a_report_of_the_users_own_is_neither_deleted_nor_overwritten(sweep):
    sweep("topology=m1 method=random replicates=1")
    (page := Path("out/report.html")).write_text('<a href="figures/mine.png">my notes</a>')
    Path("out/figures").mkdir()
    Path("out/figures/mine.png").touch()
    assert sweep("topology=m1 method=random replicates=2").computed == 1
    with pytest.raises(InputError, match=r"report\.html was not written by mendelbench"):
        sweep("topology=m1 method=random replicates=3", report=True)
    assert "my notes" in page.read_text()
    assert Path("out/figures/mine.png").exists()
