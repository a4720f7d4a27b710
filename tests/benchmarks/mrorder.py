"""mrorder on linear networks, beside FLOP, and on DREAM5-like ones."""

import runpy
import sys
from pathlib import Path

import harness
from tests.benchmarks.timing import benchmark, mendelbench, program

FLOP = Path(__file__).parents[2] / "docs" / "examples" / "flop.py"


def contenders(*settings):
    data, _ = harness.simulate(*settings, "seed=11")
    command = Path(sys.executable).with_name("mendelbench")
    program(command, "simulate", *settings, "seed=11", "--out", "data")()
    blocks = "phenotypes", "genotypes", "instruments"
    inputs = [word for block in blocks for word in (f"--{block}", f"data/{block}.csv")]
    return data, {
        "python": lambda: harness.infer("mrorder", data),
        "command": mendelbench("infer", "mrorder", *inputs),
    }


@benchmark(small=30, usual=100, large=1000)
def mrorder(genes):
    """{size:,} genes and 2.4 variants a gene, n = 500"""
    data, ours = contenders("topology=scale_free", f"topology.genes={genes}")
    if genes <= 100:
        ours["FLOP, 20 restarts"] = lambda: runpy.run_path(FLOP)["flop"](data)
    return ours


@benchmark(small=100, usual=1000, large=3000)
def mrorder_dream(genes):
    """{size:,} genes and their markers, n = 999"""
    return contenders("topology=dream", f"topology.genes={genes}", "data.n=999")[1]
