"""Greedy search over DAGs: apply the best addition, deletion or reversal until none gains."""

import math
from typing import NamedTuple

import numpy as np

from harness.graphs.paths import successors
from harness.stats.correlation import ALIASED
from harness.stats.family_scores import Score, family_score
from harness.stats.jit import inline_kernel, inner_kernel, kernel, lean_kernel
from harness.stats.least_squares import TINY, extend_all, inverse_column

LEAST_GAIN = 1e-8  # moves that differ by less are tied
REVERSED_NODES = 3  # nodes whose arcs a restart turns round
KEPT_FAMILIES = 16  # for each node; restarts meet the same ones again and again
MIXER = np.uint64(6364136223846793005)  # hashes a family to 64 bits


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
    gainful: np.ndarray  # the x with a positive gain for y are the first tallies[y] of its row
    tallies: np.ndarray
    keys: np.ndarray  # the hashes of families that have been scored
    kept: np.ndarray  # for each of those: its gains by candidate, and last its score
    nodes: np.ndarray  # this and the rest are scratch space
    work: np.ndarray
    solved: np.ndarray


@kernel
def hill_climb(score: Score, allowed: np.ndarray, dag: np.ndarray) -> float:
    """Improve `dag` in place, using only the arcs x→y with allowed[x, y], and return its score.

    An arc of `dag` that is not allowed is fixed: it is never removed or reversed. Of two tied
    directions, the lower node becomes the cause.
    """
    return _climb(_new_search(score, allowed, dag), score)


@kernel
def restart_climb(
    score: Score, allowed: np.ndarray, dag: np.ndarray, restarts: int, rng: np.random.Generator
) -> float:
    """`hill_climb`, and then again from disturbed copies of the best DAG so far."""
    trial, best, count = dag.copy(), -np.inf, len(dag)
    search = _new_search(score, allowed, trial)
    for attempt in range(restarts + 1):
        for _ in range(REVERSED_NODES if attempt else 0):
            # A node that loses all its parents lies on no cycle.
            y, fixed = int(rng.random() * count), False
            for x in range(count):
                fixed |= trial[x, y] and not allowed[x, y]
            for x in range(count):
                if trial[x, y] and not fixed:
                    room = trial[:, x].sum() + 1 < len(score.constants)
                    trial[x, y], trial[y, x] = False, allowed[y, x] and room
        reached = _climb(search, score)
        if not attempt or reached > best + LEAST_GAIN:
            best = reached
            _copy(trial, dag)
        else:
            _copy(dag, trial)
    return best


@inner_kernel
def _new_search(score: Score, allowed: np.ndarray, dag: np.ndarray) -> Search:
    count = len(dag)
    incoming, possible = np.empty((count, count), np.bool_), np.empty((count, count), np.bool_)
    for y in range(count):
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
        candidates.astype(np.uint32),  # an unsigned index needs no test for wrapping round
        np.empty((count, depth), np.uint32),
        np.empty(count, np.int64),
        np.empty((count, (count + 63) // 64), np.int64),
        np.empty(count),
        np.empty((count, count)),
        np.empty((count, widest), np.uint32),
        np.empty(count, np.int64),
        np.zeros(KEPT_FAMILIES * count, np.uint64),
        np.empty((KEPT_FAMILIES * count, widest + 1)),
        np.empty(count, np.int64),
        np.empty((depth, depth)),
        np.empty((depth + 2, widest)),
    )


@lean_kernel
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for x in range(len(source)):
        for y in range(len(source)):
            target[x, y] = source[x, y]


@lean_kernel
def _climb(search: Search, score: Score) -> float:
    """From `search.dag` as it stands to a local optimum, whose score is returned."""
    dag, families = search.dag, search.families
    for y in range(len(dag)):
        _rescore(search, score, y)
        search.nodes[y] = y
    _trace(search, search.nodes)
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
    total = 0.0
    for family in families:
        total += family
    return total


@lean_kernel
def _best_move(search: Search) -> tuple[int, int, bool]:
    """The arc x→y to add, remove or reverse; x is −1 at a local optimum."""
    gains, bar = search.gains, LEAST_GAIN
    source, target, reverse = -1, -1, False
    for y in range(len(gains) - 1, -1, -1):
        for i in range(search.tallies[y]):
            x = search.gainful[y, i]
            if (gains[y, x] > bar) & (not _leads_to(search.ancestors, y, x)):
                source, target, bar = x, y, gains[y, x] + LEAST_GAIN
    for y in range(len(gains)):
        for i in range(search.sizes[y]):
            x = search.parents[y, i]
            if search.incoming[x, y] & (gains[y, x] + gains[x, y] > bar):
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
    size, key = 0, np.uint64(y + 1) * MIXER
    for x in candidates:
        if search.dag[x, y]:
            search.parents[y, size] = x
            size, key = size + 1, (key + np.uint64(x + 1)) * MIXER
    search.sizes[y] = size
    slot = np.int64(key >> np.uint64(32)) * len(search.keys) >> 32
    kept, gains = search.kept[slot], search.gains[y]
    if search.keys[slot] != key:
        search.keys[slot] = key
        _score_family(search, score, y, candidates, kept)
    tally = 0
    for c in range(len(candidates)):
        gains[candidates[c]], search.gainful[y, tally] = kept[c], candidates[c]
        tally += kept[c] > LEAST_GAIN
    search.tallies[y], search.families[y] = tally, kept[-1]


@lean_kernel
def _score_family(
    search: Search, score: Score, y: int, candidates: np.ndarray, kept: np.ndarray
) -> None:
    size, gains = search.sizes[y], search.gains[y]
    for x in candidates:
        gains[x] = -np.inf
    kept[-1] = family_score(score, y, search.parents[y], size, search.work)
    if size + 1 < len(score.constants) and search.work[size, size] > 0:
        _score_additions(search, score, y, candidates)
    if size:
        _score_removals(search, score, y)
    for c in range(len(candidates)):
        kept[c] = gains[candidates[c]] if search.incoming[y, candidates[c]] else -np.inf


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
    found = 0
    for z in range(len(search.nodes)):
        search.nodes[found] = z
        found += _leads_to(search.ancestors, y, z)
    _trace(search, search.nodes[:found])


@lean_kernel
def _trace(search: Search, nodes: np.ndarray) -> None:
    """Find the ancestors of these nodes, given those of all the others."""
    ancestors = search.ancestors
    for word in range(ancestors.shape[1]):
        for z in nodes:
            ancestors[z, word] = (z >> 6 == word) << (z & 63)
        changed = 1
        while changed:
            changed = 0
            for z in nodes:
                bits = ancestors[z, word]
                for i in range(search.sizes[z]):
                    bits |= ancestors[search.parents[z, i], word]
                changed |= bits ^ ancestors[z, word]
                ancestors[z, word] = bits
