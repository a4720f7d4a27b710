"""mrorder on linear networks, beside FLOP, and on realistic and DREAM5-like ones."""

import math
import runpy
from pathlib import Path

import numba
import numpy as np

import harness
from harness.files.export import write_dataset
from harness.methods.mrorder import elementary
from tests.benchmarks.timing import benchmark, mendelbench

FLOP = Path(__file__).parents[2] / "docs" / "examples" / "flop.py"


def contenders(*settings):
    data, truth = harness.simulate(*settings, "seed=11")
    files = write_dataset(data, truth, Path())
    inputs = [f"--{flag}={value}" for flag, value in files.items() if flag != "truth"]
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


@benchmark(small=50, usual=150, large=1000)
def mrorder_eqtl(genes):
    """{size:,} genes with hidden factors, as in a human study, n = 360"""
    return contenders("data=eqtl", "data.preset=human", f"topology.genes={genes}")[1]


@benchmark(usual=150, large=1000)
def mrorder_cross(genes):
    """{size:,} genes with hidden factors, as in a yeast cross, n = 112"""
    return contenders("data=eqtl", "data.preset=cross", f"topology.genes={genes}")[1]


@benchmark(usual=1_000_000)
def log_and_exp(links):
    """{size:,} links weighed with mrorder's own logarithm and exponential"""
    shares = np.random.default_rng(0).random(links, np.float32)
    out = np.empty_like(shares)

    def weighing(log, exp):
        @numba.njit(error_model="numpy")
        def weigh(shares, out):
            for i in range(len(out)):
                out[i] = exp(np.float32(3) * log(shares[i]))

        weigh(shares, out)
        return lambda: weigh(shares, out)

    return {
        "python": weighing(elementary.log, elementary.exp),
        "the library's": weighing(math.log, math.exp),
    }
