from importlib.resources import files

import numpy as np
import pandas as pd

from harness.experiments.mrggi.two_genes import LEVELS, rejections
from harness.plugins.catalog import find
from harness.plugins.method import Method
from harness.sweep.planning.cell import Cell, Simulator


def test_rejection_rates_match_the_packages_in_every_setting():
    method = Method(find("method", "mrggi").configure({"test": "package"}))
    topology, samples = find("topology", "pair"), find("data", "linear").configure({"n": 200})
    gaps = []
    for row in pd.read_csv(files("harness.experiments.mrggi") / "package.csv").itertuples():
        options = {"effect": row.beta, "rho": row.rho, "instruments": row.instruments}
        options["cis"] = [float(effect) for effect in row.cis_effects.split(";")]
        simulate = Simulator(Cell(topology.configure(options), samples), 0)
        runs = [rejections(method(data, None), truth) for data, truth in map(simulate, range(200))]
        for name in LEVELS:
            ours, theirs = np.mean([run[name] for run in runs]), getattr(row, name)
            pooled = np.average([ours, theirs], weights=[len(runs), row.replicates])
            se = np.sqrt(pooled * (1 - pooled) * (1 / len(runs) + 1 / row.replicates))
            assert abs(ours - theirs) <= max(4 * se, 0.02), row
            gaps.append(ours - theirs)
    assert abs(np.mean(gaps)) < 0.01


def test_an_item_writes_its_table_and_claim(cli):
    arguments = "--quick", "--only=table1", "--jobs=1", "--no-tracking", "--out=out"
    assert cli("reproduce", "mrggi", *arguments)[0] == 0
    assert len(pd.read_csv("out/tables/table1.csv")) == 21
    assert pd.read_csv("out/claims.csv")["verdict"].tolist() == ["holds"]
