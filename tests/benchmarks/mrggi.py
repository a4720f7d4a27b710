"""MR-GGI, SuSiE, the DREAM5-like generator and the pictures of networks."""

import io

import numpy as np
import pandas as pd

import harness
from harness.generators.sysgen import inbred_lines
from harness.methods.mrggi.susie import susie as fit_susie
from tests.benchmarks.timing import benchmark, listed, mendelbench, r_code

PAIR_SECONDS = 0.0073 / 2  # MRggi's listed time, halved since it was taken on a busy day
CHROMOSOMES = 16


def dream_data(genes, density=1):
    settings = {"topology.genes": genes, "topology.density": density, "data.n": 999, "seed": 11}
    return harness.simulate("topology=dream", settings=settings)


def cross(genes, variants, n=1012):
    """Like the yeast cross: 12 Mb, 45 crossovers a line, local effects, and twenty hotspots."""
    rng = np.random.default_rng(11)
    each = -(-variants // CHROMOSOMES)
    calls = inbred_lines(rng, variants, n, each, 2250 / 42_052).astype(float)
    homes = np.sort(rng.integers(variants, size=genes))
    levels = rng.normal(size=(genes, n))
    for share in (0.75, 0.25):
        near = (homes + rng.integers(-30, 31, genes)).clip(0, variants - 1)
        levels += (rng.normal(0, 0.8, genes) * (rng.random(genes) < share))[:, None] * calls[near]
    loadings = rng.normal(size=(genes, 20)) * (rng.random((genes, 20)) < 0.05)
    levels += loadings @ (calls[rng.integers(variants, size=20)] + rng.normal(size=(20, n)))
    loci = np.concatenate([np.arange(variants), homes])
    names = [f"V{i}" for i in range(variants)] + [f"G{i}" for i in range(genes)]
    positions = {"name": names, "chromosome": 1 + loci // each, "start": 285 * (loci % each)}
    tables = (
        pd.DataFrame(levels.T, columns=names[variants:]),
        pd.DataFrame(calls.T, columns=names[:variants]),
    )
    return *tables, pd.DataFrame(positions)


@benchmark(small=100, usual=1000, large=3162)
def mrggi(genes):
    """every directed test among {size:,} genes, one instrument each, n = 999"""
    data, _ = dream_data(genes)
    for name, columns in (("phenotypes", data.phenotype_names), ("genotypes", data.variant_names)):
        np.savetxt(
            f"{name}.csv", getattr(data, name), "%.6g", ",", header=",".join(columns), comments=""
        )
    pairs = {"gene": data.phenotype_names, "variant": data.variant_names}
    pd.DataFrame(pairs).to_csv("instruments.csv", index=False)
    inputs = (f"--{name}={name}.csv" for name in ("phenotypes", "genotypes", "instruments"))
    return {
        "python": lambda: harness.infer("mrggi", data),
        "command": mendelbench("infer", "mrggi", *inputs, "--jobs=1"),
        "MRggi": listed(PAIR_SECONDS * genes * (genes - 1) / 2),
    }


@benchmark(small=100, usual=1000, large=3162)
def mrggi_several(genes):
    """every directed test among {size:,} genes, 2 to 4 instruments each, n = 999"""
    settings = {"topology.genes": genes, "topology.instrumented": 1, "data.n": 999, "seed": 11}
    data, _ = harness.simulate("topology=random", settings=settings)
    return {
        "python": lambda: harness.infer("mrggi", data),
        "MRggi": listed(PAIR_SECONDS * genes * (genes - 1) / 2),
    }


@benchmark(small=572, large=5720)
def mrggi_genome(genes):
    """{size:,} genes with 7.35 variants each, n = 1,012: fine-mapping in ±1 Mb, then every test"""
    levels, calls, positions = cross(genes, round(genes * 42_052 / 5720))
    levels.to_csv("phenotypes.csv", index=False, float_format="%.5g")
    calls.astype(np.int8).to_csv("genotypes.csv", index=False)
    positions.to_csv("positions.csv", index=False)
    inputs = (f"--{name}={name}.csv" for name in ("phenotypes", "genotypes", "positions"))
    return {"command": mendelbench("infer", "mrggi", *inputs, "--jobs=1")}


@benchmark(small=78, usual=780, large=7800)
def susie(variants):
    """10 genes, one at a time, on {size:,} variants, n = 1,012"""
    levels, calls, _ = cross(10, CHROMOSOMES * variants)
    calls = calls.iloc[:, :variants]
    levels += np.outer(calls.iloc[:, variants // 3], np.linspace(0, 1, 10))
    levels.to_csv("y.csv", index=False)
    calls.astype(np.int8).to_csv("x.csv", index=False)
    x, y = (np.ascontiguousarray(table.to_numpy().T) for table in (calls, levels))
    setup = "library(susieR); x <- as.matrix(read.csv('x.csv')) * 1.0; y <- read.csv('y.csv')"
    return {
        "python": lambda: [fit_susie(x, gene[None]) for gene in y],
        "susieR": r_code(setup, "for (gene in y) susie(x, gene)", repeats=2),
    }


@benchmark(small=100, usual=1000, large=10_000)
def sysgen(genes):
    """{size:,} genes at the highest density, 999 lines"""
    return {"python": lambda: dream_data(genes, density=5)}


@benchmark(small=40, usual=400, large=4000)
def network_picture(genes):
    """clusters and a PNG file of {size:,} genes, 2 edges a gene"""
    graph = dream_data(genes)[1].graph
    network = harness.Network(graph.genes, graph.gene_marks, reciprocal=True)
    return {
        "python": lambda: network.plot(clusters=harness.find_clusters(network).groups).savefig(
            io.BytesIO()
        )
    }
