"""Rank each gene's targets along any path."""

import numpy as np

from .posterior import Posterior

LONGEST_PATH = 5


def total_scores(posterior: Posterior, expression: np.ndarray) -> np.ndarray:
    edges = paths = posterior.edges.astype(np.float32)
    for _ in range(LONGEST_PATH - 1):
        paths = edges + (1 - edges) * np.minimum(paths @ edges, 1)
    return paths.astype(float)
