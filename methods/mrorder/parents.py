"""Redraw one gene's parents among all the links, with the order held still.

The gene has a fixed number of slots, each empty or holding a link. A slot is drawn given the rest.
"""

import math
from typing import NamedTuple

import numpy as np

from harness.stats.jit import kernel, vector_kernel

from .elementary import exp, f32, log
from .links import ALIASED, Links, is_split, regulator
from .priors import FORBIDDEN, note_effect

FLOOR = f32(ALIASED)
# Without an order, a link's log likelihood counts up to this much, plus this many times that of
# its regulator's inherited part alone.
UNVOUCHED, VOUCHED = f32(3), f32(2)


class Scratch(NamedTuple):
    rows: np.ndarray  # the parents' columns, made orthogonal, against every link
    covariance: np.ndarray  # of each link with the gene, given the parents
    variance: np.ndarray
    overlap: np.ndarray  # of each regulator with its inherited part, given the parents
    late: np.ndarray  # whether each link's regulator comes after the gene
    wanted: np.ndarray  # the chances of the best links that the order forbids
    chances: np.ndarray  # of each link, for an empty slot and for a full one; "none" is last


@kernel
def new_scratch(links: Links, slots: int) -> Scratch:
    size = len(links.correlation)
    return Scratch(
        np.empty((2 * slots, size), np.float32),
        np.empty(size, np.float32),
        np.empty(size, np.float32),
        np.empty(links.splits, np.float32),
        np.empty(size, np.bool_),
        np.empty(size, np.float32),
        np.empty((2, size + 1), np.float32),
    )


@kernel
def redraw_parents(
    links: Links,
    scratch: Scratch,
    rng: np.random.Generator,
    gene: int,
    slots: np.ndarray,
    places: np.ndarray,
    ordered: bool,
    prior: np.ndarray,
    weight: float,
    belief: np.ndarray,
    effects: np.ndarray,
) -> None:
    """Add each link's chance to `belief`, and the parents' sizes to `effects`."""
    none = len(prior)
    for link in range(none):
        source = regulator(links, link)
        scratch.late[link] = ordered and source >= 0 and places[source] > places[gene]
        scratch.wanted[link] = 0
    for slot in range(1, len(slots)):
        other = int(rng.random() * (slot + 1))
        slots[slot], slots[other] = slots[other], slots[slot]
    current = False  # whether the chances of an empty slot still hold
    for slot in range(len(slots)):
        held, slots[slot] = slots[slot], -1
        chances = scratch.chances[int(held >= 0)]
        if held >= 0 or not current:
            _fit_links(links, scratch, gene, slots, prior, weight, ordered, chances)
            if held >= 0:
                note_effect(effects, math.sqrt(max(2 * (chances[held] - prior[held]), 0)))
            _normalise(scratch.late, slots, chances, scratch.wanted)
        for link in range(none):
            belief[link] += chances[link]
        ticket = rng.random() - chances[none]
        for link in range(none if ticket > 0 else 0):
            if chances[link] > 0:
                slots[slot] = link
                ticket -= chances[link]
                if ticket <= 0:
                    break
        current = (current or held < 0) and slots[slot] == held


@vector_kernel
def _fit_links(
    links: Links,
    scratch: Scratch,
    gene: int,
    slots: np.ndarray,
    prior: np.ndarray,
    weight: float,
    ordered: bool,
    out: np.ndarray,
) -> None:
    """The log posterior odds of adding each link to those in `slots`."""
    correlation, genes = links.correlation, links.genes
    covariance, variance, overlap = scratch.covariance, scratch.variance, scratch.overlap
    size = len(prior)
    for link in range(size):
        covariance[link], variance[link] = correlation[gene, link], 1
    for a in range(len(overlap)):
        overlap[a] = links.fits[a]
    rank = 0
    for parent in slots:
        if is_split(links, parent):
            rank = _project(links, scratch, gene, parent - genes, rank)
        if parent >= 0:
            rank = _project(links, scratch, gene, parent, rank)

    left = f32(1) / max(variance[gene], FLOOR)
    inherited, spread = covariance[genes:], variance[genes:]
    for link in range(size):
        gain = covariance[link] * covariance[link] / variance[link]
        out[link] = gain if variance[link] > FLOOR else f32(0)
    split = out[genes:]
    for a in range(len(overlap)):
        slope = overlap[a] / max(variance[a], FLOOR)
        c, d = inherited[a] - slope * covariance[a], spread[a] - slope * overlap[a]
        limit = f32(1) if ordered else VOUCHED * split[a] + UNVOUCHED / (f32(weight) * left)
        split[a] = min(out[a] + (c * c / d if d > FLOOR else f32(0)), limit)
        out[a] = min(out[a], limit)
    for a in range(len(overlap), 0 if ordered else genes):
        out[a] = 0
    for link in range(size):
        out[link] = prior[link] - f32(weight) * log(max(f32(1) - out[link] * left, FLOOR))
    for parent in slots:
        if parent >= 0:
            out[parent] = FORBIDDEN
            source = regulator(links, parent)
            if source >= 0:
                out[source] = FORBIDDEN
                if source < links.splits:
                    out[genes + source] = FORBIDDEN
                if source < links.anchors:
                    out[genes + links.splits + source] = FORBIDDEN


@vector_kernel
def _project(links: Links, scratch: Scratch, gene: int, column: int, rank: int) -> int:
    """Take one more column out of all the others. Returns the new rank."""
    covariance, variance, overlap = scratch.covariance, scratch.variance, scratch.overlap
    if variance[column] <= FLOOR:
        return rank
    row, whole = scratch.rows[rank], links.correlation[column]
    scale = f32(1 / math.sqrt(variance[column]))
    for link in range(len(row)):
        row[link] = whole[link] * scale
    for i in range(rank):
        earlier = scratch.rows[i]
        factor = earlier[column] * scale
        for link in range(len(row)):
            row[link] -= factor * earlier[link]
    slope, inherited = row[gene], row[links.genes :]
    for link in range(len(row)):
        covariance[link] -= slope * row[link]
        variance[link] -= row[link] * row[link]
    for a in range(len(overlap)):
        overlap[a] -= row[a] * inherited[a]
    return rank + 1


@vector_kernel
def _normalise(late: np.ndarray, slots: np.ndarray, odds: np.ndarray, wanted: np.ndarray) -> None:
    """Turn log odds into one slot's chances, in place."""
    none = len(late)
    empty = 0
    for parent in slots:
        empty += parent < 0
    odds[none] = math.log(empty)  # a link could lie in any empty slot
    top, best, favourite = odds[none], f32(-5), -1
    for link in range(none):
        if odds[link] > min(top, best):
            if not late[link]:
                top = max(top, odds[link])
            elif odds[link] > best:
                best, favourite = odds[link], link
    if favourite >= 0:
        wanted[favourite] = max(wanted[favourite], 1 / (1 + math.exp(-best)))
    total = odds[none] = exp(odds[none] - top)
    for link in range(none):
        odds[link] = f32(0) if late[link] else exp(min(odds[link] - top, f32(0)))
        total += odds[link]
    scale = f32(1) / total
    for link in range(none + 1):
        odds[link] *= scale
