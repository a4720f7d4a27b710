"""Hill climbing, MMHC and the orientation baselines."""

import itertools
from pathlib import Path

import numpy as np

import harness
from harness.graphs.hill_climbing import hill_climb
from harness.plugins.catalog import find
from harness.plugins.method import Method
from harness.stats.family_scores import bge_score
from harness.stats.least_squares import cross_products
from tests.benchmarks.pc import network_data
from tests.benchmarks.timing import benchmark, mendelbench, r_code

BNLEARN = "library(bnlearn); x <- read.csv('data.csv') * 1.0"
TOPOLOGIES = ("m0", "m1", "m2", "m3", "m4", "multiparent", "star", "layered", "complex")


@benchmark(small=12, usual=44, large=440)
def hill_climbing(nodes):
    """{size:,} nodes, n = 57, BGe"""
    settings = {"topology.genes": nodes, "data.n": 57}
    traits = harness.simulate("topology=random", "seed=11", settings=settings)[0].phenotypes
    traits = traits / traits.std(axis=0)
    header = ",".join(f"g{node}" for node in range(nodes))
    np.savetxt("data.csv", traits, "%.8g", ",", header=header, comments="")

    def climb():
        dag = np.zeros((nodes, nodes), bool)
        hill_climb(bge_score(cross_products(traits.T), 57, 1.0, 3.0), ~dag, dag)

    peers = {"bnlearn": r_code(BNLEARN, "hc(x, score = 'bge')")} if nodes < 100 else {}
    return {"python": climb} | peers


def paper_grid(name, replicates):
    """A call on every data set of the MRPC paper's grid, each also saved as a CSV file."""
    method, rng, sets = Method(find("method", name).configure({})), np.random.default_rng(0), []
    for topology, signal, n, seed in itertools.product(
        TOPOLOGIES, (0.2, 0.5, 1), (50, 200, 500, 1000), range(replicates)
    ):
        settings = {"data.signal": signal, "data.n": n}
        data, _ = harness.simulate(f"topology={topology}", f"seed={seed}", settings=settings)
        header = ",".join(data.names)
        np.savetxt(f"{len(sets)}.csv", data.columns.T, "%.6g", ",", header=header, comments="")
        sets.append(data)
    return lambda: [method(data, rng) for data in sets]


@benchmark(usual=2)
def mmhc_grid(replicates):
    """MRPC's 108 cells, {size} data sets each"""
    setup = "library(bnlearn); sets <- lapply(Sys.glob('*.csv'), function(f) read.csv(f) * 1.0)"
    peer = r_code(setup, "for (x in sets) mmhc(x)", repeats=2)
    return {"python": paper_grid("mmhc", replicates), "bnlearn": peer}


@benchmark(usual=2)
def qpso_grid(replicates):
    """MRPC's 108 cells, {size} data sets each"""
    return {"python": paper_grid("qpso", replicates)}


def on_network(name, nodes):
    data, inputs = network_data(nodes)
    pairs = [f"{gene},{variant}\n" for gene, own in data.instruments.items() for variant in own]
    Path("instruments.csv").write_text("gene,variant\n" + "".join(pairs))
    command = mendelbench("infer", name, *inputs, "--instruments", "instruments.csv")
    return {"python": lambda: harness.infer(name, data), "command": command}


@benchmark(small=150, usual=600, large=2100)
def mmhc(nodes):
    """{size:,} nodes, n = 500"""
    peers = {"bnlearn": r_code(BNLEARN, "mmhc(x)", repeats=2)} if nodes == 150 else {}
    return on_network("mmhc", nodes) | peers


@benchmark(small=30, usual=150, large=1500)
def qpso(nodes):
    """{size:,} nodes, n = 500"""
    return on_network("qpso", nodes)


@benchmark(small=30, usual=150, large=1500)
def neo(nodes):
    """{size:,} nodes, n = 500"""
    return on_network("neo", nodes)


@benchmark(small=30, usual=150, large=1500)
def qdg(nodes):
    """{size:,} nodes, n = 500"""
    return on_network("qdg", nodes)


@benchmark(small=6, usual=15, large=150)
def qtlnet(genes):
    """{size:,} genes, n = 500"""
    data, _ = harness.simulate("topology=random", f"topology.genes={genes}", "seed=11")
    return {"python": lambda: harness.infer("qtlnet", data, most_traits=genes)}
