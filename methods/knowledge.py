"""Prior knowledge, as the methods that fit an acyclic graph use it."""

import numpy as np

from harness.errors import Unsuitable
from harness.graphs.orientation import apply_meek_rules
from harness.graphs.paths import reachable
from harness.model import Dataset
from harness.model.prior import EdgeRules, arrows, edge_rules


def acyclic_rules(data: Dataset, variants: bool = True) -> EdgeRules:
    """Which edges may and must be in a DAG, among all the columns or the genes alone."""
    names = data.names if variants else data.phenotype_names
    allowed, required = edge_rules(data.prior, names, len(names) - len(data.phenotype_names))
    if required.any() and (cyclic := required & reachable(required).T).any():
        edges = arrows((names[a], names[b]) for a, b in np.argwhere(cyclic))
        raise Unsuitable(f"This method fits no cycles, and the required edges form one: {edges}.")
    return EdgeRules(allowed & ~required.T, required)


def orient_by_prior(data: Dataset, marks: np.ndarray) -> None:
    """Direct each edge between genes that may run only one way, and draw Meek's consequences."""
    if data.prior is not None:
        first = len(data.variant_names)
        (allowed, required), genes = acyclic_rules(data, variants=False), marks[first:, first:]
        genes[:] = allowed & (genes | genes.T & ~allowed.T) | required
        apply_meek_rules(marks, first, np.empty(0, np.int64))
