"""The MRPC paper's trio baselines, robust correlation, the bootstrap and the reproduction."""

import numpy as np

import harness
from harness.association.robust import robust_correlation
from tests.benchmarks.timing import benchmark, listed, mendelbench

BUSY = 0.5  # these peers were timed on a busier day


def saved(data):
    np.savetxt("data.csv", data.columns.T, "%.6g", ",", header=",".join(data.names), comments="")
    return "--phenotypes", "data.csv"


def with_one_eqtl_each(genes, n):
    settings = {"topology.genes": genes, "topology.instrumented": 1, "topology.null_variants": 0}
    data, _ = harness.simulate("topology=random", f"data.n={n}", "seed=5", settings=settings)
    return data.select((*(own[0] for own in data.instruments.values()), *data.phenotype_names))


@benchmark(small=100, usual=1000, large=3200)
def findr(genes):
    """{size:,} genes with an eQTL each, n = 999"""
    data = with_one_eqtl_each(genes, 999)
    contenders = {"python": lambda: harness.infer("findr", data)}
    if genes <= 1000:
        pairs = [("gene", "variant"), *((gene, own[0]) for gene, own in data.instruments.items())]
        np.savetxt("instruments.csv", pairs, "%s", ",")
        inputs = *saved(data), "--instruments", "instruments.csv"
        contenders["command"] = mendelbench("infer", "findr", *inputs)
    return contenders | ({"findr": listed(0.38 * BUSY)} if genes == 1000 else {})


@benchmark(small=100, usual=1000, large=10_000)
def cit(n):
    """One trio with its 50 permutations, n = {size:,}"""
    data, _ = harness.simulate("topology=m1", f"data.n={n}")
    peers = {"cit": listed(0.19 * BUSY)} if n == 1000 else {}
    return {"python": lambda: harness.infer("cit", data, skip_above=1)} | peers


@benchmark(small=30, usual=300, large=1000)
def cit_network(genes):
    """{size:,} genes with an eQTL each, n = 500"""
    data = with_one_eqtl_each(genes, 500)
    return {"python": lambda: harness.infer("cit", data)}


@benchmark(small=6, usual=22, large=220)
def robust(columns):
    """1,000 × {size}, with 10 outliers"""
    topology = {6: ["topology=star"], 22: ["topology=complex"]}
    wide = ["topology=random", "topology.genes=65"]
    data, _ = harness.simulate(*topology.get(columns, wide), "data.n=1000", "data.outliers=10")
    seconds = {6: 0.41, 22: 0.85}
    peers = {"MRPC": listed(seconds[columns] * BUSY)} if columns in seconds else {}
    return {"python": lambda: robust_correlation(data.columns[-columns:], 0.005)} | peers


@benchmark(small=10, usual=100, large=1000)
def sortnregress(genes):
    """{size:,} genes with an eQTL each, n = 500"""
    data = with_one_eqtl_each(genes, 500)
    return {"python": lambda: harness.infer("sortnregress", data)}


@benchmark(small=20, usual=200, large=2000)
def bootstrap(resamples):
    """{size:,} resamples of MRPC on the layered graph, n = 373"""
    data, _ = harness.simulate("topology=layered", "data.n=373")
    flags = *saved(data), "--variants", "V1", "--bootstrap", resamples
    return {
        "python": lambda: harness.assess("mrpc", data, bootstrap=resamples),
        "command": mendelbench("infer", "mrpc", *flags),
    }


@benchmark(small=500, usual=5000, large=50_000)
def violations(n):
    """30 genes with every violation, n = {size:,}"""
    names = (
        "measurement_error heavy_tails skew nonlinearity pleiotropy linkage stratification missing"
    )
    settings = [f"data.{name}=0.2" for name in names.split()]
    return {"python": lambda: harness.simulate("topology=random", f"data.n={n}", *settings)}
