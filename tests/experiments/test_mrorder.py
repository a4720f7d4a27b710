import pandas as pd
import pytest

from harness.experiments.mrorder import LEVEL, _matched_power

SMALL = {
    "grid": ["topology=m0,m1", "data.signal=0.5", "data.n=50,200"],
    "pair": ["topology.rho=0.9", "topology.effect=0,0.5", "method=mrorder,correlation"],
    "dream": ["topology.genes=40", "topology.density=1", "data.n=50", "method=mrorder"],
    "hidden": ["topology.genes=14", "data.n=60", "method=mrorder", "mrorder.chains=1"],
}
TABLES = {"dream": "aupr", "hidden": "fdr"}


@pytest.mark.parametrize("name", SMALL)
def test_each_experiment_writes_its_table(cli, name):
    flags = "--jobs", 1, "--no-tracking", "--out", "out"
    status, _, errors = cli("run", f"mrorder_{name}", *SMALL[name], "replicates=3", *flags)
    assert status == 0, errors
    table = pd.read_csv(f"out/tables/{TABLES.get(name, name)}.csv")
    assert table["method"].str.startswith("mrorder").any() and table.notna().all(axis=None)


def test_power_is_read_at_the_level_that_the_null_scores_give():
    rows = [(0, 9, 0, 500 * LEVEL), (0, 5, 0, 1000 * LEVEL), (0, 1, 0, 1000 - 1500 * LEVEL)]
    rows += [(0.5, 9, 40, 0), (0.5, 5, 20, 0), (0.5, 1, 40, 100)]
    scores = pd.DataFrame(rows, columns=["topology.effect", "score", "true", "false"])
    assert _matched_power(scores) == pytest.approx(0.5)  # half of the tie at 5 passes
