"""Best order score search (Andrews et al. 2023), with FLOP's warm starts and restarts."""

import math

import numpy as np

from harness.association.correlation import correlation_of
from harness.graphs.orientation import equivalence_class
from harness.model import Dataset, Network

from ..constraint.independence import pair_scores
from ..knowledge import acyclic_rules, orient_by_prior
from .families import Families, explained_shares
from .orders import Search, best_order


def boss(
    data: Dataset, rng: np.random.Generator, *, penalty: float, restarts: int, most_parents: int
) -> Network:
    return search_orders(data, correlation_of(data), rng, penalty, restarts, most_parents)


def search_orders(
    data: Dataset,
    covariance: np.ndarray,
    rng: np.random.Generator,
    penalty: float,
    restarts: int,
    most_parents: int,
) -> Network:
    """The equivalence class of the best DAG found, in which the variants come first."""
    count, variants, n = len(covariance), len(data.variant_names), data.effective_n
    allowed, required = acyclic_rules(data)
    order = _first_order(covariance, required, variants)
    fixed = required.sum(axis=0)
    most = max(min(most_parents, n // 5 + 1, count), fixed.max())
    # BIC's ln n is too little for a choice among more columns than samples: the best of them would
    # pay for itself by chance, again and again. The risk inflation criterion has ln(columns).
    ratio = max(n, count) ** (penalty / n)
    families = Families(
        covariance,
        np.ascontiguousarray(allowed.T),
        fixed,
        np.full(most, ratio),
        np.zeros((2 * count + 1, most + 1), np.int64),
        np.zeros(2 * count + 1, np.int64),
        np.zeros(2 * count + 1),
        np.empty(count + most, np.int64),
        np.empty((most + 3, most + 3)),
    )
    for y in np.flatnonzero(fixed).tolist():
        families.parents[y, : fixed[y]], families.sizes[y] = (
            np.flatnonzero(required[:, y]),
            fixed[y],
        )
    search = Search(families, required, variants, order, np.argsort(order), np.zeros(count, bool))
    jumps = math.ceil(2 * math.log(count - variants + 1))
    best_order(search, rng.random((restarts, jumps, 2)))

    dag = np.zeros((count, count), bool)
    for y in range(variants, count):
        dag[families.parents[y, : families.sizes[y]], y] = True
    marks = equivalence_class(dag, variants)
    orient_by_prior(data, marks)
    shares = explained_shares(families, order, variants)
    return Network(
        data.names, marks, pair_scores(marks, np.sqrt(n * (shares + shares.T))), variants
    )


def _first_order(covariance: np.ndarray, required: np.ndarray, variants: int) -> np.ndarray:
    """Take next the gene most correlated with any node so far, so that paths stay in one piece."""
    scales = np.sqrt(np.maximum(covariance.diagonal(), 1e-300))
    strength = abs(covariance[:, variants:]) / np.outer(scales, scales[variants:])
    nearest = strength[:variants].max(axis=0, initial=0) + 1e-9 * strength.sum(axis=0)
    waiting = required[:, variants:].sum(axis=0)  # for required parents; or -1 once it is placed
    order = np.arange(len(covariance))
    for place in range(variants, len(order)):
        gene = np.argmax(np.where(waiting == 0, nearest, -1))
        order[place], waiting[gene] = variants + gene, -1
        waiting -= required[order[place], variants:]
        np.maximum(nearest, strength[order[place]], out=nearest)
    return order
