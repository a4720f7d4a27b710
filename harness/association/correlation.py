"""The correlation matrix of a data set."""

import numpy as np

from harness.association.robust import robust_correlation
from harness.model import Correlations, Dataset
from harness.stats.correlation import pearson


def correlation_of(data: Dataset, *, variants: bool = True, beta: float = 0.0) -> np.ndarray:
    """Among the variants and then the phenotypes, or the phenotypes alone; robust if beta > 0."""
    if isinstance(data, Correlations) and not beta:
        first = 0 if variants else len(data.variant_names)
        return data.matrix[first:, first:].copy()
    variables = data.columns if variants else data.phenotypes.T
    return robust_correlation(variables, beta) if beta else pearson(variables)
