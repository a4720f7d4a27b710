"""Weigh every subset of a node's most promising links, so that the order can move without them."""

from typing import NamedTuple

import numpy as np

from harness.stats.jit import inner_kernel, kernel, vector_kernel

from .elementary import exp, f32, log
from .links import ALIASED, Links, is_split, source_of
from .priors import FORBIDDEN

NEGLIGIBLE = 2e-3
ROUNDING = 1e-5  # by which chances may fall short of 1


class Families(NamedTuple):
    """A row per node. A subset of its shortlist is a bit mask."""

    shortlist: np.ndarray
    sizes: np.ndarray  # of the shortlists
    weights: np.ndarray  # each subset's log weight
    sums: np.ndarray  # the log of the summed weights of each subset's own subsets
    work: np.ndarray


@kernel
def new_families(nodes: int, size: int, slots: int) -> Families:
    columns = 2 * (slots + size) + 1
    return Families(
        np.empty((nodes, size), np.int64),
        np.zeros(nodes, np.int64),
        np.zeros((nodes, 1 << size)),
        np.zeros((nodes, 1 << size)),
        np.empty((columns, columns, 1 << size), np.float32),
    )


@inner_kernel
def choose_shortlist(
    links: Links, families: Families, node: int, merit: np.ndarray, slots: np.ndarray
) -> None:
    """List the most promising links, and take them out of `slots`. The other parents are fixed."""
    shortlist, size = families.shortlist[node], 0
    least = NEGLIGIBLE
    for link in range(len(merit)):
        if merit[link] > least:
            size = min(size + 1, len(shortlist))
            place = size - 1
            while place > 0 and merit[shortlist[place - 1]] < merit[link]:
                shortlist[place] = shortlist[place - 1]
                place -= 1
            shortlist[place] = link
            if size == len(shortlist):
                least = merit[shortlist[-1]]
    for slot in range(len(slots)):
        for i in range(size):
            if slots[slot] == shortlist[i]:
                slots[slot] = -1
    kept = 0
    for i in range(size):
        source, free = source_of(links, shortlist[i]), True
        for parent in slots:
            free &= source < 0 or parent < 0 or source_of(links, parent) != source
        shortlist[kept] = shortlist[i]
        kept += free
    families.sizes[node] = kept


@vector_kernel
def weigh_families(
    links: Links,
    families: Families,
    node: int,
    slots: np.ndarray,
    prior: np.ndarray,
    weight: float,
) -> None:
    """Fill the node's `weights` and `sums`, given the parents in `slots`.

    `work[i, j, subset]` is the covariance of columns i >= j given the subset. Each link in turn
    doubles the subsets and drops its columns, so a subset costs a few operations.
    """
    size, shortlist = families.sizes[node], families.shortlist[node]
    weights, sums, work = families.weights[node], families.sums[node], families.work
    columns = np.empty(len(work), np.int64)
    columns[0], count, room = node, 1, 0
    for i in range(size + len(slots)):
        link = shortlist[size - 1 - i] if i < size else slots[i - size]
        room += link < 0
        if link >= 0:
            columns[count] = link
            count += 1
        if is_split(links, link):
            columns[count] = link - links.nodes
            count += 1
    for i in range(count):
        for j in range(i + 1):
            work[i, j, 0] = links.covariance[columns[i], columns[j]]
    for parent in slots:
        for _ in range((parent >= 0) + is_split(links, parent)):
            count -= 1
            _eliminate(work, count, 0, 1)

    weights[0] = sums[0] = 0  # for now, `sums` counts each subset's links
    for bit in range(size):
        link, half = shortlist[bit], 1 << bit
        pivots = 1 + is_split(links, link)
        for i in range(count):
            for j in range(i + 1):
                old, new = work[i, j], work[i, j, half:]
                for subset in range(half):
                    new[subset] = old[subset]
        for _ in range(pivots):
            count -= 1
            _eliminate(work, count, half, 2 * half)
        source, rivals = source_of(links, link), 0
        for other in range(bit):
            if source >= 0 and source_of(links, shortlist[other]) == source:
                rivals |= 1 << other
        for subset in range(half):
            sums[half + subset] = sums[subset] + 1
            barred = (subset & rivals) > 0 or sums[subset] >= room
            weights[half + subset] = FORBIDDEN if barred else weights[subset] + prior[link]
    rss = work[0, 0]
    for subset in range(1 << size):
        weights[subset] -= weight * log(max(rss[subset], f32(ALIASED**2)))
        sums[subset] = weights[subset]
    _sum_subsets(sums, size)


@vector_kernel
def _eliminate(work: np.ndarray, pivot: int, start: int, stop: int) -> None:
    inverse = work[pivot, pivot, start:stop]
    for subset in range(len(inverse)):
        inverse[subset] = f32(1) / inverse[subset] if inverse[subset] > f32(ALIASED) else f32(0)
    for i in range(pivot):
        for j in range(i + 1):
            out, a, b = work[i, j, start:], work[pivot, i, start:], work[pivot, j, start:]
            for subset in range(len(inverse)):
                out[subset] -= a[subset] * b[subset] * inverse[subset]


@vector_kernel
def _sum_subsets(sums: np.ndarray, size: int) -> None:
    """Turn each subset's log weight into the log of the sum over its own subsets."""
    half = (1 << size) >> 1
    low, high = np.empty(half), np.empty(half)
    for _ in range(size):  # sum over the lowest bit, and rotate it to the top
        for i in range(half):
            low[i], high[i] = sums[2 * i], sums[2 * i + 1]
        upper = sums[half:]
        for i in range(half):
            sums[i] = low[i]
        for i in range(half):
            upper[i] = max(low[i], high[i]) + log(f32(1) + exp(f32(-abs(low[i] - high[i]))))


@inner_kernel
def draw_family(
    families: Families, rng: np.random.Generator, node: int, allowed: int, slots: np.ndarray
) -> None:
    """Put a subset of the `allowed` links into the empty slots."""
    draw, total = (1 - ROUNDING) * rng.random(), families.sums[node, allowed]
    subset = allowed
    while subset:
        draw -= exp(families.weights[node, subset] - total)
        if draw < 0:
            break
        subset = (subset - 1) & allowed
    slot = 0
    for bit in range(families.sizes[node]):
        if subset >> bit & 1:
            while slots[slot] >= 0:
                slot += 1
            slots[slot] = families.shortlist[node, bit]
