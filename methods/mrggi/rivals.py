"""Linked genes are credited with the same targets. Keep one edge for each signal."""

import math
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from harness.model import Dataset
from harness.model.names import pick
from harness.stats.correlation import ALIASED
from harness.stats.jit import inner_kernel, kernel
from harness.stats.least_squares import TINY
from harness.stats.vectors import dot

from .pairs import Roles

PROMOTER = 10_000  # bases; nearer than this, an instrument's distance hardly matters
FAR = 1_000_000
RIVAL_ODDS = 20  # a gene that fits this many times worse than the best is no candidate


class Calls(NamedTuple):
    """Significant pairs of genes."""

    keys: np.ndarray  # source × genes + target
    scores: np.ndarray  # −log₁₀ p, from which the likelihood ratio follows closely


def lead_calls(
    calls: Calls, units: np.ndarray, roles: Roles, prior: np.ndarray, n: int, level: float
) -> tuple[np.ndarray, np.ndarray]:
    """Flags for the calls that no other explains, and a row (lead, call) for each rival.

    A source is explained by a better one if their instruments are linked and its own add nothing
    to the target, both at this `level`. Of two sources that fit alike, the better is the one with
    the higher `prior` and the stronger cis effect, which needs a smaller effect on the target.
    """
    return _lead_calls(calls, units, roles, prior, n, _least_square(level, n))


@lru_cache(maxsize=64)
def _least_square(level: float, n: int) -> float:
    """The squared correlation that reaches the level."""
    from scipy.special import chdtri

    return -math.expm1(-chdtri(1, level) / n)


@kernel
def _lead_calls(
    calls: Calls, units: np.ndarray, roles: Roles, prior: np.ndarray, n: int, least: float
) -> tuple[np.ndarray, np.ndarray]:
    keys, scores = calls
    genes, count = len(prior), len(keys)
    predicted, log_bayes, demerit = _cis_predicted(units, roles), np.empty(count), np.empty(count)
    for call in range(count):
        source = keys[call] // genes
        strength = n * dot(predicted[source], predicted[source])
        log_bayes[call] = scores[call] * math.log(10) * strength / (1 + strength)
        demerit[call] = -log_bayes[call] - prior[source]
    residuals = units[:genes].copy()
    for gene in range(genes):
        _add(residuals[gene], -1.0, predicted[gene])
        for row in (residuals[gene], predicted[gene]):
            _add(row, 1 / math.sqrt(dot(row, row) + TINY) - 1, row)
    leads = _leads(np.argsort(demerit, kind="mergesort"), keys, predicted, residuals, least)
    is_lead, rivals, found = np.empty(count, np.bool_), np.empty((count, 2), np.int64), 0
    for call, lead in enumerate(leads):
        is_lead[call], rivals[found, 0], rivals[found, 1] = lead == call, lead, call
        close = scores[call] * math.log(10) >= log_bayes[lead] - math.log(RIVAL_ODDS)
        found += close and lead != call
    return is_lead, rivals[:found]


def distance_prior(data: Dataset, own: list[list[int]]) -> np.ndarray:
    """Log odds that each gene's instruments act through it, which fall with their distance."""
    if data.positions is None:
        return np.zeros(len(own))
    genes = np.repeat(np.arange(len(own)), [len(variants) for variants in own])
    loci = data.positions.of(pick(data.phenotype_names, genes))
    sites = data.positions.of(pick(data.variant_names, np.fromiter(chain(*own), np.int64)))
    gaps = np.maximum(loci.starts - sites.starts, sites.starts - loci.ends).clip(0)
    placed = (loci.chromosomes == sites.chromosomes) & (loci.chromosomes != "")
    nearest = np.full(len(own), FAR)
    np.minimum.at(nearest, genes[placed], gaps[placed])
    return -np.log1p(nearest / PROMOTER)


@inner_kernel
def _cis_predicted(units: np.ndarray, roles: Roles) -> np.ndarray:
    """Each gene's fit on its instruments, by Gram and Schmidt's orthogonalisation."""
    genes, n = len(roles.strong), units.shape[1]
    predicted = np.zeros((genes, n))
    for gene in range(genes):
        basis = np.zeros((roles.strong[gene], n))
        for k in range(len(basis)):
            _add(basis[k], 1.0, units[roles.rows[roles.starts[gene] + k]])
            for earlier in range(k):
                _add(basis[k], -_slope(basis[k], basis[earlier]), basis[earlier])
            _add(predicted[gene], _slope(units[gene], basis[k]), basis[k])
    return predicted


@inner_kernel
def _slope(y: np.ndarray, x: np.ndarray) -> float:
    squares = dot(x, x)
    return dot(y, x) / squares if squares > ALIASED else 0.0


@inner_kernel
def _add(y: np.ndarray, factor: float, x: np.ndarray) -> None:
    for i in range(len(y)):
        y[i] += factor * x[i]


@inner_kernel
def _leads(
    order: np.ndarray, keys: np.ndarray, predicted: np.ndarray, residuals: np.ndarray, least: float
) -> np.ndarray:
    """For each call, the one that explains it, or itself. `order` takes them from the best down."""
    genes = len(predicted)
    leads = np.arange(len(order))
    # Each target's leads so far form a chain.
    first, last, following = np.full(genes, -1), np.full(genes, -1), np.full(len(order), -1)
    for call in order:
        source, target = divmod(keys[call], genes)
        own, outcome, lead = predicted[source], residuals[target], first[target]
        while lead >= 0:
            better = predicted[keys[lead] // genes]
            linkage = dot(own, better)
            if linkage**2 >= least:
                explained = dot(better, outcome)
                added = (dot(own, outcome) - linkage * explained) ** 2
                if added <= least * (1 - linkage**2) * (1 - explained**2) + ALIASED:
                    break
            lead = following[lead]
        if lead >= 0:
            leads[call] = lead
        elif first[target] < 0:
            first[target] = last[target] = call
        else:
            following[last[target]] = call
            last[target] = call
    return leads
