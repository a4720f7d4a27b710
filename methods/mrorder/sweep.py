"""One sweep of the Markov chain over parents and causal orders, with the hidden values fixed."""

import numpy as np

from harness.stats.jit import kernel, lean_kernel

from .elementary import f32
from .families import NEGLIGIBLE, choose_shortlist, new_families, weigh_families
from .links import Links
from .orders import move_nodes
from .parents import Regression, new_regression, redraw_parents
from .priors import FORBIDDEN, take_census, weigh_links
from .state import State

SHORTLIST = 8
FEW_LINKS = 30  # up to this many, a link needs no evidence to take a free place on a shortlist


@kernel
def sweep(links: Links, state: State, rng: np.random.Generator, heat: float) -> None:
    """Redraw every node's parents and then the order. The likelihood has the power `heat`."""
    nodes, size, n, slots = links.nodes, len(links.covariance), links.n, state.parents.shape[1]
    fit = new_regression(links, slots, heat * (n - 2) / 2 * n / (n + 2))
    families, merit = new_families(nodes, SHORTLIST, slots), np.empty(size, np.float32)
    census = take_census(links, state)
    for i in range(2):
        state.effects[i] *= heat / 2
    for node in range(nodes):
        for link in range(size):
            state.latest[node, link] = 0
        if state.active[node]:
            weigh_links(links, state, census, node, fit.prior)
            redraw_parents(links, state, fit, rng, node)
            if links.ordered:
                _rate_links(links, state, fit, node, merit)
                choose_shortlist(links, families, node, merit, state.parents[node])
                weigh_families(links, families, node, state.parents[node], fit.prior, fit.weight)
    if links.ordered:
        move_nodes(links, families, rng, state.places, state.parents, state.latest)
    for node in range(nodes):
        for link in range(size):
            state.belief[node, link] = (state.belief[node, link] + state.latest[node, link]) / 2


@lean_kernel
def _rate_links(links: Links, state: State, fit: Regression, node: int, merit: np.ndarray) -> None:
    """How much each link deserves a place on the shortlist: it is likely, or its reverse is."""
    nodes, belief, usual, latest = links.nodes, state.belief, state.belief[node], state.latest[node]
    first_confounded = nodes + links.splits
    first_variant = first_confounded + links.anchors
    least = f32(2 * NEGLIGIBLE) if len(merit) <= FEW_LINKS else f32(0)
    for link in range(len(merit)):
        merit[link] = usual[link] + f32(0.3) * (fit.wanted[link] + min(latest[link], f32(1)))
    for other in range(nodes):
        split = belief[other, nodes + node] if node < links.splits else f32(0)
        merit[other] += f32(0.7) * (belief[other, node] + split)
    for other in range(links.anchors if node < links.anchors else 0):
        merit[first_confounded + other] += belief[other, first_confounded + node]
    for link in range(first_variant, len(merit)):
        if links.cis[node, link - first_variant]:  # one that is certain may as well stay fixed
            merit[link] *= f32(1.01) - min(usual[link], f32(1))
    for link in range(len(merit)):
        merit[link] = merit[link] + least if fit.prior[link] > FORBIDDEN / 2 else f32(0)
