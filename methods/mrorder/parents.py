"""Redraw one node's parents among all the links, with the order held still.

The node has a fixed number of slots, each empty or holding a link. A slot is drawn given the rest.
"""

import math
from typing import NamedTuple

import numpy as np

from harness.stats.jit import inner_kernel, vector_kernel

from .elementary import exp, f32, log
from .links import ALIASED, Links, is_split, source_of
from .priors import FORBIDDEN, note_effect
from .state import EMPTY, State

FLOOR = f32(ALIASED)
# Without an order, the log likelihood of a gene's link is capped at this allowance plus this
# multiple of the log likelihood of its cis-predicted expression alone.
CAP_ALLOWANCE, CAP_MULTIPLE = f32(3), f32(2)


class Regression(NamedTuple):
    """One node's regression on its parents, and what each further link would add to it."""

    weight: float  # the log likelihood is -weight times the log of the residual sum of squares
    prior: np.ndarray  # each link's log weight before its fit
    rows: np.ndarray  # the parents' columns, made orthogonal, against every link
    covariance: np.ndarray  # of each link with the node, given the parents
    variance: np.ndarray  # of each link, given the parents
    overlap: np.ndarray  # of each gene with its cis prediction, given the parents
    start: np.ndarray  # `variance` and `overlap` without any parents
    late: np.ndarray  # whether each link's source comes after the node
    wanted: np.ndarray  # the chances of the best links that the order forbids
    chances: np.ndarray  # of each link, for an empty slot and for a full one; "none" is last


@inner_kernel
def new_regression(links: Links, slots: int, weight: float) -> Regression:
    size = len(links.covariance)
    start = np.empty((2, size), np.float32)
    for link in range(size):
        start[0, link] = links.covariance[link, link]
    for gene in range(links.splits):
        start[1, gene] = links.covariance[gene, links.nodes + gene]
    return Regression(
        weight,
        np.empty(size, np.float32),
        np.empty((2 * slots, size), np.float32),
        np.empty(size, np.float32),
        np.empty(size, np.float32),
        np.empty(links.splits, np.float32),
        start,
        np.empty(size, np.bool_),
        np.empty(size, np.float32),
        np.empty((2, size + 1), np.float32),
    )


@inner_kernel
def redraw_parents(
    links: Links, state: State, fit: Regression, rng: np.random.Generator, node: int
) -> None:
    """Also adds each link's chance to `state.latest`, and the parents' sizes to `state.effects`."""
    slots, places, latest = state.parents[node], state.places, state.latest[node]
    none = len(latest)
    for link in range(none):
        source = source_of(links, link)
        fit.late[link] = links.ordered and source >= 0 and places[source] > places[node]
        fit.wanted[link] = 0
    for slot in range(1, len(slots)):
        other = int(rng.random() * (slot + 1))
        slots[slot], slots[other] = slots[other], slots[slot]
    current = False  # whether the chances of an empty slot still hold
    for slot in range(len(slots)):
        held, slots[slot] = slots[slot], EMPTY
        chances = fit.chances[int(held >= 0)]
        if held >= 0 or not current:
            _fit_links(links, fit, node, slots, chances)
            if held >= 0:
                note_effect(state.effects, math.sqrt(max(2 * (chances[held] - fit.prior[held]), 0)))
            _normalise(fit.late, slots, chances, fit.wanted)
        for link in range(none):
            latest[link] += chances[link]
        draw = rng.random() - chances[none]
        for link in range(none if draw > 0 else 0):
            if chances[link] > 0:
                slots[slot] = link
                draw -= chances[link]
                if draw <= 0:
                    break
        current = (current or held < 0) and slots[slot] == held


@vector_kernel
def _fit_links(
    links: Links, fit: Regression, node: int, slots: np.ndarray, out: np.ndarray
) -> None:
    """The log posterior odds of adding each link to those in `slots`."""
    covariance, variance, overlap, prior = fit.covariance, fit.variance, fit.overlap, fit.prior
    nodes, size, weight = links.nodes, len(prior), f32(fit.weight)
    for link in range(size):
        covariance[link], variance[link] = links.covariance[node, link], fit.start[0, link]
    for gene in range(len(overlap)):
        overlap[gene] = fit.start[1, gene]
    rank = 0
    for parent in slots:
        if is_split(links, parent):
            rank = _project(links, fit, node, parent - nodes, rank)
        if parent >= 0:
            rank = _project(links, fit, node, parent, rank)

    rss = max(variance[node], FLOOR)
    for link in range(size):  # for now, `out` holds the sum of squares that a link explains
        explained = covariance[link] * covariance[link] / variance[link]
        out[link] = explained if variance[link] > FLOOR else f32(0)
    cis_covariance, cis_variance, split = covariance[nodes:], variance[nodes:], out[nodes:]
    allowance = f32(1) if links.ordered else CAP_ALLOWANCE * rss / weight
    for gene in range(len(overlap)):
        slope = overlap[gene] / max(variance[gene], FLOOR)
        c = cis_covariance[gene] - slope * covariance[gene]
        d = cis_variance[gene] - slope * overlap[gene]
        cap = allowance + CAP_MULTIPLE * split[gene]
        split[gene] = min(out[gene] + (c * c / d if d > FLOOR else f32(0)), cap)
        out[gene] = min(out[gene], cap)
    for gene in range(len(overlap), 0 if links.ordered else links.genes):
        out[gene] = 0
    inverse = f32(1) / rss
    for link in range(size):
        out[link] = prior[link] - weight * log(max(f32(1) - out[link] * inverse, FLOOR))
    for parent in slots:
        if parent >= 0:
            out[parent] = FORBIDDEN
            source = source_of(links, parent)
            if source >= 0:
                out[source] = FORBIDDEN
                if source < links.splits:
                    out[nodes + source] = FORBIDDEN
                if source < links.anchors:
                    out[nodes + links.splits + source] = FORBIDDEN


@vector_kernel
def _project(links: Links, fit: Regression, node: int, column: int, rank: int) -> int:
    """Take one more column out of all the others. Returns the new rank."""
    covariance, variance, overlap = fit.covariance, fit.variance, fit.overlap
    if variance[column] <= FLOOR:
        return rank
    row, whole = fit.rows[rank], links.covariance[column]
    scale = f32(1 / math.sqrt(variance[column]))
    for link in range(len(row)):
        row[link] = whole[link] * scale
    for i in range(rank):
        earlier = fit.rows[i]
        factor = earlier[column] * scale
        for link in range(len(row)):
            row[link] -= factor * earlier[link]
    slope, predicted = row[node], row[links.nodes :]
    for link in range(len(row)):
        covariance[link] -= slope * row[link]
        variance[link] -= row[link] * row[link]
    for gene in range(len(overlap)):
        overlap[gene] -= row[gene] * predicted[gene]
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
