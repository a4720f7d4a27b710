"""A node's parents among the nodes before it, by growing and shrinking on BIC."""

import math
from typing import NamedTuple

import numpy as np

from harness.stats.jit import inline_kernel, inner_kernel, kernel, lean_kernel
from harness.stats.least_squares import forward_select, inverse_column, residual


class Families(NamedTuple):
    """A table of parent sets. Row y is node y's own, and the later rows hold trials."""

    covariance: np.ndarray
    allowed: np.ndarray  # child by parent
    fixed: np.ndarray  # how many of each node's first parents are required
    ratios: np.ndarray  # by which each parent must divide the residual variance
    parents: np.ndarray
    sizes: np.ndarray
    costs: np.ndarray  # BIC over the sample size, apart from a constant
    pool: np.ndarray
    work: np.ndarray


@inner_kernel
def refit(families: Families, row: int, y: int, earlier: np.ndarray) -> None:
    """Starting from the row's parents, add the best of `earlier` in turn, and drop the worst."""
    parents, pool, size = families.parents[row], families.pool, families.sizes[row]
    allowed, ratios = families.allowed[y], families.ratios
    for i in range(size):
        pool[i] = parents[i]
    width = size
    for x in earlier:
        pool[width] = x
        width += allowed[x]
    for x in forward_select(families.covariance, y, pool[:width], size, ratios[size:])[0]:
        parents[size] = x
        size += 1
    while True:
        rss = residual(families.covariance, y, parents, size, families.work)
        worst, least = -1, (ratios[0] - 1) * rss
        for i in range(families.fixed[y], size):
            loss = _loss_without(families.work, size, i)
            if loss < least:
                worst, least = i, loss
        if worst < 0:
            break
        size -= 1
        parents[worst] = parents[size]
    families.sizes[row], families.costs[row] = size, math.log(rss) + size * math.log(ratios[0])


@inline_kernel
def would_gain(families: Families, row: int, y: int, x: int) -> bool:
    """Whether x would pay for itself as one more parent."""
    parents, size, work = families.parents[row], families.sizes[row], families.work
    if not families.allowed[y, x] or size == len(families.ratios):
        return False
    parents[size] = x
    rss = residual(families.covariance, y, parents, size + 1, work)
    return rss + work[size + 1, size] ** 2 > families.ratios[0] * rss


@inline_kernel
def remove(families: Families, row: int, x: int) -> bool:
    """Take x out of the row's parents. Was it there?"""
    parents, size = families.parents[row], families.sizes[row]
    found = False
    for i in range(size):
        if parents[i] == x and not found:
            parents[i], families.sizes[row], found = parents[size - 1], size - 1, True
    return found


@inline_kernel
def copy_row(families: Families, source: int, row: int) -> None:
    families.sizes[row], families.costs[row] = families.sizes[source], families.costs[source]
    for i in range(families.sizes[source]):
        families.parents[row, i] = families.parents[source, i]


@kernel
def explained_shares(families: Families, order: np.ndarray, variants: int) -> np.ndarray:
    """Each node's squared partial correlation with each later gene, given its other parents."""
    shares, pool = np.zeros(families.covariance.shape), families.pool
    for place in range(variants, len(order)):
        y = order[place]
        parents, size = families.parents[y], families.sizes[y]
        for i in range(size + place):
            pool[i] = parents[i] if i < size else order[i - size]
        others = forward_select(
            families.covariance, y, pool[: size + place], size, families.ratios[:0]
        )[1]
        for i in range(place):
            shares[order[i], y] = max(others[size + i], 0.0)
        rss = residual(families.covariance, y, parents, size, families.work)
        for i in range(size):
            loss = _loss_without(families.work, size, i)
            shares[parents[i], y] = loss / (loss + rss)
    return shares


@lean_kernel
def _loss_without(work: np.ndarray, size: int, i: int) -> float:
    """By how much the last `residual` would grow without its predictor i."""
    column = work[-1]
    slope, precision = 0.0, inverse_column(work, size, i, column)
    for j in range(i, size):
        slope += column[j] * work[size, j]
    return slope * slope / precision if precision else 0.0
