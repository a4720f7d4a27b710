"""Subnetwork assembly, its sparse PLS and its simulator."""

import subprocess
import sys
from pathlib import Path

import numpy as np

import harness
from harness.association.spls import select
from tests.benchmarks.timing import benchmark, mendelbench, r_code


def pathway(genes):
    """The default pathway and interactome, scaled to this many genes."""
    scale = genes / 147
    sizes = {"topology.modules": 20, "data.noise_genes": 850, "data.false_interactions": 2000}
    scaled = (f"{key}={round(size * scale)}" for key, size in sizes.items())
    return "topology=pathway", f"topology.genes={genes}", *scaled, "seed=11"


def assembled(settings, *files, **options):
    data, _ = harness.simulate(*settings)
    command = Path(sys.executable).with_name("mendelbench")
    subprocess.run(
        [command, "simulate", *settings, "--out", "sim"], check=True, capture_output=True
    )
    files = "phenotypes", "genotypes", "samples", "positions", *files
    inputs = [word for name in files for word in (f"--{name}", f"sim/{name}.csv")]
    words = (f"{key}={value}" for key, value in options.items())
    return {
        "python": lambda: harness.infer("assembly", data, **options),
        "command": mendelbench(
            "infer", "assembly", *words, *inputs, "--group", "group", "--jobs", 1
        ),
    }


@benchmark(small=30, usual=147, large=1808)
def assembly(genes):
    """{size:,} genes among six times as many others, n = 57, from the interactome"""
    return assembled(pathway(genes), "interactome")


@benchmark(small=30, usual=147, large=1808)
def assembly_ranking(genes):
    """{size:,} genes in supplied modules of about 9, n = 57, by the paper's ranking"""
    return assembled((*pathway(genes), "data.given=modules"), "modules", rule="ranking", support=0)


@benchmark(small=40, usual=400, large=4000)
def sparse_pls(snps):
    """10 genes on {size:,} SNPs, n = 57, tuned by five-fold cross-validation over 15 settings"""
    settings = "topology.genes=10", "topology.modules=1", f"data.snps={snps // 10}"
    data, _ = harness.simulate("topology=pathway", *settings, "data.given=modules", "seed=11")
    x, y = data.genotypes.T.copy(), data.phenotypes.T.copy()
    np.savetxt("x.txt", x.T)
    np.savetxt("y.txt", y.T)
    setup = (
        "library(spls); x <- as.matrix(read.table('x.txt')); y <- as.matrix(read.table('y.txt'))"
    )
    tuned = (
        "cv <- cv.spls(x, y, fold = 5, K = 1:5, eta = c(0.7, 0.8, 0.9), plot.it = FALSE); "
        "spls(x, y, K = cv$K.opt, eta = cv$eta.opt)"
    )
    return {"python": lambda: select(x, y), "spls": r_code(setup, tuned, repeats=2)}


@benchmark(small=30, usual=147, large=1808)
def modules_data(genes):
    """{size:,} genes with 40 SNPs each, and their interactome, n = 57"""
    return {"python": lambda: harness.simulate(*pathway(genes))}
