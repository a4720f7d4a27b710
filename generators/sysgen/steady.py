"""Steady states of Hill kinetics: a gene's level is its rate times Π(1 + sign · H(regulator))."""

import math
from typing import NamedTuple

import numpy as np

from harness.graphs.paths import reachable
from harness.stats.jit import kernel

DAMPING = 0.7
MOST_SWEEPS = 150
TOLERANCE = 1e-5  # relative, and ten thousand times below the usual noise
TINY = 1e-9


class Regulation(NamedTuple):
    """`order[blocks[b]:blocks[b + 1]]` reach each other; y's edges begin at `starts[y]`."""

    order: np.ndarray
    blocks: np.ndarray
    starts: np.ndarray
    sources: np.ndarray
    signs: np.ndarray
    hill: np.ndarray


def regulation_of(
    count: int, sources: np.ndarray, targets: np.ndarray, signs: np.ndarray, hill: np.ndarray
) -> Regulation:
    marks = np.eye(count, dtype=bool)
    marks[sources, targets] = True
    paths = reachable(marks)
    block = (paths & paths.T).argmax(axis=1)
    order = np.lexsort((block, paths.sum(axis=0)))  # ancestors have fewer ancestors
    edges = targets.argsort(kind="stable")
    return Regulation(
        order,
        np.flatnonzero(np.diff(block[order], prepend=-1, append=-1)),
        targets[edges].searchsorted(np.arange(count + 1)),
        sources[edges],
        signs[edges],
        hill[edges],
    )


def steady_states(
    regulation: Regulation, rates: np.ndarray, potency: np.ndarray
) -> tuple[np.ndarray, float]:
    """Lines by genes, and the share of lines that never settled. Cycles start at the wild type.

    `potency` scales a regulator's level as its targets see it.
    """
    ones = np.ones((1, rates.shape[1]))
    wild_type, _ = _settle(ones, ones, ones[0], regulation)
    levels, unsettled = _settle(rates, potency, wild_type[0], regulation)
    return levels, unsettled / len(rates)


@kernel
def _settle(
    rates: np.ndarray, potency: np.ndarray, initial: np.ndarray, regulation: Regulation
) -> tuple[np.ndarray, int]:
    order, blocks, starts, sources, signs, hill = regulation
    lines, count = rates.shape
    levels = np.empty((lines, count))
    activity = np.empty(count)  # the logarithm of level times potency
    unsettled = 0
    for line in range(lines):
        for gene in range(count):
            levels[line, gene] = initial[gene]
            activity[gene] = math.log(initial[gene] * potency[line, gene])
        settled = True
        for block in range(len(blocks) - 1):
            cyclic = blocks[block + 1] - blocks[block] > 1
            for _ in range(MOST_SWEEPS):
                moved = False
                for place in range(blocks[block], blocks[block + 1]):
                    gene = order[place]
                    level = rates[line, gene]
                    for edge in range(starts[gene], starts[gene + 1]):
                        unbound = math.exp(-hill[edge] * activity[sources[edge]])
                        level *= 1 + signs[edge] / (1 + unbound)
                    if cyclic:
                        step = level - levels[line, gene]
                        moved |= abs(step) > TOLERANCE * level + TINY
                        level -= (1 - DAMPING) * step
                    levels[line, gene] = level
                    activity[gene] = math.log(level * potency[line, gene])
                if not moved:
                    break
            settled &= not moved
        unsettled += not settled
    return levels, unsettled
