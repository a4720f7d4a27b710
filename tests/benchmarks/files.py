"""Reading a user's tables, preparing an eQTL study, and power."""

from pathlib import Path

import numpy as np
import pandas as pd

import harness
from harness.files.inputs import Inputs, read_inputs
from harness.files.output import write_csv
from tests.benchmarks.timing import benchmark, mendelbench


def reading(genes, turned):
    values = np.random.default_rng(0).normal(size=(1000, genes)).round(4)
    table = pd.DataFrame(values).add_prefix("G").add_prefix("S", axis=0)
    write_csv((table.T if turned else table).reset_index(names=""), Path("table.csv"))
    return {
        "python": lambda: read_inputs(Inputs(phenotypes=Path("table.csv"))),
        "pandas": lambda: pd.read_csv("table.csv", index_col=0),
    }


@benchmark(small=2000, usual=20_000, large=200_000)
def read_columns(genes):
    """1,000 samples in rows, {size:,} genes"""
    return reading(genes, turned=False)


@benchmark(small=2000, usual=20_000, large=200_000)
def read_rows(genes):
    """{size:,} genes in rows, 1,000 samples"""
    return reading(genes, turned=True)


@benchmark(small=200, usual=2000, large=20_000)
def lead_variants(genes):
    """{size:,} genes, 10 variants each and 200 in a window, 20 covariates, n = 500"""
    from harness.preparation.steps import lead_variants

    rng = np.random.default_rng(0)
    names = [f"T{i + 1}" for i in range(genes)] + [f"V{i + 1}" for i in range(10 * genes)]
    starts = np.r_[np.arange(genes) * 10**5, np.arange(10 * genes) * 10**4]
    data = harness.Dataset(
        rng.normal(size=(500, genes)),
        rng.integers(3, size=(500, 10 * genes), dtype=np.int8),
        covariates=rng.normal(size=(500, 20)),
        positions={"name": names, "chromosome": ["1"] * len(names), "start": starts},
    )
    return {"python": lambda: lead_variants(data, [])}


@benchmark(small=4, usual=10, large=30)
def power(genes):
    """mrpc on every edge of a random network of {size} genes"""
    settings = "topology=random", f"topology.genes={genes}", "seed=1"
    return {"command": mendelbench("power", *settings, "--jobs", "1", "--no-tracking")}
