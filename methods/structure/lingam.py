"""DirectLiNGAM (Shimizu et al. 2011), which reads the causal order from non-normal noise."""

import math

import numpy as np

from harness.errors import Unsuitable
from harness.graphs.paths import reachable
from harness.model import Dataset, Network
from harness.model.prior import EdgeRules
from harness.stats.correlation import standardised

from ..instrumental.instruments import Scaled
from ..knowledge import acyclic_rules
from .inputs import require_few_genes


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
    for place, y in enumerate(order):
        if len(sources := order[:place][rules.allowed[order[:place], y]]):
            kept = sources[_adaptive_lasso(units[sources], units[y]) | rules.required[sources, y]]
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
        values = (units * math.sqrt(units.shape[1])).astype(np.float32)
        slopes = correlation.astype(np.float32)[:, :, None]
        spreads = np.sqrt(np.maximum(1 - slopes**2, 1e-6))
        # Row x holds the entropy of the model in which x causes each other gene.
        entropies = _entropy(values)[:, None] + np.array(
            [_entropy((values - slopes[x] * values[x]) / spreads[x]) for x in range(len(left))]
        )
        doubts = (np.maximum(entropies - entropies.T, 0) ** 2 * may_cause[block].T).sum(axis=1)
        root = np.argmin(np.where(precedes[block].any(axis=0), np.inf, doubts))
        order.append(left[root])
        units = standardised(np.delete(units - np.outer(correlation[root], units[root]), root, 0))
        left = np.delete(left, root)
    return np.array(order)


def _entropy(values: np.ndarray) -> np.ndarray:
    """Of each standardised row, less a normal variable's, by Hyvärinen's (1998) approximation."""
    sizes = abs(values)
    log_cosh = (sizes + np.log(1 + np.exp(-2 * sizes))).mean(axis=1) - math.log(2)
    skew = np.vecdot(values, np.exp(values * values / -2)) / values.shape[1]
    return -79.047 * (log_cosh - 0.37457) ** 2 - 7.4129 * skew**2


def _adaptive_lasso(sources: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Which sources stay, when each is penalised by the inverse of its slope and BIC chooses."""
    from sklearn.linear_model import LassoLarsIC

    sources, target = (values.T * math.sqrt(len(target)) for values in (sources, target))
    weights = abs(np.linalg.lstsq(sources, target)[0])
    return LassoLarsIC(criterion="bic").fit(sources * weights, target).coef_ != 0
