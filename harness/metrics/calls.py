"""How much there was to find and how much a method called, for a sweep's `metrics=`."""

import numpy as np

from harness.metrics.reference import scored_pairs
from harness.model import Network, Truth


def call_counts(result: Network, truth: Truth) -> dict[str, float]:
    """`calls` counts the edges between genes, and `chance` is the AUPR of a random ranking."""
    scored = scored_pairs(truth)
    calls = np.nan if result.calls is None else (result.edges["kind"] == "gene").sum()
    return {"calls": calls, "chance": truth.graph.gene_marks[scored].mean()}
