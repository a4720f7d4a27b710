"""Statistics of each preset of `data=eqtl`, beside those of the real data that it resembles.

    MENDELBENCH_DATA=FOLDER python -m tests.studies.calibration

No method is run here: the presets are set by these figures alone.
"""

import os
from pathlib import Path

import numpy as np
import pandas as pd

import harness
from harness.model import Positions
from harness.preparation.pipeline import Preparation
from harness.stats.ranks import normal_scores

GENES, DRAWS = 150, 20
WINDOW = 20_000
STRONG = 0.35  # the correlation above which the yeast sets count a cis variant as an instrument


def unit(table):
    """Each column's normal scores, as a row of length 1."""
    rows = normal_scores(np.ascontiguousarray(np.asarray(table, float).T))
    rows -= rows.mean(axis=1, keepdims=True)
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)


def structure(expression, genotypes=None):
    genes = unit(expression)
    _, sizes, components = np.linalg.svd(genes, full_matrices=False)
    shares = 100 * sizes**2 / len(genes)
    between = abs(genes @ genes.T - np.eye(len(genes)))
    found = {
        "PC1 %": shares[0],
        "PC2 %": shares[1],
        "top 10 %": shares[:10].sum(),
        "top 30 %": shares[:30].sum(),
        "median |r|": np.median(between[np.triu_indices(len(genes), 1)]),
        "closest |r|": np.median(between.max(axis=1)),
        "median SD": expression.std().median(),
    }
    if genotypes is not None:
        markers = unit(genotypes)
        found["PC r2, best marker"] = ((markers @ components[:5].T) ** 2).max(axis=0).mean()
        found["gene r2, best marker"] = np.median(((markers @ genes.T) ** 2).max(axis=0))
    return found


def cis(expression, genotypes, positions):
    """The r² of each gene with its nearest marker, and with the best one in its window."""
    genes, markers = unit(expression), unit(genotypes)
    windows = positions.cis(tuple(expression), tuple(genotypes), WINDOW)
    starts, places = (positions.of(tuple(table)).starts for table in (expression, genotypes))
    nearest, best = [], []
    for gene, start, window in zip(genes, starts, windows):
        if len(window):
            squares = (markers[window] @ gene) ** 2
            nearest.append(squares[abs(places[window] - start).argmin()])
            best.append(squares.max())
    best = np.array(best)
    top_third = np.sort(best)[-len(best) // 3 :]
    found = quantiles("nearest r2", nearest) | quantiles("eQTL r2", top_third)
    return found | {"with |r| > 0.35, %": 100 * np.mean(best > STRONG**2)}


def quantiles(name, values):
    return {f"{name}, {q}th": np.percentile(values, q) for q in (25, 50, 75, 95)}


def regulons(expression, edges):
    """How much of its targets' first component a regulator's level explains, and its size."""
    rows = []
    for source, own in edges[edges.target.isin(list(expression))].groupby("source"):
        if source in expression and len(own) >= 10:
            _, sizes, components = np.linalg.svd(unit(expression[own.target]), False)
            level = unit(expression[[source]])[0]
            rows.append([(level @ components[0]) ** 2, 100 * sizes[0] ** 2 / len(own)])
    return dict(zip(["level r2 with targets' PC1", "targets' PC1 %"], np.median(rows, axis=0)))


def within_conditions(expression, conditions):
    left = expression - expression.groupby(np.asarray(conditions)).transform("mean")
    variances = (left**2).sum() / (len(left) - len(set(conditions)))
    return {"within conditions %": 100 * (variances / expression.var()).median()}


def simulated(preset, *settings):
    rows = []
    for seed in range(DRAWS):
        data, truth = harness.simulate("data=eqtl", f"data.preset={preset}", *settings, seed=seed)
        data = Preparation().normalise(data, [])
        expression = pd.DataFrame(data.phenotypes, columns=data.phenotype_names)
        genotypes = pd.DataFrame(data.genotypes, columns=data.variant_names)
        found = structure(expression, genotypes if preset == "cross" else None)
        found |= regulons(expression, truth.edges)
        if preset == "compendium":
            found |= within_conditions(expression, np.arange(data.n) * 106 // data.n)
        else:
            found |= cis(expression, genotypes, data.positions)
        rows.append(found)
    return pd.DataFrame(rows).mean()


def in_random_sets(expression, genotypes=None):
    draws = (expression.sample(GENES, axis=1, random_state=seed) for seed in range(DRAWS))
    return dict(pd.DataFrame([structure(draw, genotypes) for draw in draws]).mean())


def real(folder):
    def read(name, **options):
        separator = "\t" if ".tsv" in name else ","
        return pd.read_csv(folder / name, sep=separator, **{"index_col": 0} | options)

    def positions(*names):
        tables = [
            read(name).iloc[:, :2].set_axis(["chromosome", "start"], axis=1) for name in names
        ]
        return Positions.from_table(pd.concat(tables).reset_index(names="name"))

    found = {}
    expression = read("geuvadis-findr/expression.csv.gz").T
    leads = read("geuvadis-findr/instruments.csv").variant
    genotypes = read("geuvadis-findr/genotypes.csv.gz").T
    squares = np.vecdot(unit(expression[leads.index]), unit(genotypes[leads])) ** 2
    found["GEUVADIS"] = in_random_sets(expression) | quantiles("eQTL r2", squares)
    del found["GEUVADIS"]["median SD"]  # its values are not on a log scale

    expression, genotypes = (read(f"yeast-brem/{k}.tsv.gz").T for k in ("expression", "genotypes"))
    loci = positions("yeast-brem/gene-positions.tsv.gz", "yeast-brem/variant-positions.tsv.gz")
    edges = read("yeast-truth/knockout-hughes-brem-names.csv.gz", index_col=None)
    found["Brem"] = in_random_sets(expression, genotypes) | cis(expression, genotypes, loci)
    found["Brem"] |= regulons(expression, edges)

    expression = read("yeast-smith/expression-glucose.csv.gz")
    genotypes = read("yeast-smith/genotypes.csv.gz")
    loci = positions("yeast-smith/gene-positions.csv.gz", "yeast-smith/variant-positions.csv.gz")
    found["Smith"] = in_random_sets(expression, genotypes) | cis(expression, genotypes, loci)
    found["Smith"] |= regulons(expression, read("yeast-truth/binding-brent.csv.gz", index_col=None))

    expression = read("bsubtilis/expression.csv.gz")
    conditions = read("bsubtilis/samples.csv").loc[expression.index].agg(" ".join, axis=1)
    found["B. subtilis"] = (
        in_random_sets(expression)
        | regulons(expression, read("bsubtilis/truth.csv.gz", index_col=None))
        | within_conditions(expression, conditions)
    )
    return found


if __name__ == "__main__":
    columns = real(Path(os.environ["MENDELBENCH_DATA"]))
    columns |= {preset: dict(simulated(preset)) for preset in ("human", "cross", "compendium")}
    order = ["GEUVADIS", "human", "Brem", "Smith", "cross", "B. subtilis", "compendium"]
    print(pd.DataFrame(columns)[order].to_string(float_format="{:.3g}".format, na_rep=""))
