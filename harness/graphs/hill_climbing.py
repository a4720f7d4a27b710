"""Greedy search over DAGs: apply the best addition, deletion or reversal until none gains."""

import math
from typing import NamedTuple

import numpy as np

from harness.graphs.paths import successors
from harness.stats.correlation import ALIASED
from harness.stats.family_scores import Score, family_score
from harness.stats.jit import inline_kernel, kernel, lean_kernel
from harness.stats.least_squares import TINY, extend_all, inverse_column

LEAST_GAIN = 1e-8  # moves that differ by less are tied
REVERSED_NODES = 3  # nodes whose arcs a restart turns round


class Search(NamedTuple):
    dag: np.ndarray
    incoming: np.ndarray  # [y, x]: whether y may take or lose the parent x
    starts: np.ndarray  # y may take the parents candidates[starts[y]:starts[y + 1]]
    candidates: np.ndarray
    parents: np.ndarray  # y has the first sizes[y] of its row
    sizes: np.ndarray
    # A row of bits per node, in which it counts as its own ancestor. Asking `paths.leads_to`
    # instead makes a climb twice as slow on 44 nodes, and six times on 200.
    ancestors: np.ndarray
    families: np.ndarray  # each node's score
    gains: np.ndarray  # [y, x]: from adding x to y's parents, or from removing it
    tops: np.ndarray  # the largest of each row of gains
    nodes: np.ndarray  # this and the rest are scratch space
    work: np.ndarray
    solved: np.ndarray


@kernel
def hill_climb(score: Score, allowed: np.ndarray, dag: np.ndarray) -> float:
    """Improve `dag` in place, using only the arcs x→y with allowed[x, y], and return its score.

    An arc of `dag` that is not allowed is fixed: it is never removed or reversed. Of two tied
    directions, the lower node becomes the cause.
    """
    search = _new_search(score, allowed, dag)
    families = search.families
    for y in range(len(dag)):
        _rescore(search, score, y)
    for y in range(len(dag)):
        for i in range(search.sizes[y]):
            _join(search, search.parents[y, i], y)
    while True:
        x, y, reverse = _best_move(search)
        if x < 0:
            break
        before = families[x] + families[y]
        dag[x, y] = not dag[x, y]
        _rescore(search, score, y)
        if dag[x, y]:
            _join(search, x, y)
        else:
            _retrace(search, y)
        if reverse:
            dag[y, x] = True
            _rescore(search, score, x)
            _join(search, y, x)
        if not families[x] + families[y] > before:  # the gain was rounding error
            break
    return families.sum()


@kernel
def restart_climb(
    score: Score, allowed: np.ndarray, dag: np.ndarray, restarts: int, rng: np.random.Generator
) -> float:
    """`hill_climb`, and then again from disturbed copies of the best DAG so far."""
    best, count = hill_climb(score, allowed, dag), len(dag)
    for _ in range(restarts):
        trial = dag.copy()
        for _ in range(REVERSED_NODES):
            # A node that loses all its parents lies on no cycle.
            y, fixed = int(rng.random() * count), False
            for x in range(count):
                fixed |= trial[x, y] and not allowed[x, y]
            for x in range(count):
                if trial[x, y] and not fixed:
                    room = trial[:, x].sum() + 1 < len(score.constants)
                    trial[x, y], trial[y, x] = False, allowed[y, x] and room
        reached = hill_climb(score, allowed, trial)
        if reached > best + LEAST_GAIN:
            best = reached
            for x in range(count):
                for y in range(count):
                    dag[x, y] = trial[x, y]
    return best


@kernel
def _new_search(score: Score, allowed: np.ndarray, dag: np.ndarray) -> Search:
    count = len(dag)
    incoming, possible = np.empty((count, count), np.bool_), np.empty((count, count), np.bool_)
    ancestors = np.zeros((count, (count + 63) // 64), np.int64)
    for y in range(count):
        ancestors[y, y >> 6] = 1 << (y & 63)
        for x in range(count):
            incoming[y, x] = allowed[x, y] and x != y
            possible[y, x] = incoming[y, x] or dag[x, y]
    starts, candidates = successors(possible)
    widest = 0
    for y in range(count):
        widest = max(widest, starts[y + 1] - starts[y])
    depth = min(widest + 1, len(score.constants))
    return Search(
        dag,
        incoming,
        starts,
        candidates,
        np.empty((count, depth), np.int64),
        np.empty(count, np.int64),
        ancestors,
        np.empty(count),
        np.empty((count, count)),
        np.empty(count),
        np.empty(count, np.int64),
        np.empty((depth, depth)),
        np.empty((depth + 2, widest)),
    )


@lean_kernel
def _best_move(search: Search) -> tuple[int, int, bool]:
    """The arc x→y to add, remove or reverse; x is −1 at a local optimum."""
    gains, bar = search.gains, LEAST_GAIN
    source, target, reverse = -1, -1, False
    for y in range(len(gains) - 1, -1, -1):
        if search.tops[y] > bar:
            for slot in range(search.starts[y], search.starts[y + 1]):
                x = search.candidates[slot]
                if gains[y, x] > bar and not _leads_to(search.ancestors, y, x):
                    source, target, bar = x, y, gains[y, x] + LEAST_GAIN
    for y in range(len(gains)):
        for i in range(search.sizes[y]):
            x = search.parents[y, i]
            if search.incoming[x, y] and gains[y, x] + gains[x, y] > bar:
                detour = False
                for j in range(search.sizes[y]):
                    detour |= j != i and _leads_to(search.ancestors, x, search.parents[y, j])
                if not detour:
                    source, target, reverse = x, y, True
                    bar = gains[y, x] + gains[x, y] + LEAST_GAIN
    return source, target, reverse


@lean_kernel
def _rescore(search: Search, score: Score, y: int) -> None:
    """Bring y's parents, score and gains up to date."""
    candidates = search.candidates[search.starts[y] : search.starts[y + 1]]
    parents, gains = search.parents[y], search.gains[y]
    size = 0
    for x in candidates:
        gains[x] = -np.inf
        if search.dag[x, y]:
            parents[size] = x
            size += 1
    search.sizes[y] = size
    search.families[y] = family_score(score, y, parents, size, search.work)
    if size + 1 < len(score.constants) and search.work[size, size] > 0:
        _score_additions(search, score, y, candidates)
    if size:
        _score_removals(search, score, y)
    top = -np.inf
    for x in candidates:
        if not search.incoming[y, x]:
            gains[x] = -np.inf
        top = max(top, gains[x])
    search.tops[y] = top


@lean_kernel
def _score_additions(search: Search, score: Score, y: int, candidates: np.ndarray) -> None:
    """Extend the factor of y's family by every candidate at once, which vectorises."""
    matrix, work, solved, size = score.matrix, search.work, search.solved, search.sizes[y]
    width = len(candidates)
    variances = solved[size + 1]  # each candidate's RSS on the parents
    for c in range(width):
        variances[c] = matrix[candidates[c], candidates[c]]
    for i in range(size + 1):
        node, row = search.parents[y, i] if i < size else y, solved[i]
        for c in range(width):
            row[c] = matrix[node, candidates[c]]
        extend_all(solved, i, work[i], work[i, i], width)
        if i < size:
            for c in range(width):
                variances[c] -= row[c] * row[c]

    rss, weight = work[size, size] ** -2, score.weights[size + 1]
    shared = score.constants[size + 1] - score.constants[size]
    shared -= (weight - score.weights[size]) * math.log(rss)
    least = (ALIASED * matrix[y, y] + TINY) / rss
    for c in range(width):
        x = candidates[c]
        if variances[c] > ALIASED * matrix[x, x]:
            gain = shared - weight * math.log(max(1 - solved[size, c] ** 2 / variances[c], least))
            search.gains[y, x] = (
                gain - score.volume * math.log(variances[c]) if score.volume else gain
            )


@lean_kernel
def _score_removals(search: Search, score: Score, y: int) -> None:
    """From the inverse of the family's factor, a column for each parent, without refitting."""
    work, column, size = search.work, search.solved[0], search.sizes[y]
    rss = work[size, size] ** -2 if work[size, size] else ALIASED * score.matrix[y, y] + TINY
    weight = score.weights[size - 1]
    shared = score.constants[size - 1] - score.constants[size]
    shared += (score.weights[size] - weight) * math.log(rss)
    for i in range(size):
        slope, precision = 0.0, inverse_column(work, size, i, column)
        for j in range(i, size):
            slope += column[j] * work[size, j]
        gain = shared
        if precision:  # an aliased parent explains nothing
            gain -= weight * math.log1p(slope**2 / (precision * rss))
            gain -= score.volume * math.log(precision)
        search.gains[y, search.parents[y, i]] = gain


@inline_kernel
def _leads_to(ancestors: np.ndarray, x: int, y: int) -> bool:
    return ancestors[y, x >> 6] >> (x & 63) & 1 != 0


@lean_kernel
def _join(search: Search, x: int, y: int) -> None:
    """Pass x's ancestors down a new arc x→y."""
    ancestors = search.ancestors
    for z in range(len(ancestors)):
        if _leads_to(ancestors, y, z):
            for word in range(ancestors.shape[1]):
                ancestors[z, word] |= ancestors[x, word]


@lean_kernel
def _retrace(search: Search, y: int) -> None:
    """Find anew the ancestors of y and its descendants, after y has lost a parent."""
    ancestors, below, found = search.ancestors, search.nodes, 0
    for z in range(len(ancestors)):
        if _leads_to(ancestors, y, z):
            below[found] = z
            found += 1
            for word in range(ancestors.shape[1]):
                ancestors[z, word] = 0
            ancestors[z, z >> 6] = 1 << (z & 63)
    changed = 1
    while changed:
        changed = 0
        for z in below[:found]:
            for i in range(search.sizes[z]):
                for word in range(ancestors.shape[1]):
                    above = ancestors[search.parents[z, i], word]
                    changed |= above & ~ancestors[z, word]
                    ancestors[z, word] |= above
