"""The baselines beside their peers. DAGMA's is `pip install --no-deps dagma tqdm`.

A peer that loops over pairs or targets is timed on the first few, and scaled to all of them.
"""

import time

import numpy as np
from scipy.stats import zscore

import harness
from harness.methods.instrumental.instruments import strong_instruments
from harness.plugins.catalog import find
from harness.plugins.method import Method
from tests.benchmarks.timing import SelfTimed, benchmark, r_code

SIZES = {"small": 30, "usual": 100, "large": 1000}
IVREG = (
    "library(ivreg); Y <- as.matrix(read.table('genes')); Z <- as.matrix(read.table('variants'))\n"
    "owner <- scan('owners', quiet = TRUE); causes <- unique(owner)"
)


def network(genes, n=500):
    return harness.simulate("topology=random", f"topology.genes={genes}", f"data.n={n}")[0]


def ours(name, data, **options):
    """The method without `infer`'s preparation of the data, which the peers do not do either."""
    method = Method(find("method", name).configure(options))
    return lambda: method(data, np.random.default_rng(0))


def once(call, share=1.0):
    """A slow peer's time for one call, which does this share of the work."""

    def seconds():
        start = time.process_time()
        call()
        return (time.process_time() - start) / share

    return SelfTimed(seconds, scaled=share < 1)


def ivreg(data, code, share):
    instruments = strong_instruments(data, 10)
    np.savetxt("genes", data.phenotypes, "%.6g")
    np.savetxt("variants", instruments.variants.units[instruments.rows].T, "%.6g")
    np.savetxt("owners", instruments.owners + 1, "%d")
    peer, share = r_code(IVREG, code, repeats=1), share(len(instruments.instrumented))
    return SelfTimed(lambda: peer.seconds() / share, scaled=share < 1)


@benchmark(**SIZES)
def mr(genes):
    """{size:,} genes, n = 500"""
    data, causes = network(genes), 1000 // genes
    code = (
        f"for (x in head(causes, {causes})) for (y in seq_len(ncol(Y))[-x])\n"
        "vcov(ivreg(Y[, y] ~ Y[, x] | Z[, owner == x]))"
    )
    peer = ivreg(data, code, lambda instrumented: min(causes / instrumented, 1))
    return {"python": ours("mr", data), "ivreg": peer}


@benchmark(**SIZES)
def mvmr(genes):
    """{size:,} genes, n = 500 or twice the genes"""
    data, targets = network(genes, max(500, 2 * genes)), min(1000 // genes, genes)
    code = (
        f"for (y in 1:{targets}) {{ X <- Y[, setdiff(causes, y)]; W <- Z[, owner == y]\n"
        "vcov(if (y %in% causes) ivreg(Y[, y] ~ X + W | Z) else ivreg(Y[, y] ~ X | Z)) }"
    )
    peer = ivreg(data, code, lambda _: targets / genes)
    return {"python": ours("mvmr", data), "ivreg": peer}


@benchmark(**SIZES)
def boss(genes):
    """{size:,} genes and their variants, n = 500, 20 restarts"""
    data = network(genes)

    def flop():
        import flopsearch

        flopsearch.flop(zscore(data.columns.T), 2.0, restarts=20)

    peers = {"FLOP": once(flop)} if len(data.names) < data.n else {}
    return {"python": ours("boss", data)} | peers


@benchmark(small=30, usual=100)
def dagma(genes):
    """{size:,} genes, n = 500"""
    data = harness.Dataset(network(genes).phenotypes)

    def authors():
        from dagma.linear import DagmaLinear

        DagmaLinear("l2").fit(zscore(data.phenotypes))

    return {"python": ours("dagma", data), "dagma": once(authors)}


@benchmark(**SIZES)
def genie3(genes):
    """{size:,} genes, n = 500, 3,000 trees in all"""
    from sklearn.ensemble import RandomForestRegressor

    data = network(genes)
    values = zscore(data.phenotypes)

    def forests():
        for y in range(3):
            forest = RandomForestRegressor(100, max_features="sqrt", random_state=0)
            assert forest.fit(np.delete(values, y, 1), values[:, y]).feature_importances_.any()

    return {"python": ours("genie3", data, trees=3000 // genes), "scikit-learn": once(forests, 0.1)}


@benchmark(small=30, usual=100)
def lingam(genes):
    """{size:,} genes, n = 500"""
    data = network(genes)
    contenders = {"python": ours("lingam", data)}
    if genes <= 30:
        from causallearn.search.FCMBased.lingam import DirectLiNGAM

        contenders["causal-learn"] = once(lambda: DirectLiNGAM().fit(data.phenotypes))
    return contenders


def alone(method, **sizes):
    def timed(genes):
        """{size:,} genes, n = 500"""
        data = network(genes)
        return {"python": ours(method, data)}

    timed.__name__ = timed.__qualname__ = method
    return benchmark(**sizes)(timed)


lrps = alone("lrps", small=30, usual=100)
twostage = alone("twostage", **SIZES)
mrgn, clr, pcor = (alone(method, large=1000) for method in ("mrgn", "clr", "pcor"))
