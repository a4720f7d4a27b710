from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import harness
from harness.experiments.mrpc.accuracy import _with_failures
from harness.experiments.mrpc.cells import CELL, cells_of, claim_lead_throughout, packages
from harness.experiments.robustness import VIOLATIONS, add_figures

REPLICATES = 200
# With 30 replicates. The 1,000 of docs/reproductions/mrpc.md also refute the methods' order.
VERDICTS = {
    "MRPC's median recall is above 0.82, over all nine graphs": "differs",
    "MRPC's median precision is above 0.82, over all nine graphs": "holds",
    "MRPC's median recall is above 0.82, without the complex graph": "undecided",
    "MRPC's median precision is above 0.82, without the complex graph": "holds",
    "By those medians MRPC leads, then mmhc, pc, findr and CIT": "undecided",
    "QPSO comes between mmhc and pc": "illustrative",
    "Default pc beats conservative pc": "holds",
    "MRPC beats pc and mmhc throughout the complex graph": "differs",
    "findr has the lowest type I error, and MRPC is close": "holds",
    "mmhc and pc have a higher type I error, but mostly under 0.05": "holds",
    "Run times relative to MRPC's": "not testable",
    "MRPC beats pc and mmhc with mixed signal too": "differs",
    "With outliers, robust MRPC far outdoes pc and mmhc": "differs",
    "With a known skeleton, findr and CIT almost never beat MRPC": "differs",
    "In GEUVADIS, rs479844 acts on AP5B1 through OVOL1, and most edges have bootstrap support": (
        "not testable"
    ),
    "Principal components of the whole expression matrix change no graph": "not testable",
    "The mediation graphs of GEUVADIS replicate in GTEx": "not testable",
}
MINE = """
import numpy as np

def first_pair(data, edges=0):
    calls = np.zeros((len(data.phenotype_names),) * 2, bool)
    calls[0, 1] = edges
    return calls
"""


@pytest.fixture(scope="module")
def both(reference):
    """Our cells beside the R packages'."""
    methods = ["mrpc", "pc", "pc_conservative", "mmhc"]
    ours = cells_of(harness.run("mrpc_study", methods=methods, replicates=REPLICATES, jobs=2))
    theirs = pd.read_csv(reference / "mrpc/simulation.csv")
    theirs["type1_sd"] = np.sqrt(theirs["type1"] * (1 - theirs["type1"]))
    return ours.merge(theirs, on=[*CELL, "method"], suffixes=("", "_r"))


@pytest.mark.parametrize(("metric", "cells"), [("recall", 108), ("precision", 108), ("type1", 24)])
def test_the_grid_agrees_with_the_r_packages(both, metric, cells):
    rows = both.dropna(subset=f"{metric}_r")
    assert rows["method"].value_counts().tolist() == [cells] * 4
    se = np.sqrt(rows[f"{metric}_sd"] ** 2 / REPLICATES + rows[f"{metric}_sd_r"] ** 2 / 200)
    agrees = abs(rows[metric] - rows[f"{metric}_r"]) <= np.maximum(4 * se, 0.03)
    assert agrees.all(), rows[~agrees][[*CELL, "method", metric, f"{metric}_r"]]


def test_the_shipped_rerun_is_the_reference(reference):
    shipped = packages()
    assert shipped.equals(pd.read_csv(reference / "mrpc/simulation.csv")[shipped.columns])


@pytest.mark.parametrize(("precision", "verdict"), [(0.9, "holds"), (0.4, "differs")])
def test_one_lost_cell_refutes_a_lead_throughout(precision, verdict):
    cells = pd.DataFrame({"n": [50, 200] * 3, "method": np.repeat(["mrpc", "pc", "mmhc"], 2)})
    cells = cells.assign(topology="complex", signal=1, recall=[0.9, 0.9, 0.5, 0.5, 0.5, 0.5])
    cells["precision"] = [0.9, precision, 0.5, 0.5, 0.5, 0.5]
    study = harness.Study(None, None, None)
    claim_lead_throughout(study, "", cells, "")
    assert study.claims[0].verdict == verdict


def test_a_failed_run_counts_as_zero_in_the_medians():
    Path("shy.py").write_text(
        "def shy(data):\n    assert data.n > 50\n    return [[False, True], [False, False]]"
    )
    results = harness.run("topology=m1", "data.n=50,200", "method=shy.py:shy", replicates=4, jobs=1)
    cells = _with_failures(cells_of(results))
    assert cells["recall"].tolist() == [0, results.means("recall")["recall"][1]]


def test_every_item_is_made_and_takes_an_added_method(cli):
    Path("mine.py").write_text(MINE)
    flags = "--quick", "--add", "./mine.py:first_pair", "--jobs", 1, "--no-tracking", "--out", "out"
    status, _, warnings = cli("reproduce", "mrpc", "replicates=30", "first_pair.edges=1", *flags)
    assert status == 0 and warnings.count("first_pair calls no variant's edge") == 1
    assert "mrpc figure4, table_s2, table_s3" in warnings
    for name in ("figure4", "medians", "type1"):
        colours = pd.read_csv(f"out/figures/{name}.csv").groupby("method")["colour"].first()
        assert colours[["first_pair", "QPSO-like"]].tolist() == ["magenta", "pink"]
    figures = {file.stem for file in Path("out/figures").glob("*.png")}
    assert figures == {"figure4", "medians", "type1", "mixed_signal", "outliers", "known_skeleton"}
    tables = list(Path("out/tables").glob("*.tex"))
    assert len(tables) == 11
    for table in tables:
        assert table.stem == "claims" or "pair" in table.read_text(), table
    assert pd.read_csv("out/tables/column_order.csv")["first_pair"].eq(1).all()
    medians = pd.read_csv("out/tables/medians.csv").query("topologies == 'all nine'")
    cells = medians.set_index("method")["cells"]
    assert cells[["mrpc", "findr", "QPSO-like", "cit", "first_pair"]].tolist() == [
        108,
        96,
        84,
        72,
        84,
    ]

    claims = pd.read_csv("out/claims.csv")
    assert dict(zip(claims["claim"], claims["verdict"])) == VERDICTS
    assert claims["note"].str.contains("mendelbench infer").sum() == 3
    assert claims.query("verdict != 'not testable'")["note"].str.contains("[Hh]olds if|must").all()


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("", "required: assembly|knockout|mrggi|mrpc|tie|all. See"),
        ("mrpc --only figure4 table_s2", "join several items with commas"),
        ("mrpc mrggi", "Name one paper or `all`"),
        ("mrpc --add mine.py", "too: mine.py:my_function"),
    ],
)
def test_a_mistyped_command_is_told_what_would_work(cli, words, advice):
    status, _, message = cli("reproduce", *words.split())
    assert status == 2 and advice in message


def test_robustness_draws_each_violation_and_its_cost(tmp_path):
    results = harness.run("robustness", "method=mrpc", "replicates=5", jobs=1)
    page = harness.Page(tmp_path, "")
    assert set(VIOLATIONS) == set(results.varied) and results.failed == 0
    add_figures(page, results)
    losses = pd.read_csv(tmp_path / "tables/robustness.csv", index_col="method")
    assert len(losses.columns) == 1 + len(VIOLATIONS) and (losses["clean"] > 0.3).all()
    plain, robust = losses.loc[["mrpc(beta=0)", "mrpc(beta=0.005)"], "outliers"]
    assert plain < -0.1 < robust
