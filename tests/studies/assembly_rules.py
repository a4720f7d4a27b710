"""The measurements behind assembly's default rule: `python -m tests.studies.assembly_rules PART`.

`cause` asks why the ranking loses to the majority. `default` compares rules and thresholds, on
other data sets, by directed F1 averaged over the four cells.
"""

import sys
from itertools import product
from unittest import mock

import numpy as np
import pandas as pd

import harness
from harness.methods.assembly import assemble, find_modules, learn_subnetworks, map_eqtls, ranking

SEEDS = {"cause": 100, "default": 200}
REPLICATES, SIZES = 20, (57, 300)
SUPPORTS = 0, 0.1, 0.25, 0.5, 0.75, 0.9
STRICTEST = 0.95, 1  # for the best rule, whose best threshold is the last of those


def elections(part, n, given, *restarts):
    for replicate in range(REPLICATES):
        settings = f"data.n={n}", f"data.given={given}", f"seed={SEEDS[part]}"
        data, truth = harness.simulate("topology=pathway", *settings, replicate=replicate)
        modules, rng = data.modules or find_modules(data), np.random.default_rng(replicate)
        eqtls = map_eqtls(data, modules)
        votes = (learn_subnetworks(data, modules, eqtls, rng, restarts=r) for r in restarts)
        yield *votes, truth, rng


def direct_odds(starts, lower, chances):
    count = len(starts) - 1
    odds = np.zeros((count, count))
    odds[np.repeat(np.arange(count), np.diff(starts)), lower] = np.log(chances / (1 - chances))
    return odds


def annealed_often(penalties, weights, order, pairs, rng, anneal=ranking.anneal):
    for _ in range(10):
        order = np.argsort(anneal(penalties, weights, order, pairs, rng))
    return np.argsort(order)


def diagnosis(votes, truth, rng):
    nodes = [truth.graph.genes.index(gene) for gene in votes.genes]
    arcs = truth.graph.gene_marks[np.ix_(nodes, nodes)]
    counts, true = votes.counts, arcs | arcs.T
    joined, perfect = counts + counts.T, arcs * (votes.modules - 1)

    def concordance(counts, rule="ranking", support=0):
        network = assemble(votes._replace(counts=counts), rng, rule=rule, support=support, draws=20)
        return harness.score(network, truth)["concordance"]

    with mock.patch.object(ranking, "control_odds", direct_odds):
        direct = concordance(counts)
    with mock.patch.object(ranking, "anneal", annealed_often):
        thorough = concordance(counts)
    return {
        "true arcs": arcs.sum(),
        "links": (joined > 0).sum() / 2,
        "one-vote links": (joined == 1).sum() / 2,
        "true one-vote links": (arcs & (joined == 1)).sum(),
        "majority": concordance(counts, "majority"),
        "ranking": concordance(counts),
        "without transitive odds": direct,
        "annealed ten times": thorough,
        "without one-vote links": concordance(counts * (joined > 1)),
        "support 0.5": concordance(counts, support=0.5),
        "perfect votes": concordance(perfect),
        "perfect votes and false one-vote links": concordance(
            perfect + counts * (~true & (joined == 1))
        ),
    }


def cause():
    rows = [{"n": n, **diagnosis(*e)} for n in SIZES for e in elections("cause", n, "modules", 0)]
    return pd.DataFrame(rows).groupby("n").agg(["mean", "sem"]).stack().T


def default():
    rows = []
    for n, given in product(SIZES, ("modules", "interactome")):
        for plain, restarted, truth, rng in elections("default", n, given, 0, 10):
            rules = ("majority", 0, plain), ("majority", 10, restarted), ("ranking", 10, restarted)
            trials = [*product(rules, SUPPORTS), *product(rules[1:2], STRICTEST)]
            for (rule, restarts, votes), support in trials:
                scores = harness.score(assemble(votes, rng, rule=rule, support=support), truth)
                rows.append((rule, restarts, support, given, n, scores["directed_f1"]))
    table = pd.DataFrame(rows, columns=["rule", "restarts", "support", "given", "n", "f1"])
    cells = table.groupby(["rule", "restarts", "support", "given", "n"])["f1"]
    means, errors = (values.unstack(["given", "n"]) for values in (cells.mean(), cells.sem()))
    means.columns = [f"{given}, {n}" for given, n in means.columns]
    return means.assign(mean=means.mean(axis=1), se=np.sqrt((errors**2).sum(axis=1)) / 4)


if __name__ == "__main__":
    print({"cause": cause, "default": default}[sys.argv[1]]().round(3).to_string())
