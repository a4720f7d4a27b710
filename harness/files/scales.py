"""Standardised effects, on the scale that the generators use."""

from dataclasses import replace

import numpy as np

from harness.model import Graph

USUAL_MAF = 0.45
LEAST_NOISE = 0.02  # of a node's variance; estimated effects may claim more than all of it


def with_unit_noise(graph: Graph) -> Graph:
    """From standard deviations of each node, to those of each gene's noise, and to alleles."""
    count, variants = len(graph.names), len(graph.variants)
    effects = np.zeros((count, count))
    effects[graph.sources, graph.targets] = np.nan_to_num(graph.effects)
    # Each node's variance, 1, is the sum of all the noises times their squared total effects on it.
    totals = np.linalg.pinv(np.eye(count) - effects)
    noise = np.linalg.lstsq(totals.T**2, np.ones(count))[0]
    unit = np.sqrt(noise.clip(LEAST_NOISE))
    maf = (
        np.full(variants, USUAL_MAF)
        if graph.maf is None
        else np.nan_to_num(graph.maf, nan=USUAL_MAF)
    )
    genotypes = np.setdiff1d(np.arange(variants), graph.targets)
    unit[genotypes] = 1 / np.sqrt(2 * maf * (1 - maf))[genotypes]
    return replace(graph, effects=graph.effects * unit[graph.sources] / unit[graph.targets])
