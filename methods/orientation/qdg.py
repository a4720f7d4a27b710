"""QTL-directed dependency graphs (Chaibub Neto et al. 2008), as in the qtlnet package."""

import math
from typing import Any

import numpy as np

from harness.association.correlation import correlation_of
from harness.graphs.paths import reachable
from harness.model import Dataset, Network
from harness.stats.correlation import pearson
from harness.stats.jit import boolean, kernel, lean_kernel
from harness.stats.least_squares import forward_select

from ..constraint.independence import FIXED, Settings, pair_scores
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
from .markers import candidate_markers, lod_ratio, marker_products, marker_table, shortlist

SHORTLIST = 50  # markers, from which a trait's are mapped


def qdg(
    data: Dataset,
    rng: np.random.Generator,
    *,
    alpha: float,
    runs: int,
    coding: str,
    most_markers: int,
    lod: float,
) -> Network:
    n, variants, traits = data.effective_n, data.variant_names, data.phenotype_names
    settings, correlation = Settings.of(n, FIXED, alpha), correlation_of(data, variants=False)
    skeleton, weakest, crowded = skeleton_search(correlation, settings, False)
    markers = _markers(data, most_markers, lod)
    used = np.flatnonzero(markers.any(axis=1))
    products, terms = marker_products(data, used, coding)
    joined, roots = np.zeros(products.shape, bool), terms * len(used)
    joined[roots:] = np.concatenate([markers[used]] * terms + [skeleton]).T
    marks, initial, final, bic = orient(products, n, roots, joined, runs, rng)

    # Among edges, the evidence for a direction ranks ahead of the evidence for the edge.
    scores = pair_scores(marks, np.where(skeleton, abs(final), weakest))
    details = {"lod": final, "lod_initial": initial, "arbitrary": final == 0}
    details["on_cycle"] = reachable(marks).T
    extras: dict[str, Any] = {"fit": {"bic": [bic]}}
    extras["markers"] = lambda: marker_table(markers, variants, traits)
    notes = bound_notes(crowded, settings)
    return Network(traits, marks, scores, details=details, extras=extras, notes=notes)


def _markers(data: Dataset, most: int, lod: float) -> np.ndarray:
    """A trait's instruments if they are few enough; otherwise its QTLs, by forward selection."""
    markers = candidate_markers(data)
    mapped = np.flatnonzero(markers.sum(axis=0) > (most if data.instruments else 0))
    if len(mapped):
        shortlisted = shortlist(data, markers, max(SHORTLIST, most))
        ratios = np.full(min(most, len(markers)), lod_ratio(lod, data.effective_n), float)
        for trait in mapped:
            pool = np.flatnonzero(shortlisted[:, trait])
            matrix = pearson(data.columns[np.append(pool, len(markers) + trait)])
            chosen = forward_select(matrix, len(pool), np.arange(len(pool)), 0, ratios)[0]
            markers[:, trait] = False
            markers[pool[chosen], trait] = True
    return markers


@kernel
def orient(
    products: np.ndarray,
    n: int,
    roots: int,
    joined: np.ndarray,
    runs: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """The traits' marks, each direction's LOD from markers alone and at the end, and the BIC."""
    arrows, count = new_arrows(products, n, roots, joined), len(joined) - roots
    marks = np.zeros((count, count), np.bool_)
    initial, final = np.zeros((count, count)), np.zeros((count, count))
    for slot in arrows.edges:
        _note_lod(arrows, slot, initial)
        erase(arrows, slot)
    best = np.inf
    for run in range(runs):
        _follow(arrows, initial)
        converged = _settle(arrows)
        if not converged:
            _follow(arrows, initial)
        bic = total_bic(arrows)
        if (converged or run == 0) and bic < best - rounding(n):
            best = bic
            write_marks(arrows, marks, roots)
            for slot in arrows.edges:
                head = arrows.heads[slot]
                _note_lod(arrows, slot, final)
                point(arrows, slot, head)
        shuffle(arrows.edges, rng)
    return marks, initial, final, best


@lean_kernel
def _settle(arrows: Arrows) -> bool:
    """Direct each edge in turn by its LOD given the present parents. Did that come to rest?"""
    for _ in range(MOST_SWEEPS):
        changed = False
        for slot in arrows.edges:
            head = arrows.heads[slot]
            point(arrows, slot, _lod(arrows, slot) >= 0)
            changed |= head != arrows.heads[slot]
        if not changed:
            return True
    return False


@lean_kernel
def _lod(arrows: Arrows, slot: int) -> float:
    """For the direction to this end against its reverse, in which the edge is left."""
    point(arrows, slot, boolean(True))
    change = turn(arrows, slot)
    return change / (2 * math.log(10)) if abs(change) > rounding(arrows.n) else 0.0


@lean_kernel
def _note_lod(arrows: Arrows, slot: int, lods: np.ndarray) -> None:
    x, y = arrows.nodes[slot] - arrows.roots, arrows.owners[slot] - arrows.roots
    lods[x, y] = _lod(arrows, slot)
    lods[y, x] = 0 - lods[x, y]


@lean_kernel
def _follow(arrows: Arrows, lods: np.ndarray) -> None:
    for slot in arrows.edges:
        x, y = arrows.nodes[slot] - arrows.roots, arrows.owners[slot] - arrows.roots
        point(arrows, slot, lods[x, y] >= 0)
