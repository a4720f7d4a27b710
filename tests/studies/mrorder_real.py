"""What `mrorder` finds in real data, beyond the sets of `mendelbench run real`.

    MENDELBENCH_DATA=FOLDER python -m tests.studies.mrorder_real [SEEDS]

All 6,216 genes of Brem's yeast cross are analysed once, for its hotspots and the textbook targets.
The 430 genes of its knock-out set are analysed with each seed, as they are and with the genotypes
shuffled against the samples. B. subtilis has no genotypes, and is analysed whole and in panels of
300 genes.
"""

import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

import harness

TOP, PANEL = 20, 300
TEXTBOOK = {
    "LEU2": "LEU1 LEU4 OAC1 BAT1 ILV2 ILV3 ILV5 BAP2 GDH1",  # the regulon of Leu3
    "URA3": "URA1 URA2 URA4 URA10",  # pyrimidine synthesis
    "HAP1": "CYC1 CYC7 CYB2 CYT1 CTT1 HMG1 ERG11 ROX1",  # genes that respond to haem
    "AMN1": "DSE1 DSE2 DSE3 DSE4 SCW11 CTS1 EGT2 PRY3",  # genes of daughter cells
}


def shuffled(data, seed):
    columns, variants = data.columns.copy(), len(data.variant_names)
    columns[:variants] = np.random.default_rng(seed).permutation(columns[:variants], axis=1)
    return data.replace(columns)


def textbook_ranks(folder):
    data = harness.read_data(
        phenotypes=folder / "expression.tsv.gz",
        genotypes=folder / "genotypes.tsv.gz",
        positions=[folder / "gene-positions.tsv.gz", folder / "variant-positions.tsv.gz"],
    )
    network = harness.infer("mrorder", data, cis_window=20_000, seed=1)
    print(network.tables["hotspots"].round(2).to_string(index=False))
    null = harness.infer("mrorder", shuffled(data, 1), cis_window=20_000, seed=1)
    print(f"With shuffled genotypes there are {len(null.tables['hotspots'])} hotspots.")
    genes = np.arange(network.variants, len(network.names))
    for regulator, targets in TEXTBOOK.items():
        sources = np.full(len(genes), network.names.index(regulator))
        best = np.argsort(-network.details["total_score"][sources, genes])
        ranking = [network.genes[gene] for gene in best]
        ranks = {name: ranking.index(name) + 1 for name in targets.split() if name in ranking}
        found = sum(rank <= TOP for rank in ranks.values())
        print(f"{regulator}: {found} of {len(ranks)} are in the top {TOP}.", ranks)
        print("  The top:", *ranking[:TOP])


def seeds_and_shuffles(folder, seeds):
    data = harness.read_data(
        phenotypes=folder / "expression.csv.gz",
        genotypes=folder / "genotypes.csv.gz",
        instruments=folder / "instruments.csv",
    )
    scores, directed = [], []
    for seed in range(1, seeds + 1):
        scores.append(
            harness.infer("mrorder", data, seed=seed).over((), data.phenotype_names).scores
        )
        null = harness.infer("mrorder", shuffled(data, seed), seed=seed)
        calls = null.over((), data.phenotype_names).calls
        directed.append(int(np.sum(calls & ~calls.T)))
    least = np.min(scores, axis=0)[np.max(scores, axis=0) >= 0.9]
    print(f"{len(least)} edges score 0.9 with some seed. Their least score is {least.min():.2f}.")
    print("Directed edges between genes, with shuffled genotypes:", *directed)


def without_genotypes(folder):
    levels = pd.read_csv(folder / "expression.csv.gz", index_col=0)
    truth = pd.read_csv(folder / "truth.csv.gz")
    edges = pd.crosstab(truth.iloc[:, 0], truth.iloc[:, 1])
    panels = {
        "The most variable genes": [levels[levels.var().nlargest(PANEL).index]],
        "Ten random panels": [levels.sample(PANEL, axis=1, random_state=n) for n in range(10)],
        "All genes": [levels],
    }
    for name, tables in panels.items():
        ours, plain = np.mean([areas(table, edges) for table in tables], axis=0)
        print(f"{name}: total_score has an AUPR of {ours:.3f}, and correlation {plain:.3f}.")


def areas(levels, edges):
    """The AUPR of total_score and of correlation, over the pairs that start at a regulator."""
    network = harness.infer("mrorder", harness.Dataset(levels), seed=1)
    genes = list(network.names)
    true = edges.reindex(index=genes, columns=genes, fill_value=0).to_numpy() > 0
    pairs = np.nonzero(true.any(axis=1)[:, None] & ~np.eye(len(genes), dtype=bool))
    scores = network.details["total_score"][pairs], abs(levels[genes].corr()).to_numpy()[pairs]
    return [average_precision_score(true[pairs], each) for each in scores]


def main(seeds=10):
    folder = Path(os.environ["MENDELBENCH_DATA"])
    seeds_and_shuffles(folder / "yeast-brem-knockout", int(seeds))
    textbook_ranks(folder / "yeast-brem")
    without_genotypes(folder / "bsubtilis")


if __name__ == "__main__":
    main(*sys.argv[1:])
