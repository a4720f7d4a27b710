"""GIES (Hauser and Bühlmann 2012): learn a whole graph, and call the knock-out's descendants."""

from typing import Any

import numpy as np

from harness.errors import Unsuitable
from harness.graphs.widest import widest_paths
from harness.model import Dataset, Network, Targets
from harness.stats.least_squares import cross_products

from .families import fit, new_families
from .greedy import search
from .groups import (
    knocked_out_samples,
    reasons,
    split_genes,
    without,
)

MOST_GENES = 300
MOST_OVERFITTED = 100  # genes, where BIC fills the graph with edges
OVERFITTED = (
    "With no more samples than genes, BIC admits many false edges and paths. "
    "Raise penalty, or use marginal_ko."
)


def gies(data: Dataset, *, penalty: float, functional: bool) -> Targets:
    """A descendant's score is that of the weakest edge on the best path to it."""
    group = knocked_out_samples(data)
    column, genes = split_genes(data)
    _require_tractable(len(data.phenotype_names), data.n, penalty)
    values, target = np.vstack([group, data.phenotypes.T]), column + 1
    if functional:
        values[target, group] = 0
    products = np.stack([cross_products(values), cross_products(values[:, ~group])])
    if products[1, target, target] == 0:
        raise Unsuitable(f"The knocked-out gene {data.knockout} is constant in the wild type.")
    samples = np.array([data.n, data.n - np.count_nonzero(group)]) - data.adjusted_for
    if samples[1] < 2:
        raise Unsuitable("gies has too few wild-type samples left after the covariates.")
    families = new_families(products, samples, target, penalty)
    marks, dag = search(families)
    scores, slopes, strengths = fit(families, dag)

    widths = without(widest_paths(strengths, target)[1:], column)
    impulse = np.arange(len(dag)) == target
    effects = without(np.linalg.solve(np.eye(len(dag)) - slopes.T, impulse)[1:], column)
    reason, untested = reasons({"constant": without(products[0].diagonal()[1:] == 0, column)})
    downstream = widths > -np.inf

    def edges() -> Any:
        network = Network(data.phenotype_names, marks[1:, 1:], strengths[1:, 1:])
        return network.edges.drop(columns="kind")

    return Targets(
        genes,
        downstream,
        np.where(untested, np.nan, np.maximum(widths, 0)),
        np.where(untested, np.nan, np.where(downstream, effects, 0)),
        {"reason": reason},
        extras={"graph": edges, "fit": {"gene": data.phenotype_names, "bic": scores[1:]}},
        notes=(OVERFITTED,) if data.n <= len(data.phenotype_names) else (),
    )


def _require_tractable(genes: int, n: int, penalty: float) -> None:
    advice = "Choose some genes with --only, or use marginal_ko."
    if genes > MOST_GENES:
        raise Unsuitable(
            f"gies learns a whole network, of up to {MOST_GENES} genes; the data have {genes:,}. "
            + advice
        )
    if genes > max(MOST_OVERFITTED, n) and penalty < 2:
        raise Unsuitable(
            f"With {genes} genes and only {n} samples, gies needs penalty=2 or more. {advice}"
        )
