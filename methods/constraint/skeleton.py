"""The order-independent ("stable") skeleton search of PC and MRPC."""

from typing import NamedTuple

import numpy as np

from harness.graphs.paths import successors
from harness.stats.jit import inline_kernel, inner_kernel, integer

from .crowding import put_closest_first, too_many
from .independence import Settings, Tests, dependent, next_subset


class Skeleton(NamedTuple):
    adjacent: np.ndarray
    starts: np.ndarray  # x's neighbours are nodes[starts[x]:starts[x + 1]], ascending
    nodes: np.ndarray
    sepset_at: np.ndarray  # per pair, where its separating set begins in `sepsets`
    sepsets: list[int]  # each set's size, and then its members
    crowded: int  # how many edges stayed without being tested given every set


@inner_kernel
def find_skeleton(tests: Tests, settings: Settings, pooled: bool) -> Skeleton:
    """Remove each edge that some set of neighbours separates, trying ever larger sets.

    PC visits a pair from each end, with that end's neighbours as candidates. MRPC (`pooled`)
    visits it once, with the neighbours of both.
    """
    count = len(tests.correlation)
    adjacent = np.ones((count, count), np.bool_)
    sepset_at = np.zeros((count, count), np.int32)
    sepsets = [0]
    for x in range(count):
        adjacent[x, x] = False
        for y in range(x + 1, count):
            adjacent[x, y] = adjacent[y, x] = dependent(tests, x, y, integer(0))

    candidates, positions = np.empty(count, np.int64), np.empty(count, np.int64)
    size, deeper, spared = 0, True, np.zeros((count, count), np.bool_)
    while deeper:
        size, deeper = size + 1, False
        frozen = adjacent.copy()
        starts, nodes = successors(frozen)
        for x in range(count):
            for y in nodes[starts[x] : starts[x + 1]]:
                if not adjacent[x, y] or (pooled and y < x):
                    continue
                found = 0
                for slot in range(starts[x], starts[x + 1]):
                    candidates[found] = nodes[slot]
                    found += nodes[slot] != y
                for slot in range(starts[y], starts[y + 1] if pooled else 0):
                    candidates[found] = nodes[slot]
                    found += nodes[slot] != x and not frozen[x, nodes[slot]]
                if too_many(found, size, settings.subsets):
                    ends = tests.correlation[x], tests.correlation[y]
                    put_closest_first(candidates[:found], settings.pool, *ends)
                    found, spared[min(x, y), max(x, y)] = settings.pool, True
                deeper |= found > size

                for i in range(size):
                    positions[i] = i
                more = found >= size
                while more:
                    for i in range(size):
                        tests.given[i] = candidates[positions[i]]
                    if not dependent(tests, x, y, size):
                        adjacent[x, y] = adjacent[y, x] = False
                        sepset_at[x, y] = sepset_at[y, x] = len(sepsets)
                        sepsets.append(size)
                        for i in range(size):
                            sepsets.append(tests.given[i])
                        break
                    more = next_subset(positions, size, found)
    starts, nodes = successors(adjacent)
    crowded = 0
    for x in range(count):
        for y in nodes[starts[x] : starts[x + 1]]:
            crowded += spared[x, y]
    return Skeleton(adjacent, starts, nodes, sepset_at, sepsets, crowded)


@inner_kernel
def in_sepset(skeleton: Skeleton, y: int, x: int, z: int) -> bool:
    """Whether y is in the set that separated x from z."""
    start = skeleton.sepset_at[x, z]
    found = False
    for i in range(skeleton.sepsets[start]):
        found |= skeleton.sepsets[start + 1 + i] == y
    return found


@inline_kernel
def neighbours(skeleton: Skeleton, x: int) -> np.ndarray:
    return skeleton.nodes[skeleton.starts[x] : skeleton.starts[x + 1]]
