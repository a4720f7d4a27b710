"""DirectLiNGAM (Shimizu et al. 2011), which reads the causal order from non-normal noise."""

import math

import numpy as np

from harness.errors import Unsuitable
from harness.graphs.paths import reachable
from harness.model import Dataset, Network
from harness.model.prior import EdgeRules
from harness.stats.correlation import ALIASED, standardised
from harness.stats.jit import kernel, vector_kernel

from ..instrumental.instruments import Scaled
from ..knowledge import acyclic_rules
from ..lasso import tuned_lasso
from .inputs import require_few_genes

# ln cosh(u) − |u| and exp(−u²/2), tabulated in steps of |u|. Both are flat beyond the last step.
FINENESS = 1024
SIZES = (np.arange(7 * FINENESS) + 0.5) / FINENESS
TABLE = np.column_stack([np.log(np.cosh(SIZES)) - SIZES, np.exp(SIZES**2 / -2)])


def lingam(data: Dataset, *, most_genes: int) -> Network:
    require_few_genes("lingam", data, most_genes)
    genes = len(data.phenotype_names)
    if data.effective_n <= genes + 1:
        raise Unsuitable(
            f"lingam needs more samples than genes; the data have {data.effective_n:,} samples "
            f"and {genes:,} genes."
        )
    rules, (units, lengths) = acyclic_rules(data, variants=False), Scaled.of(data.phenotypes.T)
    order, slopes = causal_order(units, rules), np.zeros((genes, genes))
    correlation = units @ units.T
    for place, y in enumerate(order):
        if len(sources := order[:place][rules.allowed[order[:place], y]]):
            family = np.append(sources, y)
            chosen = _adaptive_lasso(correlation[np.ix_(family, family)], data.effective_n)
            kept = sources[chosen | rules.required[sources, y]]
            slopes[kept, y] = np.linalg.lstsq(units[kept].T, units[y])[0]
    effects = slopes * lengths / lengths[:, None]
    np.fill_diagonal(effects, np.nan)
    return Network(data.phenotype_names, slopes != 0, abs(slopes), details={"effect": effects})


def causal_order(units: np.ndarray, rules: EdgeRules) -> np.ndarray:
    """Take the gene that looks least like an effect of any other, regress it out, and repeat.

    Pairs are judged by the likelihood ratios of Hyvärinen and Smith (2013).
    """
    left, order, may_cause = np.arange(len(units)), [], reachable(rules.allowed)
    precedes = rules.required | may_cause & ~may_cause.T
    while len(left):
        correlation, block = units @ units.T, np.ix_(left, left)
        entropies = _entropies(units, correlation, TABLE)
        doubts = (np.maximum(entropies - entropies.T, 0) ** 2 * may_cause[block].T).sum(axis=1)
        root = np.argmin(np.where(precedes[block].any(axis=0), np.inf, doubts))
        order.append(left[root])
        units = standardised(np.delete(units - np.outer(correlation[root], units[root]), root, 0))
        left = np.delete(left, root)
    return np.array(order)


@kernel
def _entropies(units: np.ndarray, correlation: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Entry (x, y) is the entropy of x plus that of y's residual on x, less a constant."""
    count = len(units)
    entropies = np.empty((count, count))
    for x in range(count):
        own = _entropy(units[x], units[x], 0.0, table)
        for y in range(count):
            entropies[x, y] = own + _entropy(units[y], units[x], correlation[x, y], table)
    return entropies


@vector_kernel
def _entropy(y: np.ndarray, x: np.ndarray, r: float, table: np.ndarray) -> float:
    """Of y's standardised residual on x, by Hyvärinen's (1998) approximation."""
    scale, log_cosh, skew = math.sqrt(len(y) / max(1 - r * r, ALIASED)), 0.0, 0.0
    for i in range(len(y)):
        value = (y[i] - r * x[i]) * scale
        place = np.uint32(min(abs(value) * FINENESS, len(table) - 1.0))
        log_cosh += abs(value) + table[place, 0]
        skew += value * table[place, 1]
    return -79.047 * (log_cosh / len(y) - 0.37457) ** 2 - 7.4129 * (skew / len(y)) ** 2


def _adaptive_lasso(products: np.ndarray, n: int) -> np.ndarray:
    """Which variables predict the last, when each is penalised by the inverse of its slope."""
    weights = np.append(abs(np.linalg.lstsq(products[:-1, :-1], products[-1, :-1])[0]), 1)
    return tuned_lasso((products * np.outer(weights, weights))[None], np.array([n])) != 0
