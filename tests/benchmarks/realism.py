"""Realistic data, the benchmarks on real data, and `compare`."""

from pathlib import Path

import harness
from harness.files.export import write_dataset
from tests.benchmarks.timing import benchmark, mendelbench


@benchmark(small=150, usual=1000, large=20_000)
def eqtl(genes):
    """The preset `human` with {size:,} genes, n = 500"""
    words = "data=eqtl", f"topology.genes={genes}", "data.n=500"
    return {"python": lambda: harness.simulate(*words)}


@benchmark(usual=300, large=20_000)
def compare(genes):
    """The usual methods on a human study of {size:,} genes, n = 500"""
    data, truth = harness.simulate("data=eqtl", f"topology.genes={genes}", "data.n=500")
    flags = write_dataset(data, truth, Path())
    words = [
        word for flag, file in flags.items() if flag != "truth" for word in (f"--{flag}", file)
    ]
    return {"command": mendelbench("compare", *words)}
