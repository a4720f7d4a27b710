"""Neighbours and directed paths."""

from typing import NamedTuple

import numpy as np

from harness.stats.jit import kernel, lean_kernel


class Walk(NamedTuple):
    """Arcs to follow: x leads to each of `nodes[starts[x]:starts[x + 1]]` that is `present`."""

    starts: np.ndarray
    nodes: np.ndarray
    present: np.ndarray
    seen: np.ndarray  # a search does not enter a node that is flagged here
    queue: np.ndarray


@kernel
def successors(marks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Adjacency lists: x's marks point to `nodes[starts[x]:starts[x + 1]]`, ascending."""
    count = len(marks)
    starts = np.zeros(count + 1, np.int64)
    for x in range(count):
        degree = 0
        for y in range(count):
            degree += marks[x, y]
        starts[x + 1] = starts[x] + degree
    nodes = np.empty(starts[count] + 1, np.int64)
    for x in range(count):
        slot = starts[x]
        for y in range(count):
            nodes[slot] = y
            slot += marks[x, y]
    return starts, nodes[:-1]


@kernel
def new_walk(starts: np.ndarray, nodes: np.ndarray, present: np.ndarray) -> Walk:
    count = len(starts) - 1
    return Walk(starts, nodes, present, np.zeros(count, np.bool_), np.empty(count + 1, np.int64))


@lean_kernel
def visit(walk: Walk, source: int, goal: int) -> int:
    """Flag the nodes that paths from `source` reach, until `goal` is one. Returns how many.

    They are listed in `queue`, after the source.
    """
    starts, nodes, present, seen, queue = walk
    queue[0], done, found = source, 0, 0
    while done <= found:
        x, done = queue[done], done + 1
        for slot in range(np.uint64(starts[x]), np.uint64(starts[x + 1])):  # unsigned is quicker
            y = np.uint64(nodes[slot])
            if present[slot] and not seen[y]:
                found += 1
                seen[y], queue[found] = True, y
                if nodes[slot] == goal:
                    return found
    return found


@lean_kernel
def leads_to(walk: Walk, source: int, goal: int) -> bool:
    """Whether a path leads from `source` to `goal`. The flags stay as they were."""
    found = visit(walk, source, goal)
    for i in range(found):
        walk.seen[walk.queue[i + 1]] = False
    return found > 0 and walk.queue[found] == goal


@kernel
def reachable(marks: np.ndarray) -> np.ndarray:
    """Whether a path of marks leads from x to y. A node on a cycle reaches itself."""
    starts, nodes = successors(marks)
    present, queue = np.ones(len(nodes), np.bool_), np.empty(len(starts), np.int64)
    reached = np.zeros(marks.shape, np.bool_)
    for x in range(len(marks)):
        visit(Walk(starts, nodes, present, reached[x], queue), x, len(marks))
    return reached
