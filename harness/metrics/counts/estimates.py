"""Compare a network's effects, standard errors and p-values with the true effects."""

from __future__ import annotations

from typing import Any

import numpy as np

from harness.metrics.definition import LEVEL
from harness.metrics.summary import Z95
from harness.metrics.tally import Tally
from harness.model import Network, Truth


def count_estimates(
    network: Network, truth: Truth, genes: np.ndarray, tally: Tally | None
) -> dict[str, float]:
    """Fields of `Counts`. `genes` holds the truth's number for each of the network's genes."""
    first, details = network.variants, network.details
    judged = ~np.eye(len(genes), dtype=bool)
    if network.tested is not None:
        judged &= network.tested[first:, first:]
    if truth.known is not None:
        judged &= truth.known[genes[:, None], genes]
    sources, targets = judged.nonzero()
    pairs, true_pairs = (sources + first, targets + first), (genes[sources], genes[targets])
    total = network.effect_kind == "total"
    certain = total or truth.effect_kind == "direct"  # a total effect need not be a direct one
    if tally and certain and network.probabilities and network.scores is not None:
        scores, edges = network.scores[pairs], truth.gene_paths if total else truth.graph.gene_marks
        given = ~np.isnan(scores)
        tally.add_probabilities(scores[given], edges[true_pairs][given])

    sized = "effect" in details and "standardised" not in details  # else not on the truth's scale
    if not (sized or "p" in details):
        return {}
    true = (truth.total_effects if total else truth.direct_effects)[true_pairs]
    counts: dict[str, Any] = {}
    if sized:
        effects = details["effect"][pairs]
        given = ~np.isnan(effects)
        errors = (effects - true)[given]
        counts = {"estimates": len(errors), "error": errors.sum(), "squared_error": errors @ errors}
        if "se" in details and not np.isnan(counts["error"]):
            margins = Z95 * details["se"][pairs][given]
            counts["intervals"] = np.count_nonzero(~np.isnan(margins))
            counts["covered"] = np.count_nonzero(abs(errors) <= margins)
    if "p" in details:
        p = details["p"][pairs].astype(float)
        given = ~np.isnan(p)
        p, real = p[given], true[given] != 0
        counts["null_tests"] = np.count_nonzero(~real)
        counts["null_rejections"] = np.count_nonzero(p[~real] < LEVEL)
        if certain:
            counts["effect_tests"] = np.count_nonzero(real)
            counts["effect_rejections"] = np.count_nonzero(p[real] < LEVEL)
            if tally:
                tally.add_p_values(p, real)
    return counts
