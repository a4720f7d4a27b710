"""MRPC and PC on one large network."""

import numpy as np

import harness
from tests.benchmarks.timing import benchmark, listed, mendelbench, r_code
from tests.methods.test_constraint import hub

LISTED = {"pc": {150: 0.3, 600: 1.35}, "mrpc": {150: 1.9, 600: 120}}


def network_data(nodes):
    """Two genes for each variant, 1.2 parents a gene, and 500 samples; also as data.csv."""
    settings = {"topology.genes": 2 * nodes // 3, "topology.parents": 1.2}
    settings |= {"topology.instrumented": 0.3, "topology.null_variants": 0}
    data, _ = harness.simulate("topology=random", "seed=11", settings=settings)
    data = data.select(data.variant_names[: nodes // 3] + data.phenotype_names)
    np.savetxt("data.csv", data.columns.T, "%.6g", ",", header=",".join(data.names), comments="")
    return data, ["--phenotypes", "data.csv", "--variants", ",".join(data.variant_names)]


@benchmark(small=150, usual=600, large=6000)
def pc(nodes):
    """{size:,} nodes, n = 500, α = 0.01"""
    data, inputs = network_data(nodes)
    contenders = {
        "python": lambda: harness.infer("pc", data, alpha=0.01),
        "command": mendelbench("infer", "pc", "alpha=0.01", *inputs),
    }
    if nodes in LISTED["pc"]:
        contenders["pcalg"] = listed(LISTED["pc"][nodes])
    if nodes == 150:
        contenders["causal-learn"] = lambda: causal_learn(data)
        setup = "library(bnlearn); x <- read.csv('data.csv') * 1.0"
        contenders["bnlearn"] = r_code(setup, "pc.stable(x, alpha = 0.01)", repeats=1)
    return contenders


@benchmark(small=150, usual=600, large=6000)
def mrpc(nodes):
    """{size:,} nodes, n = 500"""
    data, inputs = network_data(nodes)
    peers = {"MRPC": listed(LISTED["mrpc"][nodes])} if nodes in LISTED["mrpc"] else {}
    ours = {"python": lambda: harness.infer("mrpc", data)}
    return ours | {"command": mendelbench("infer", "mrpc", *inputs)} | peers


@benchmark(usual=500, large=50_000)
def pc_hub(n):
    """A variant, its gene and that gene's 200 targets, n = {size:,}"""
    data = hub(200, n)
    return {"python": lambda: harness.infer("pc", data)}


@benchmark(usual=500, large=50_000)
def mrpc_hub(n):
    """A variant, its gene and that gene's 200 targets, n = {size:,}"""
    data = hub(200, n)
    return {"python": lambda: harness.infer("mrpc", data)}


def causal_learn(data):
    from causallearn.search.ConstraintBased.PC import pc

    pc(data.columns.T.copy(), alpha=0.01, show_progress=False)
