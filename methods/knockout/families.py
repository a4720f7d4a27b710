"""GIES's score: the BIC of each gene's regression, on the samples where it was not knocked out.

Node 0 is the knock-out itself. It points at its target, but is no gene's parent in a regression.
"""

import math
from typing import NamedTuple

import numpy as np

from harness.stats.jit import integer, kernel, lean_kernel
from harness.stats.least_squares import coefficients, extend, residual

SLOTS = 16  # parent sets remembered for each gene
GOLDEN = -7046029254386353131  # 2⁶⁴/φ, which scatters a hash


class Families(NamedTuple):
    products: np.ndarray  # centred cross-products: over all samples, and over the wild type
    samples: np.ndarray  # the size of each
    target: int
    cost: float  # of a parameter
    keys: np.ndarray  # [gene, slot]: the hash of a parent set
    gains: np.ndarray  # [gene, slot, x]: from adding x to that set, or from removing it
    nodes: np.ndarray  # this and the next are scratch space
    work: np.ndarray


def new_families(
    products: np.ndarray, samples: np.ndarray, target: int, penalty: float
) -> Families:
    count = products.shape[1]
    return Families(
        products,
        samples,
        target,
        penalty * math.log(samples[0]) / 2,
        np.zeros((count, SLOTS), np.int64),
        np.empty((count, SLOTS, count)),
        np.empty(count, np.int64),
        np.empty((count + 1, count + 1)),
    )


@lean_kernel
def gains_slot(families: Families, y: int, members: np.ndarray) -> int:
    """Where y's gains lie, given the parents that `members` flags. Computes them if need be.

    They last until the next call for y. A regression keeps one degree of freedom at least.
    """
    nodes, work = families.nodes, families.work
    size, key = 0, integer(GOLDEN)
    for x in range(1, len(members)):
        if members[x]:
            nodes[size] = x
            size += 1
            key = (key ^ (key >> 29) ^ x) * GOLDEN
    slot = (key >> 40) & (SLOTS - 1)
    gains = families.gains[y, slot]
    if families.keys[y, slot] == key:
        return slot
    families.keys[y, slot] = key

    which = int(y == families.target)
    matrix, n = families.products[which], families.samples[which]
    rss = residual(matrix, y, nodes, size, work)
    for x in range(1, len(members)):
        gains[x] = -np.inf
        if x != y and not members[x] and size + 2 < n:
            nodes[size] = x
            extend(matrix, x, nodes, size, work)
            ratio = rss / extend(matrix, y, nodes, size + 1, work)
            gains[x] = n / 2 * math.log(ratio) - families.cost
    for i in range(size - 1, -1, -1):  # the last parent of `nodes` is the one left out
        nodes[i], nodes[size - 1] = nodes[size - 1], nodes[i]
        for j in range(i, size - 1):
            extend(matrix, nodes[j], nodes, j, work)
        ratio = rss / extend(matrix, y, nodes, size - 1, work)
        gains[nodes[size - 1]] = n / 2 * math.log(ratio) + families.cost
    return slot


@kernel
def fit(families: Families, dag: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each gene's score; each edge's slope; and the score lost without it, −inf for no edge."""
    count = len(dag)
    scores, slopes = np.zeros(count), np.zeros((count, count))
    strengths = np.full((count, count), -np.inf)
    parents, members = np.empty(count, np.int64), np.zeros(count, np.bool_)
    solved = np.empty(count)
    for y in range(1, count):
        size = 0
        for x in range(1, count):
            parents[size], members[x] = x, dag[x, y]
            size += dag[x, y]
        which = int(y == families.target)
        n = families.samples[which]
        rss = residual(families.products[which], y, parents, size, families.work)
        scores[y] = -n / 2 * (1 + math.log(rss / n)) - families.cost * (size + 1)
        coefficients(families.work, size, solved)
        gains = families.gains[y, gains_slot(families, y, members)]
        for i in range(size):
            slopes[parents[i], y], strengths[parents[i], y] = solved[i], -gains[parents[i]]
    return scores, slopes, strengths
