"""The targets of a knock-out: the methods, their generator and the paper's reproduction."""

import numpy as np
import pandas as pd

import harness
from tests.benchmarks.timing import benchmark, listed, mendelbench, r_code
from tests.preparation.studies import knock_out

INPUTS = ("--phenotypes", "array.csv", "--samples", "samples.csv", "--group", "ko")


def array(genes):
    """24 + 24 samples, a tenth of the genes downstream of T1; also as files, genes in rows."""
    rng, group = np.random.default_rng(5), np.arange(48) >= 24
    level = np.where(group, 0, rng.normal(2, 0.3, 48))
    values = rng.normal(8, 1, (48, genes)) * rng.lognormal(-1, 0.5, genes)
    values += np.outer(level, rng.normal(0, 0.3, genes) * (rng.random(genes) < 0.1))
    values[:, 0] = level
    return saved(harness.Dataset(values, group=group, knockout="T1"))


def saved(data):
    table = pd.DataFrame(data.columns, data.names, data.sample_names)
    table.to_csv("array.csv", index_label="gene", float_format="%.7g")
    pd.DataFrame({"sample": data.sample_names, "ko": 1 * data.group}).to_csv(
        "samples.csv", index=False
    )
    return data


def ours(method, data):
    return {
        "python": lambda: harness.infer(method, data),
        "command": mendelbench("infer", method, *INPUTS, "--knockout", data.knockout),
    }


@benchmark(small=1000, usual=18_855, large=188_550)
def marginal_ko(genes):
    """{size:,} genes, 48 samples"""
    return ours("marginal_ko", array(genes)) | {"MarginalCausality": listed(0.0125 / 2 * genes)}


@benchmark(small=1000, usual=18_855, large=188_550)
def limma(genes):
    """{size:,} genes, 48 samples"""
    setup = (
        "library(limma); x <- as.matrix(read.csv('array.csv', row.names = 1));"
        "design <- cbind(1, read.csv('samples.csv')$ko)"
    )
    timed = "p.adjust(eBayes(lmFit(x, design))$p.value[, 2], 'BH')"
    return ours("limma", array(genes)) | {"limma": r_code(setup, timed, repeats=7)}


@benchmark(small=1500, usual=20_000, large=200_000)
def counts_to_calls(genes):
    """raw counts of {size:,} genes in 12 samples: filter, TMM, voom and limma"""
    setup = (
        "library(edgeR); x <- as.matrix(read.csv('array.csv', row.names = 1));"
        "ko <- read.csv('samples.csv')$ko; design <- cbind(1, ko)"
    )
    timed = (
        "y <- DGEList(x, group = ko);"
        "y <- calcNormFactors(y[filterByExpr(y), , keep.lib.sizes = FALSE]);"
        "p.adjust(eBayes(lmFit(voom(y, design), design))$p.value[, 2], 'BH')"
    )
    data = saved(knock_out(0, size=6, genes=genes, targets=genes // 20))
    return ours("limma", data) | {"edgeR and voom": r_code(setup, timed)}


@benchmark(small=13, usual=30, large=130)
def gies(genes):
    """{size} genes; 48 samples for 13, and otherwise four a gene"""
    if genes == 13:
        data, _ = harness.simulate("data=knockout", "seed=11")
        return ours("gies", saved(data)) | {"pcalg": listed(0.011 / 2)}
    settings = {"topology.genes": genes, "data.n": 2 * genes, "data.signal": 1}
    settings |= {"topology.instrumented": 0, "topology.null_variants": 0}
    data, _ = harness.simulate("data=knockout", "topology=random", settings=settings)
    return ours("gies", saved(data))


@benchmark(small=200, usual=2000, large=20_000)
def knockout_sweep(genes):
    """100 data sets of {size:,} genes, simulated, analysed by marginal_ko and scored"""
    settings = ("topology=knockout_array", f"topology.genes={genes}", "method=marginal_ko")
    return {"command": mendelbench("run", *settings, "--jobs", 1, "--no-tracking", "--no-report")}


@benchmark(usual=1000)
def reproduce_knockout(_):
    """the whole reproduction, {size:,} runs a design"""
    return {"command": mendelbench("reproduce", "knockout", "--jobs", 1, "--no-tracking")}
