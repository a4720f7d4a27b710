"""The DREAM challenges' own scoring rule, in which only the order of a list's rows counts."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from harness.model import Truth


def dream_scores(sources: Sequence[str], targets: Sequence[str], truth: Truth) -> dict[str, float]:
    """For a list of ordered pairs, best first. Repeats and pairs outside the truth are left out."""
    genes = pd.Index(truth.graph.genes)
    scored = ~np.eye(len(genes), dtype=bool)
    if truth.known is not None:
        scored &= truth.known
    rows, columns = genes.get_indexer(sources), genes.get_indexer(targets)
    inside = (rows >= 0) & (columns >= 0) & scored[rows, columns]
    listed = pd.unique((rows * len(genes) + columns)[inside])
    true = truth.graph.gene_marks & scored
    auroc, aupr = dream_areas(true.ravel()[listed], int(true.sum()), int(scored.sum()))
    return {"dream_auroc": auroc, "dream_aupr": aupr}


def dream_areas(hits: np.ndarray, positives: int, pairs: int) -> tuple[float, float]:
    """Trapezoid sums over ranks. Each unlisted rank is an equal share of the missing hits."""
    if not 0 < positives < pairs:
        return np.nan, np.nan
    unlisted = pairs - len(hits)
    share = (positives - hits.sum()) / max(unlisted, 1)
    found = np.concatenate([[0], hits, np.full(unlisted, share)]).cumsum()
    ranks = np.arange(pairs + 1)
    auroc = np.trapezoid(found, ranks - found) / positives / (pairs - positives)
    # The curve starts at rank 1, so even a perfect list spans only positives - 1 hits.
    area = np.trapezoid(found[1:] / ranks[1:], found[1:])
    return float(auroc), float(area / (positives - 1)) if positives > 1 else np.nan
