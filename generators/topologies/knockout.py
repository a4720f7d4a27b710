"""Topologies for `data=knockout`, which reads their hints:

knockout     the gene to knock out
variances    a factor on these genes' noise variances
intercepts   every gene's; with them, no gene's intercept or variance is drawn
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from harness.errors import InputError
from harness.model import Graph
from harness.model.names import numbered, pick

from .fixed import listed

PAIR_SDS = {"low": (0.09, 0.15), "high": (0.3, 0.5)}  # G's, and X's given G
MEAN_G, INTERCEPT_X = 2.0, 1.0  # the paper does not give its own


def hinted(*, genes: Sequence[str], edges: Sequence[str], hints: Mapping[str, Any]) -> Graph:
    return replace(listed(variants=(), genes=genes, edges=edges), hints=hints)


def pair(*, relation: str, variance: str, effect: float) -> Graph:
    """G and X. The wild type has one distribution, whichever of them is the cause."""
    sd_g, sd_x = PAIR_SDS[variance]
    edge, variances, intercepts = (
        ("G", "X", True, effect),
        (sd_g**2, sd_x**2),
        (MEAN_G, INTERCEPT_X),
    )
    if relation == "upstream":
        mean_x, variance_x = INTERCEPT_X + effect * MEAN_G, (effect * sd_g) ** 2 + sd_x**2
        slope = effect * sd_g**2 / variance_x
        edge = ("X", "G", True, slope)
        variances = ((sd_g * sd_x) ** 2 / variance_x, variance_x)
        intercepts = (MEAN_G - slope * mean_x, mean_x)
    hints = {"variances": dict(zip("GX", variances)), "intercepts": dict(zip("GX", intercepts))}
    return Graph.from_edges([edge], genes="GX", hints={"knockout": "G", **hints})


def array(*, genes: int, downstream: float, upstream: float, correlated: float) -> Graph:
    """A hidden factor drives G, the genes upstream of it and the correlated ones."""
    # One fixed shuffle, so that a name does not give its gene's kind away.
    names = pick(numbered("g", genes - 1), np.random.default_rng(0).permutation(genes - 1))
    first, second, third = np.rint(np.cumsum([downstream, upstream, correlated]) * len(names))
    below, above = names[: int(first)], names[int(first) : int(second)]
    beside = names[int(second) : int(third)]
    loadings = _spread(len(above), 0.3, 2)
    edges = [("G", gene, True, np.nan) for gene in below] + [("H", "G", True, 1.0)]
    edges += [("H", gene, True, size) for gene, size in zip(above, loadings)]
    edges += [(gene, "G", True, np.sign(size) / len(above)) for gene, size in zip(above, loadings)]
    edges += [("H", gene, True, size) for gene, size in zip(beside, _spread(len(beside), 0.3, 2))]
    weights = np.concatenate([_spread(len(below), 0.2, 2), np.ones(len(edges) - len(below))])
    return Graph.from_edges(
        edges, genes=("G", *names), hidden=["H"], weights=weights, hints={"knockout": "G"}
    )


def check_array(*, downstream: float, upstream: float, correlated: float) -> None:
    if (total := round(downstream + upstream + correlated, 9)) > 1:
        raise InputError(
            f"topology.downstream, upstream and correlated are shares, but add up to {total:g}."
        )


def _spread(count: int, low: float, high: float) -> np.ndarray:
    """Evenly spaced sizes with alternating signs."""
    return np.linspace(high, low, count) * (-1.0) ** np.arange(count)
