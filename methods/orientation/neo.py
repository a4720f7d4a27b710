"""Network edge orienting (Aten et al. 2008): local structural equation models for each pair."""

import math

import numpy as np

from harness.association.correlation import correlation_of
from harness.errors import Unsuitable
from harness.model import Dataset, Network
from harness.stats.jit import inner_kernel, integer, kernel
from harness.stats.least_squares import (
    coefficients,
    factorise,
    forward_select,
    log_determinant,
    residual,
)
from harness.stats.tails import log_chi2_tail

from ..constraint.independence import FIXED, Settings
from ..constraint.network import bound_notes
from .arrows import skeleton_search
from .markers import candidate_markers, strongest

BEST_MARKERS = 4  # of each trait
MOST_ANCHORS = 6
WEAKEST_ANCHOR = 0.1
SKELETON_LEVEL = 0.005  # as QDG's
CPA, OCA = range(2)


def neo(
    data: Dataset,
    *,
    pairs: str,
    correlation: float,
    oca: float,
    cpa: float,
    fit: float,
    undecided: str,
    model_df: bool,
    beta: float,
) -> Network:
    matrix, variants = correlation_of(data, beta=beta), len(data.variant_names)
    markers = strongest(candidate_markers(data), matrix[:variants, variants:], BEST_MARKERS)
    strength = abs(matrix[variants:, variants:])
    np.fill_diagonal(strength, 0)
    notes: tuple[str, ...] = ()
    if pairs == "pc":
        settings = Settings.of(data.effective_n, FIXED, SKELETON_LEVEL)
        scored, _, crowded = skeleton_search(matrix[variants:, variants:].copy(), settings, False)
        notes = bound_notes(crowded, settings)
    else:
        scored = strength >= correlation if pairs == "correlated" else _interacting(data)
    leo, p = score_pairs(matrix, data.effective_n, markers.T.copy(), scored, model_df)

    lead = np.where(np.isnan(leo[OCA]), leo[CPA], leo[OCA])
    anchored = ~np.isnan(lead)
    passed = ((leo[OCA] >= oca) & (p[OCA] > fit)) | ((leo[CPA] >= cpa) & (p[CPA] > fit))
    ahead = lead > lead.T
    calls = ahead if undecided == "force" else passed & (ahead | ~passed.T)
    scores = np.where(anchored, calls + 1.5 + lead / (2 + 2 * abs(lead)), strength)
    tested = anchored | ~scored
    if undecided == "undirected":
        calls, tested = scored & ~calls.T & (strength > 0), None
    details = {"leo_oca": leo[OCA], "leo_cpa": leo[CPA], "p_oca": p[OCA], "p_cpa": p[CPA]}
    return Network(data.phenotype_names, calls, scores, tested=tested, details=details, notes=notes)


def _interacting(data: Dataset) -> np.ndarray:
    index = {gene: node for node, gene in enumerate(data.phenotype_names)}
    joined = np.zeros((len(index), len(index)), bool)
    for a, b in data.interactome or ():
        if a in index and b in index and a != b:
            joined[index[a], index[b]] = True
    if not joined.any():
        raise Unsuitable("neo with pairs=interactome needs an interactome that joins these genes.")
    return joined | joined.T


@kernel
def score_pairs(
    matrix: np.ndarray, n: int, markers: np.ndarray, scored: np.ndarray, model_df: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Each direction's LEO.NB score and its model's p-value, by CPA and by OCA; NaN if it has none.

    `markers` is a mask of traits by variants.
    """
    count, variants = markers.shape
    leo, p = np.full((2, count, count), np.nan), np.full((2, count, count), np.nan)
    lists = [[m for m in range(variants) if markers[y, m]] for y in range(count)]
    for i in range(count):
        for j in range(i + 1, count):
            if not scored[i, j]:
                continue
            a, b = variants + i, variants + j
            pool = lists[i] + [m for m in lists[j] if not markers[i, m]]
            of_a, of_b = _anchors(matrix, n, a, b, pool), _anchors(matrix, n, b, a, pool)
            for x, y, own, other in ((i, j, of_a, of_b), (j, i, of_b, of_a)):
                if len(own):
                    fits = common_anchor_fits(matrix, n, variants + x, variants + y, own, model_df)
                    leo[CPA, x, y], p[CPA, x, y] = _lead(fits, integer(0))
                    if not len(other):
                        leo[CPA, y, x], p[CPA, y, x] = _lead(fits, 1 if fits[1] > fits[3] else 3)
            if len(of_a) and len(of_b):
                fits = orthogonal_anchor_fits(matrix, n, a, b, of_a, of_b)
                leo[OCA, i, j], p[OCA, i, j] = _lead(fits, integer(0))
                leo[OCA, j, i], p[OCA, j, i] = _lead(fits, integer(1))
    return leo, p


@kernel
def common_anchor_fits(
    matrix: np.ndarray, n: int, a: int, b: int, anchors: np.ndarray, model_df: bool
) -> np.ndarray:
    """ln p of M→A→B, M→B→A, A←M→B, M→A←B and M→B←A."""
    none, only_a, only_b = anchors[:0], np.full(1, a), np.full(1, b)
    a_on_m, b_on_m = _log_rss(matrix, a, anchors, none), _log_rss(matrix, b, anchors, none)
    unshared, saturated = (
        _log_rss(matrix, b, none, only_a),
        a_on_m + _log_rss(matrix, b, anchors, only_a),
    )
    misfits = (
        a_on_m + unshared,
        b_on_m + unshared,
        a_on_m + b_on_m,
        _log_rss(matrix, a, anchors, only_b),
        _log_rss(matrix, b, anchors, only_a),
    )
    fits = np.empty(5)
    for model in range(5):
        df = len(anchors) if model_df and model != 2 else 1
        fits[model] = log_chi2_tail((n - 1) * (misfits[model] - saturated), df)
    return fits


@kernel
def orthogonal_anchor_fits(
    matrix: np.ndarray, n: int, a: int, b: int, of_a: np.ndarray, of_b: np.ndarray
) -> np.ndarray:
    """ln p of A→B, B→A, every anchor causing both, and a hidden confounder."""
    none, only_a, only_b, both = of_a[:0], np.full(1, a), np.full(1, b), _joined(of_a, of_b)
    a_on_both = _log_rss(matrix, a, both, none)
    saturated = a_on_both + _log_rss(matrix, b, both, only_a)
    saturated += _log_det(matrix, both) - _log_det(matrix, of_a) - _log_det(matrix, of_b)
    misfits = (
        _log_rss(matrix, a, of_a, none) + _log_rss(matrix, b, of_b, only_a),
        _log_rss(matrix, b, of_b, none) + _log_rss(matrix, a, of_a, only_b),
        a_on_both + _log_rss(matrix, b, both, none),
        _correlated_errors(matrix, _joined(both, _joined(only_a, only_b)), len(of_a)),
    )
    fits = np.empty(4)
    for model in range(4):
        df = len(of_a) * len(of_b) + (1 if model == 2 else len(both))
        fits[model] = log_chi2_tail((n - 1) * (misfits[model] - saturated), df)
    return fits


@inner_kernel
def _anchors(matrix: np.ndarray, n: int, y: int, rival: int, pool: list[int]) -> np.ndarray:
    """Of the markers that correlate more with y than with its rival, those that AIC keeps."""
    nearer = [m for m in pool if abs(matrix[y, m]) > max(abs(matrix[rival, m]), WEAKEST_ANCHOR)]
    ratios = np.full(MOST_ANCHORS, math.exp(2 / n))
    ratios[0] = 0  # the best is always kept
    return forward_select(matrix, y, np.array(nearer), integer(0), ratios)[0]


@inner_kernel
def _correlated_errors(matrix: np.ndarray, rows: np.ndarray, split: int) -> float:
    """ln|error covariance| of the last two `rows`, on the anchors before and after `split`.

    Each in turn is regressed on its anchors and the other's error, which ends at the same maximum
    as seemingly unrelated regression.
    """
    error = len(rows)
    local, work = np.zeros((error + 1, error + 1)), np.empty((error, error))
    for i in range(error):
        for j in range(error):
            local[i, j] = matrix[rows[i], rows[j]]
    nodes, slopes, log_det = np.empty(error, np.int64), np.empty(error), np.inf
    for step in range(500):
        y = error - 2 + step % 2
        first, size = (split, error - 2 - split) if step % 2 else (0, split)
        for i in range(size):
            nodes[i] = first + i
        nodes[size] = error
        rss = residual(local, y, nodes, size + 1, work)
        if step:
            previous, log_det = log_det, math.log(rss * local[error, error])
            if not previous - log_det > 1e-12:
                break
        coefficients(work, size + 1, slopes)
        for j in range(error + 1):
            value = local[y, j]
            for i in range(size):
                value -= slopes[i] * local[first + i, j]
            local[error, j] = local[j, error] = value
    return log_det


@inner_kernel
def _lead(fits: np.ndarray, model: int) -> tuple[float, float]:
    """log10 of one model's p-value over the best of the others, and that p-value."""
    rival = -np.inf
    for other in range(len(fits)):
        rival = rival if other == model else max(rival, fits[other])
    return (fits[model] - rival) / math.log(10), math.exp(fits[model])


@inner_kernel
def _log_rss(matrix: np.ndarray, y: int, anchors: np.ndarray, traits: np.ndarray) -> float:
    """ln of y's residual variance."""
    nodes = _joined(anchors, traits)
    work = np.empty((len(nodes) + 1, len(nodes) + 1))
    return math.log(residual(matrix, y, nodes, len(nodes), work))


@inner_kernel
def _log_det(matrix: np.ndarray, nodes: np.ndarray) -> float:
    work = np.empty((len(nodes), len(nodes)))
    factorise(matrix, nodes, len(nodes), work)
    return log_determinant(work, len(nodes))


@inner_kernel
def _joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    joined = np.empty(len(first) + len(second), np.int64)
    for i in range(len(joined)):
        joined[i] = first[i] if i < len(first) else second[i - len(first)]
    return joined
