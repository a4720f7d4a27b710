"""A QPSO-like orientation of MRPC's skeleton, after the abstract of Wang & van Eeuwijk (2014)."""

import numpy as np

from harness.association.correlation import correlation_of
from harness.graphs.orientation import equivalence_class
from harness.graphs.paths import Walk, leads_to, new_walk
from harness.model import Dataset, Network
from harness.stats.jit import integer, kernel, lean_kernel

from ..constraint.independence import LOND, Settings, pair_scores
from ..constraint.network import bound_notes
from .arrows import (
    MOST_SWEEPS,
    Arrows,
    erase,
    new_arrows,
    point,
    rounding,
    shuffle,
    skeleton_search,
    total_bic,
    turn,
    write_marks,
)

MOST_ENUMERATED = 12  # edges around one edge


def qpso(
    data: Dataset, rng: np.random.Generator, *, fdr: float, restarts: int, beta: float
) -> Network:
    correlation = correlation_of(data, beta=beta)
    n, variants = data.effective_n, len(data.variant_names)
    settings = Settings.of(n, LOND, fdr)
    marks, weakest, crowded = skeleton_search(correlation, settings, True)
    orient(correlation, n, variants, marks, restarts, rng)
    shared = equivalence_class(marks, variants)
    details = {"undetermined": shared & shared.T}
    scores, notes = pair_scores(marks, weakest), bound_notes(crowded, settings)
    return Network(data.names, marks, scores, variants, details=details, notes=notes)


@kernel
def orient(
    correlation: np.ndarray,
    n: int,
    variants: int,
    marks: np.ndarray,
    restarts: int,
    rng: np.random.Generator,
) -> None:
    """Direct a skeleton's `marks` in place. An edge between two variants stays undirected."""
    count = len(marks)
    arrows = new_arrows(correlation, n, variants, marks)
    walk = new_walk(arrows.starts, arrows.nodes, arrows.heads)  # from each trait to its parents
    local, best = np.empty(2 * count, np.int64), np.inf
    for variant in range(variants):
        walk.seen[variant] = True
        for y in range(variants, count):
            marks[y, variant] = False
    for _ in range(restarts):
        _descend(arrows, walk, local, rng)
        bic = total_bic(arrows)
        if bic < best - rounding(n):
            best = bic
            write_marks(arrows, marks, integer(0))


@lean_kernel
def _descend(arrows: Arrows, walk: Walk, local: np.ndarray, rng: np.random.Generator) -> None:
    """From no directions, give each edge's surroundings their best ones until nothing changes."""
    for edge in arrows.edges:
        erase(arrows, edge)
    for sweep in range(MOST_SWEEPS):
        shuffle(arrows.edges, rng)
        changed = sweep == 0
        for edge in arrows.edges:
            size = 0
            for y in (arrows.nodes[edge], arrows.owners[edge]):
                for slot in range(arrows.starts[y], arrows.starts[y + 1]):
                    if arrows.nodes[slot] >= arrows.roots and slot != edge:
                        local[size], size = slot, size + 1
                        if not (arrows.heads[slot] or arrows.heads[arrows.mirrors[slot]]):
                            point(arrows, slot, rng.random() < 0.5)
                            if _cyclic(arrows, walk, slot):
                                turn(arrows, slot)
            if size > MOST_ENUMERATED:
                changed |= _turn_singly(arrows, walk, local[:size])
            else:
                changed |= _enumerate(arrows, walk, edge, local[:size], sweep == 0, rng)
        if not changed:
            return


@lean_kernel
def _enumerate(
    arrows: Arrows, walk: Walk, edge: int, local: np.ndarray, first: bool, rng: np.random.Generator
) -> bool:
    """Adopt the best acyclic directions of the `local` edges, trying all in Gray code order.

    A tie is broken at random on the `first` sweep, and later in favour of the present directions.
    """
    tie = rounding(arrows.n)
    change = least = 0.0
    turned, best, ties = 0, 0, 1
    for step in range(1, 1 << len(local)):
        i = 0
        while not step >> i & 1:
            i += 1
        change += turn(arrows, local[i])
        turned ^= 1 << i
        if change < (least + tie if first else least - tie) and not _cyclic(arrows, walk, edge):
            ties = 1 if change < least - tie else ties + 1
            if ties == 1 or rng.random() * ties < 1:
                best, least = turned, change
    for i in range(len(local)):
        if (turned ^ best) >> i & 1:
            turn(arrows, local[i])
    return best != 0


@lean_kernel
def _turn_singly(arrows: Arrows, walk: Walk, local: np.ndarray) -> bool:
    """Apply the best legal reversal among the `local` edges while one gains."""
    changed = False
    while True:
        best, least = -1, -rounding(arrows.n)
        for slot in local:
            change = turn(arrows, slot)
            if change < least and not _cyclic(arrows, walk, slot):
                best, least = slot, change
            point(arrows, slot, not arrows.heads[slot])
        if best < 0:
            return changed
        turn(arrows, best)
        changed = True


@lean_kernel
def _cyclic(arrows: Arrows, walk: Walk, edge: int) -> bool:
    """Whether either end of an edge is its own ancestor."""
    x, y = arrows.nodes[edge], arrows.owners[edge]
    return leads_to(walk, x, x) or leads_to(walk, y, y)
