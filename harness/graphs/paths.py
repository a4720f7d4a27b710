"""Neighbours and directed paths."""

import numpy as np

from harness.stats.jit import kernel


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
def reachable(marks: np.ndarray) -> np.ndarray:
    """Whether a path of marks leads from x to y. A node on a cycle reaches itself."""
    count = len(marks)
    starts, nodes = successors(marks)
    reached = np.zeros((count, count), np.bool_)
    stack = np.empty(count + 1, np.int64)
    for source in range(count):
        stack[0], height = source, 1
        while height:
            height -= 1
            node = stack[height]
            for slot in range(starts[node], starts[node + 1]):
                if not reached[source, nodes[slot]]:
                    reached[source, nodes[slot]] = True
                    stack[height] = nodes[slot]
                    height += 1
    return reached
