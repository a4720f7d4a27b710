import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest

import harness
from harness import limits
from harness.analysis import output
from harness.errors import InputError
from tests.sweep.waiting import wait_until

INFER = "infer", "pc", "--phenotypes", "genes.csv", "--out", "out", "--no-report"


def write_genes(count, n=30, shared=0):
    rng = np.random.default_rng(0)
    levels = rng.normal(size=(n, count))
    levels[:, 1:] += shared * levels[:, :1]
    table = pd.DataFrame(levels).add_prefix("g").add_prefix("s", axis=0)
    table.rename_axis("sample").to_csv("genes.csv")


@pytest.mark.parametrize(
    ("text", "size"), [("16G", 2**34), ("500 mb", 500 * 2**20), ("1.5", 3 * 2**29)]
)
def test_sizes(text, size):
    assert limits.bytes_in(text) == size


@pytest.mark.parametrize("text", ["much", "-1G", "0", "4000K"])
def test_what_is_no_size_is_refused(text):
    with pytest.raises(InputError, match="--memory"):
        limits.bytes_in(text)


def test_cgroup_limits_include_the_ancestors_in_both_versions(tmp_path):
    files = {
        "proc/self/cgroup": "4:memory:/slurm/job\n2:cpu:/other\n0::/user/job\n",
        "sys/fs/cgroup/memory/slurm/memory.limit_in_bytes": "1000\n",
        "sys/fs/cgroup/user/job/memory.max": "max\n",
        "sys/fs/cgroup/user/memory.max": "2000\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(limits.cgroup_limits(tmp_path)) == [1000, 2000]
    assert not list(limits.cgroup_limits(tmp_path / "elsewhere"))


def test_a_refusal_says_what_would_fit(cli):
    write_genes(1100)
    status, _, error = cli(*INFER, "--memory", "32M")
    assert status == 2 and "pc on 1,100 genes" in error and "Up to 1,024 genes" in error


def test_plink_files_are_refused_before_their_variants_are_read(monkeypatch):
    monkeypatch.setenv(limits.MEMORY_VARIABLE, "16M")
    Path("big.bed").write_bytes(b"\x6c\x1b\x01" + bytes(200_000))
    Path("big.fam").write_text("a a 0 0 1 -9\n")
    Path("big.bim").write_text("never read")
    with pytest.raises(InputError, match=r"200,000 variants.*would fit"):
        harness.read_data(genotypes="big.bed")


def test_a_long_log_is_written_on_request(cli, monkeypatch):
    monkeypatch.setattr(output, "MOST_LOGGED", 9)
    write_genes(5)
    assert "--log-tests" in cli(*INFER)[1] and not Path("out/tests.csv").exists()
    cli(*INFER, "--log-tests")
    assert len(pd.read_csv("out/tests.csv")) >= 10


ANNOUNCED = """
import signal, sys, harness, harness.cli, harness.methods.constraint.pc as pc
signal.signal(signal.SIGINT, signal.default_int_handler)
search = pc.search
def announced(*arguments):
    print("searching", flush=True)
    return search(*arguments)
pc.search = announced
"""
CALLS = {
    "sys.exit(harness.cli.main(sys.argv[1:]))": (130, "Interrupted"),
    "harness.infer('pc', harness.read_data(phenotypes='genes.csv'), subsets=10**9)": (
        -signal.SIGINT,
        "KeyboardInterrupt",
    ),
}


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
@pytest.mark.parametrize("call", CALLS)
def test_ctrl_c_stops_a_search_that_would_take_hours(call):
    write_genes(41, n=2000, shared=1)
    command = [sys.executable, "-c", ANNOUNCED + call, *INFER, "subsets=1000000000"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            assert process.stdout.readline() == "searching\n"
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            error = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    status, last = CALLS[call]
    assert process.returncode == status and error.splitlines()[-1].startswith(last)
    assert not Path("out").exists()


def test_ctrl_c_among_workers_ends_with_its_own_message():
    write_genes(30, n=200)
    call = ANNOUNCED + "pc.search = search; sys.exit(harness.cli.program())"
    command = [sys.executable, "-c", call, *INFER, "--bootstrap=100000", "--jobs=2"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: len(process.children()) >= 4)  # workers, a tracker and the watchdog
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1].splitlines()[-1].startswith("Interrupted")
