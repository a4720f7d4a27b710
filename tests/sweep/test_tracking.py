"""Against a real SQLite store, and a real MLflow server on loopback."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from harness.tracking.tracker import DEFAULTS, local_uri
from tests.sweep.waiting import PROGRAMS, free_port, listening, wait_until

WORDS = "data.n=50,60 method=mrpc mrpc.fdr=0.01,0.05 replicates=5"


@pytest.fixture(autouse=True)
def quiet_mlflow(monkeypatch):
    for name, value in DEFAULTS.items():
        monkeypatch.setenv(name, value)


def runs_in(uri):
    from mlflow import MlflowClient

    client = MlflowClient(uri)
    runs = client.search_runs([client.get_experiment_by_name("mendelbench").experiment_id])
    assert {run.info.status for run in runs} == {"FINISHED"}
    return client, {run.info.run_name: run for run in runs}


def test_two_sweeps_share_a_new_store_and_its_server_takes_a_finished_folder(
    sweep, cli, monkeypatch
):
    Path("odd %20?name").mkdir()
    monkeypatch.chdir("odd %20?name")
    command = [PROGRAMS / "mendelbench", "run", "seed=1", "replicates=2", "--out", "other"]
    other = subprocess.Popen([*command, "--jobs", "1", "--no-report"], stdout=subprocess.DEVNULL)
    results = sweep(WORDS, tracking=True, report=True)
    assert other.wait() == 0
    client, runs = runs_in(local_uri())
    assert len(runs) == (1 + 4) + (1 + 2)
    child = runs["mrpc(fdr=0.01) data.n=60"].data
    assert (child.params["data.n"], child.params["mrpc.fdr"]) == ("60", "0.01")
    assert child.metrics["recall"] == results.means("recall")["recall"][2]
    assert child.tags["mlflow.parentRunId"] == runs["out"].info.run_id
    artifacts = {file.path for file in client.list_artifacts(runs["out"].info.run_id)}
    assert artifacts >= {"config.yaml", "summary.csv", "replicates.parquet", "figures"}

    port = free_port()
    command = [PROGRAMS / "mendelbench", "ui", "--port", str(port)]
    server = subprocess.Popen(command, start_new_session=True, stdout=subprocess.DEVNULL)
    try:
        sweep("data.n=range(50,53) method=random replicates=2", "later")
        wait_until(lambda: listening(port))
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{port}")
        monkeypatch.setenv("MLFLOW_HTTP_REQUEST_TIMEOUT", "60")
        monkeypatch.setenv("MENDELBENCH_TRACKED_RUNS", "2")
        assert cli("report", "--track", "later", "out")[0] == 0
        client, runs = runs_in(f"http://127.0.0.1:{port}")
        assert len(client.search_runs([runs["out"].info.experiment_id])) == 8 + 2  # no repeats
        assert len(client.get_metric_history(runs["random"].info.run_id, "recall")) == 3
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def test_a_dead_server_costs_only_a_warning(sweep, monkeypatch, capsys):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://me:secret@127.0.0.1:{free_port()}")
    assert len(sweep(WORDS, tracking=True).replicates) == 20
    warning = capsys.readouterr().err
    assert "mendelbench report --track out" in warning
    assert "secret" not in warning
