"""GIES's search: add, delete and turn edges, moving between classes of equivalent DAGs.

A move at a node v picks the clique of v's undirected neighbours that become its parents, and a
node u. Node 0, the knock-out, points at its target, so that a class fixes every edge there.
"""

from typing import NamedTuple

import numpy as np

from harness.graphs.orientation import adjacent, directed, equivalence_class, undirected
from harness.graphs.paths import Walk, new_walk, successors, visit
from harness.stats.jit import inner_kernel, integer, kernel, lean_kernel

from .families import Families, fit, gains_slot

ADD, DELETE, TURN = 0, 1, 2
LEAST_GAIN = 1e-8


class Scratch(NamedTuple):
    around: np.ndarray  # v's undirected neighbours
    picks: np.ndarray  # the clique, as positions in `around`
    members: np.ndarray  # flags for v's parents and the clique
    others: np.ndarray  # flags for u's parents
    chosen: np.ndarray  # flags for the best move's clique


@kernel
def search(families: Families) -> tuple[np.ndarray, np.ndarray]:
    """The marks of the best class found, and one DAG in it."""
    count = len(families.keys)
    numbers, flags = np.zeros((2, count), np.int64), np.zeros((3, count), np.bool_)
    scratch = Scratch(numbers[0], numbers[1], flags[0], flags[1], flags[2])
    dag = np.zeros((count, count), np.bool_)
    dag[0, families.target] = True
    marks = equivalence_class(dag, integer(1))
    reached = -np.inf
    while True:
        for phase in range(3):
            # Where a fit is perfect, rounding could turn edges for ever.
            for _ in range(10 * count if phase == TURN else count * count):
                starts, nodes = successors(marks)
                walk = new_walk(starts, nodes, np.ones(len(nodes), np.bool_))
                u, v = _best_move(families, marks, walk, phase, scratch)
                if v < 0:
                    break
                dag = _member(marks, scratch.chosen, v, u)
                dag[u, v], dag[v, u] = phase != DELETE, False
                marks = equivalence_class(dag, integer(1))
        before, reached = reached, 0.0
        for score in fit(families, dag)[0]:
            reached += score
        if not reached > before + LEAST_GAIN:
            return marks, dag


@lean_kernel
def _best_move(
    families: Families, marks: np.ndarray, walk: Walk, phase: int, scratch: Scratch
) -> tuple[int, int]:
    """The edge u→v to add, to delete or to make from v→u; v is −1 if none gains."""
    around, picks, members = scratch.around, scratch.picks, scratch.members
    count, bar, best = len(marks), LEAST_GAIN, (-1, -1)
    for v in range(1, count):
        degree = size = 0
        for x in range(1, count):
            members[x], around[degree] = directed(marks, x, v), x
            degree += undirected(marks, x, v)
        while size >= 0:
            gains = families.gains[v, gains_slot(families, v, members)]
            for u in range(1, count):
                gain = gains[u]
                if phase == TURN:
                    if members[u] or not marks[v, u]:
                        continue
                    for x in range(1, count):
                        shared = members[x] and marks[v, x] and undirected(marks, x, u)
                        scratch.others[x] = x == v or shared or directed(marks, x, u)
                    gain += families.gains[u, gains_slot(families, u, scratch.others), v]
                elif gain <= bar or (adjacent(marks, u, v) if phase == ADD else not members[u]):
                    continue
                if gain > bar and (phase == DELETE or _valid(marks, walk, u, v, members)):
                    bar, best = gain + LEAST_GAIN, (u, v)
                    for x in range(1, count):
                        scratch.chosen[x] = members[x] and marks[v, x]
            size = _next_clique(marks, around, degree, picks, size, members)
    return best


@lean_kernel
def _next_clique(
    marks: np.ndarray,
    around: np.ndarray,
    degree: int,
    picks: np.ndarray,
    size: int,
    members: np.ndarray,
) -> int:
    """Step `picks` and `members` to the next clique, depth first. Returns its size, or −1."""
    position = picks[size - 1] + 1 if size else 0
    while position < degree or size:
        if position == degree:
            size -= 1
            position = picks[size]
            members[around[position]] = False
        else:
            joined = True
            for i in range(size):
                joined &= marks[around[picks[i]], around[position]]
            if joined:
                picks[size], members[around[position]] = position, True
                return size + 1
        position += 1
    return -1


@lean_kernel
def _valid(marks: np.ndarray, walk: Walk, u: int, v: int, members: np.ndarray) -> bool:
    """Whether a DAG of the class has these parents of v, and stays acyclic with u→v."""
    barred = walk.seen
    if undirected(marks, u, v):
        # The clique's nodes beside u must part its others from u's other neighbours.
        apart = False
        for x in range(len(marks)):
            barred[x] = not undirected(marks, x, v) or (members[x] and adjacent(marks, x, u))
            apart |= members[x] and not barred[x]
        return apart and not _reaches(walk, members, u)
    for x in range(len(marks)):
        in_clique = members[x] and marks[v, x]
        if undirected(marks, x, v) and adjacent(marks, x, u) and not in_clique:
            return False
        barred[x] = x == v or in_clique or (marks[v, u] and undirected(marks, x, u))
    return not _reaches(walk, marks[v], u)


@lean_kernel
def _reaches(walk: Walk, sources: np.ndarray, goal: int) -> bool:
    """Whether a path leads to the goal from another of the flagged `sources`."""
    for x in range(len(sources)):
        if sources[x] and x != goal and not (walk.seen[x] or walk.seen[goal]):
            visit(walk, x, goal)
    return walk.seen[goal]


@inner_kernel
def _member(marks: np.ndarray, clique: np.ndarray, v: int, u: int) -> np.ndarray:
    """A DAG of the class, by maximum cardinality search. Ties go to the clique, then v, then u."""
    count = len(marks)
    dag = marks.copy()
    weights = np.empty(count, np.int64)
    for x in range(count):
        weights[x] = 3 if clique[x] else 2 if x == v else 1 if x == u else 0
    for _ in range(count):
        first = 0
        for x in range(count):
            if weights[x] > weights[first]:
                first = x
        weights[first] = -1
        for x in range(count):
            if undirected(dag, first, x):
                dag[x, first] = False
                weights[x] += 4
    return dag
