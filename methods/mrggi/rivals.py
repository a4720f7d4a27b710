"""Linked genes are credited with the same targets. Keep one edge for each signal."""

import math
from itertools import chain
from typing import NamedTuple

import numpy as np

from harness.model import Dataset
from harness.model.names import pick
from harness.stats.correlation import ALIASED, standardised
from harness.stats.jit import kernel
from harness.stats.vectors import dot

from .pairs import Roles

PROMOTER = 10_000  # bases; nearer than this, an instrument's distance hardly matters
FAR = 1_000_000
RIVAL_ODDS = 20  # a gene that fits this many times worse than the best is no candidate


class Calls(NamedTuple):
    """Significant pairs of genes."""

    sources: np.ndarray
    targets: np.ndarray
    evidence: np.ndarray  # −ln p, which is close to the log likelihood ratio


def lead_calls(
    calls: Calls, units: np.ndarray, roles: Roles, prior: np.ndarray, n: int, level: float
) -> tuple[np.ndarray, np.ndarray]:
    """For each call, the call that explains it (itself, for a lead), and whether it is a rival.

    A source is explained by a better one if their instruments are linked and its own add nothing
    to the target, both at this `level`. Of two sources that fit alike, the better is the one with
    the higher `prior` and the stronger cis effect, which needs a smaller effect on the target.
    """
    from scipy.special import chdtri

    predicted = _cis_predicted(units, roles)
    strength = n * np.vecdot(predicted, predicted)[calls.sources]
    log_bayes = calls.evidence * strength / (1 + strength)
    order = np.lexsort((-log_bayes - prior[calls.sources], calls.targets))
    least = -math.expm1(-chdtri(1, level) / n)  # the squared correlation that reaches the level
    residuals = standardised(units[: len(predicted)] - predicted)
    leads = _leads(order, calls, standardised(predicted), residuals, least)
    close = calls.evidence >= log_bayes[leads] - math.log(RIVAL_ODDS)
    return leads, close & (leads != np.arange(len(leads)))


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


@kernel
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


@kernel
def _slope(y: np.ndarray, x: np.ndarray) -> float:
    squares = dot(x, x)
    return dot(y, x) / squares if squares > ALIASED else 0.0


@kernel
def _add(y: np.ndarray, factor: float, x: np.ndarray) -> None:
    for i in range(len(y)):
        y[i] += factor * x[i]


@kernel
def _leads(
    order: np.ndarray, calls: Calls, predicted: np.ndarray, residuals: np.ndarray, least: float
) -> np.ndarray:
    """`order` takes the targets in turn, and each one's sources from the best down."""
    sources, targets, _ = calls
    leads, kept, count = np.arange(len(order)), np.empty(len(order), np.int64), 0
    for call in order:
        if count and targets[kept[0]] != targets[call]:
            count = 0
        own, target = predicted[sources[call]], residuals[targets[call]]
        for lead in kept[:count]:
            linkage = dot(own, predicted[sources[lead]])
            if linkage**2 >= least:
                explained = dot(predicted[sources[lead]], target)
                added = (dot(own, target) - linkage * explained) ** 2
                if added <= least * (1 - linkage**2) * (1 - explained**2) + ALIASED:
                    leads[call] = lead
                    break
        if leads[call] == call:
            kept[count] = call
            count += 1
    return leads
