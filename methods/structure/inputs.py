"""What the structure learners take from a data set."""

import numpy as np

from harness.errors import Unsuitable
from harness.graphs.paths import reachable
from harness.model import Dataset
from harness.model.prior import EdgeRules, arrows, edge_rules

from ..instrumental.instruments import strong_instruments


def acyclic_rules(data: Dataset, variants: bool = True) -> EdgeRules:
    """Which edges may and must be in a DAG, among all the columns or the genes alone."""
    names = data.names if variants else data.phenotype_names
    allowed, required = edge_rules(data.prior, names, len(names) - len(data.phenotype_names))
    if required.any() and (cyclic := required & reachable(required).T).any():
        edges = arrows((names[a], names[b]) for a, b in np.argwhere(cyclic))
        raise Unsuitable(f"This method fits no cycles, and the required edges form one: {edges}.")
    return EdgeRules(allowed & ~required.T, required)


def with_strong_variants(data: Dataset, least_f: float) -> Dataset:
    """Where cis variants are listed, leave out all but the strong ones."""
    if data.instruments is None:
        return data
    try:
        kept = strong_instruments(data, least_f).names
    except Unsuitable:
        kept = ()
    return data.select(kept + data.phenotype_names)


def require_few_genes(method: str, data: Dataset, most: int) -> None:
    if (genes := len(data.phenotype_names)) > most:
        raise Unsuitable(
            f"The time that {method} takes grows with the cube of the number of genes, so it "
            f"stops at {most:,}; the data have {genes:,}. Raise most_genes to go on, or use boss."
        )
