"""What a sweep promises: seeds, paired data, and that nothing is computed twice or is stale."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import harness
from harness.sweep.storage import tables

GRID = "topology=m4,star,random data.n=50,80 method=mrpc,random replicates=30 seed=5"
MINE = """
import numpy as np
from neighbour import CUT

def mine(data, shift=0):
    return abs(np.corrcoef(data.phenotypes, rowvar=False)) > CUT + shift + np.random.rand() / 9
"""


def test_rows_depend_on_neither_the_jobs_nor_the_grid_nor_the_other_methods(sweep, rows):
    both = rows(sweep(GRID))
    assert_frame_equal(rows(harness.run(*GRID.split(), jobs=1)), both)
    alone = rows(sweep("topology=star data.n=80 method=random replicates=30 seed=5", "alone"))
    inside = both.query("topology == 'star' and `data.n` == 80 and method == 'random'")
    assert_frame_equal(inside[alone.columns].reset_index(drop=True), alone)
    assert not rows(sweep(GRID.replace("seed=5", "seed=6"), "other")).equals(both)


def test_simulate_gives_the_data_set_of_a_row(sweep):
    row = sweep("topology=complex method=pc replicates=4 seed=2").replicates.iloc[3]
    data, truth = harness.simulate("topology=complex", "seed=2", replicate=3)
    scores = harness.score(harness.infer("pc", data), truth)
    assert scores == pytest.approx(row[list(scores)].to_dict(), nan_ok=True)


def test_the_summary_and_tallies_add_up_the_rows(sweep, monkeypatch):
    monkeypatch.setattr(tables, "BLOCK", 7)
    results = sweep("topology=star data.n=100 data.signal=0.5,mixed method=mrpc replicates=40")
    groups = results.replicates.groupby("data.signal")["recall"]
    summary = results.summary.query("metric == 'recall'").set_index("data.signal")
    for ours, theirs in {"mean": "mean", "sd": "std", "se": "sem", "replicates": "count"}.items():
        np.testing.assert_allclose(summary[ours], groups.agg(theirs))
    assert results.table("scores")[["true", "false"]].sum().tolist() == [80 * 4, 80 * 16]
    true = results.table("edges").query("true and kind == 'gene'")
    hits = (true["directed"] + true["undirected"]).sum()
    assert hits == 4 * results.replicates["strict_recall"].sum()


def test_only_what_is_new_is_computed(sweep, rows):
    assert sweep("data.n=50 method=mrpc replicates=20").computed == 20
    assert sweep("data.n=50 method=mrpc replicates=20").computed == 0
    assert sweep("data.n=50 method=mrpc replicates=25").computed == 5
    assert sweep("data.n=50,60 method=mrpc replicates=25").computed == 25
    grown = sweep("data.n=50,60 method=mrpc,pc replicates=25")
    assert grown.computed == 50
    assert_frame_equal(rows(grown), rows(sweep("out/config.yaml", "again")))
    assert len(sweep("data.n=50 method=pc replicates=10").replicates) == 10
    assert len(list(Path("out/earlier").iterdir())) == 4


def test_editing_a_method_or_its_import_recomputes_it_alone():
    def run():
        return harness.run("method=pc,./mine.py:mine", replicates=9, jobs=1, **folder)

    folder = {"out": "out", "tracking": False, "report": False}
    Path("mine.py").write_text(MINE)
    Path("neighbour.py").write_text("CUT = 0.1")
    assert run().means("empty")["empty"][1] == 0
    assert run().computed == 0
    Path("neighbour.py").write_text("CUT = 9.9")
    edited = run()
    assert (edited.computed, edited.means("empty")["empty"][1]) == (9, 1)


def test_a_damaged_chunk_is_named_and_recomputed(sweep, rows, capsys):
    before = rows(sweep(GRID))
    cut, flipped = sorted(Path("out/chunks").iterdir(), key=lambda file: file.stat().st_size)[-2:]
    cut.write_bytes(cut.read_bytes()[:100])
    content = bytearray(flipped.read_bytes())
    content[len(content) // 2] ^= 1
    flipped.write_bytes(content)
    assert_frame_equal(rows(sweep(GRID)), before)
    warnings = capsys.readouterr().err
    assert cut.name in warnings
    assert flipped.name in warnings
    assert sweep(GRID).computed == 0


def test_a_dry_run_counts_the_work_and_writes_nothing(sweep, cli):
    sweep("data.n=50 method=mrpc replicates=20")
    before = sorted(Path().rglob("*"))
    words = "run data.n=50,60 method=mrpc replicates=20 --out out --dry-run --jobs 1"
    status, output, _ = cli(*words.split())
    assert (status, sorted(Path().rglob("*"))) == (0, before)
    assert "20 already done in out, 20 to do" in output
    assert "Estimated time: about" in output


def test_spawned_generators_and_a_users_own_parts_keep_the_seed_promise(sweep, rows):
    Path("parts.py").write_text(
        "import harness\n"
        "def ring(size=3):\n"
        "    return harness.Graph.from_edges((f'G{i}', f'G{(i+1) % size}') for i in range(size))\n"
        "def noise(graph, rng, n=20):\n"
        "    values = rng.spawn(1)[0].normal(size=(n, len(graph.genes)))\n"
        "    return harness.Dataset(values, phenotype_names=graph.genes), harness.Truth(graph)\n"
        "def top(result, truth):\n"
        "    return result.scores.max()\n"
    )
    words = "topology=parts.py:ring topology.size=4 data=parts.py:noise metrics=parts.py:top"
    sweep(f"{words} method=correlation replicates=3")
    pieced = rows(sweep(f"{words} method=correlation replicates=8"))
    assert_frame_equal(pieced, rows(sweep(f"{words} method=correlation replicates=8", "whole")))
    assert pieced["top"].nunique() == 8


@pytest.mark.parametrize(
    "fixture", sorted(Path(__file__).parent.glob("format-*")), ids=lambda p: p.name
)
def test_a_folder_of_each_format_opens_whole(fixture, cli):
    shutil.copytree(fixture, "old")
    results = harness.Results("old")
    assert results.replicates["status"].value_counts().to_dict() == {"ok": 22, "failed": 2}
    means = results.replicates.groupby(["data.n", "method"], sort=False)["recall"].mean()
    np.testing.assert_allclose(results.means("recall")["recall"], means)
    assert cli("report", "old")[0] == 0
    assert len(pd.read_csv("old/tables/leaderboard.csv")) == 3
    assert (len(results.table("calibration")) > 0) == (fixture.name != "format-1")
    assert cli("report", "old", "--out", "copy")[0] == 0


def test_a_folder_of_format_1_still_draws_its_experiments_figures(cli):
    shutil.copytree(Path(__file__).with_name("format-1"), "old")
    config, figures = Path("old/config.yaml"), "report: experiments.mrorder.report_dream"
    config.write_text(config.read_text().replace("report: null", figures))
    assert cli("report", "old")[0] == 0
    assert Path("old/tables/aupr.csv").exists()


def test_a_folder_from_a_newer_version_is_refused(sweep):
    sweep("replicates=1")
    config = Path("out/config.yaml")
    newer = config.read_text().replace("format: 2", "format: 99")
    config.write_text(newer)
    for attempt in (lambda: harness.Results("out"), lambda: sweep("replicates=2")):
        with pytest.raises(harness.InputError, match="newer mendelbench"):
            attempt()
    assert config.read_text() == newer


def test_null_is_a_level_of_a_setting(sweep):
    results = sweep("topology=pair topology.instruments=null,1 method=correlation replicates=1")
    assert results.varied == ["topology.instruments"]


def test_a_report_does_not_outlive_its_data(sweep):
    sweep("method=random replicates=2", report=True)
    Path("out/figures/mine.png").touch()
    sweep("method=random replicates=2")
    assert Path("out/report.html").exists()
    sweep("method=random replicates=3")
    assert not Path("out/report.html").exists()
    assert [file.name for file in Path("out/figures").iterdir()] == ["mine.png"]
