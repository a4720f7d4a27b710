"""Local search over causal orders: each gene in turn moves to its best place."""

from typing import NamedTuple

import numpy as np

from harness.stats.jit import inline_kernel, inner_kernel, integer, kernel, lean_kernel

from .families import Families, copy_row, refit, remove, would_gain

LEAST_GAIN = 1e-10
BEST_PLACE = -1


class Search(NamedTuple):
    families: Families
    required: np.ndarray
    variants: int  # they stay at the front of the order
    order: np.ndarray
    places: np.ndarray  # of each node in the order
    restless: np.ndarray  # the genes whose surroundings changed since they last tried to move


@kernel
def best_order(search: Search, jumps: np.ndarray) -> None:
    """Reach a local optimum, and then try to leave it once for each row of `jumps`.

    A jump is two fractions, which pick a gene and the place that it is forced to.
    """
    families, _, first, order, places, restless = search
    count = len(order)
    for place in range(first, count):
        refit(families, order[place], order[place], order[:place])
    _settle_all(search)
    for trial in jumps:
        parents, sizes = families.parents[:count].copy(), families.sizes[:count].copy()
        costs, before = families.costs[:count].copy(), order.copy()
        for gene, place in trial:
            _move(search, first + int(gene * (count - first)), first + int(place * (count - first)))
        _settle(search)
        if families.costs[:count].sum() > costs.sum() + LEAST_GAIN:
            for y in range(count):
                order[y], places[before[y]] = before[y], y
                families.sizes[y], families.costs[y], restless[y] = sizes[y], costs[y], False
                for i in range(sizes[y]):
                    families.parents[y, i] = parents[y, i]
    _settle_all(search)


@inner_kernel
def _settle_all(search: Search) -> None:
    """End only when no gene at all gains by a move."""
    moved = True
    while moved:
        search.restless[search.variants :] = True
        moved = _settle(search)


@inner_kernel
def _settle(search: Search) -> bool:
    """Move the restless genes until none is left. Did any move?"""
    moved, again = False, True
    while again:
        again = False
        for gene in search.order[search.variants :].copy():
            if search.restless[gene]:
                again |= _move(search, gene, integer(BEST_PLACE))
                search.restless[gene] = False
        moved |= again
    return moved


@inner_kernel
def _move(search: Search, gene: int, goal: int) -> bool:
    """Slide the gene past its neighbours in the order, and leave it at the goal or its best place.

    Passing a node changes the candidates of those two alone. It never passes a required relative.
    """
    families, order, count = search.families, search.order, len(search.order)
    home = best = search.places[gene]
    own, kept, least = count + gene, 2 * count, -LEAST_GAIN  # two rows of trials
    for step in (-1, 1):
        copy_row(families, gene, own)
        last = goal if goal != BEST_PLACE else search.variants if step < 0 else count - 1
        place, change = home, 0.0
        while (last - place) * step > 0:
            other = order[place + step]
            if search.required[gene, other] or search.required[other, gene]:
                break
            order[place], order[place + step] = other, gene
            copy_row(families, other, count + other)
            early, late = (gene, other) if step < 0 else (other, gene)
            front = min(place, place + step)
            if remove(families, count + early, late):
                refit(families, count + early, early, order[:front])
            if would_gain(families, count + late, late, early):
                refit(families, count + late, late, order[: front + 1])
            place += step
            change += families.costs[count + other] - families.costs[other]
            total = change + families.costs[own] - families.costs[gene]
            if total < least or goal != BEST_PLACE:
                best, least = place, total - LEAST_GAIN
                copy_row(families, own, kept)
        _shift(order, place, home)
    if best == home:
        return False
    _shift(order, home, best)
    for place in range(min(home, best), max(home, best) + 1):
        node = order[place]
        search.places[node] = place
        _adopt(families, search.restless, node, kept if node == gene else count + node)
    return True


@lean_kernel
def _adopt(families: Families, restless: np.ndarray, y: int, row: int) -> None:
    """Make a trial y's own family. If it differs, y and its old and new parents are restless."""
    if abs(families.costs[row] - families.costs[y]) > LEAST_GAIN:
        restless[y] = True
        for family in (y, row):
            for i in range(families.sizes[family]):
                restless[families.parents[family, i]] = True
    copy_row(families, row, y)


@inline_kernel
def _shift(order: np.ndarray, source: int, place: int) -> None:
    node, step = order[source], 1 if place > source else -1
    for at in range(source, place, step):
        order[at] = order[at + step]
    order[place] = node
