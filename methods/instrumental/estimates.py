"""From estimated effects to a network."""

import math

import numpy as np

from harness.model import Dataset, Network
from harness.model.prior import edge_rules
from harness.stats.multiple import adjust

Estimates = dict[str, np.ndarray]  # `effect`, `se`, `log_p` and any others


def estimated_network(
    data: Dataset, estimates: Estimates, alpha: float, correction: str, notes: tuple[str, ...]
) -> Network:
    """Call the significant pairs. Each estimate is a gene-by-gene matrix.

    A pair whose `log_p` is NaN was not tested.
    """
    log_p = estimates.pop("log_p")
    log_p[~edge_rules(data.prior, data.phenotype_names).allowed] = np.nan
    untested = np.isnan(log_p)
    for matrix in estimates.values():
        matrix[untested] = np.nan
    p = np.exp(log_p)
    adjusted = adjust(p, correction)
    leading = {key: estimates.pop(key) for key in ("effect", "se")}
    return Network(
        data.phenotype_names,
        adjusted < alpha,
        np.where(untested, 0, abs(log_p) / math.log(10)),
        tested=~untested,
        reciprocal=True,
        details=leading | {"p": p, "adjusted_p": adjusted} | estimates,
        notes=notes,
    )
