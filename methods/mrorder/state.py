"""Where one Markov chain stands."""

from typing import NamedTuple

import numpy as np

from .links import Links

MOST_PARENTS = 20
EMPTY = -1  # a slot without a parent


class State(NamedTuple):
    """Each array but `effects` has a row for each node."""

    parents: np.ndarray  # slots, each holding a link or EMPTY
    places: np.ndarray  # in (0, 1), which give the causal order
    active: np.ndarray  # true of the genes, and of the activities that are in use
    latest: np.ndarray  # each link's probability in the last sweep
    belief: np.ndarray  # and in the last few, from which the priors are learnt
    effects: np.ndarray  # the tally of `note_effect`


def new_state(links: Links, rng: np.random.Generator) -> State:
    nodes, size = links.nodes, len(links.covariance)
    slots = max(1, min(MOST_PARENTS, links.n // 5, nodes - 1 + links.cis.shape[1]))
    return State(
        parents=np.full((nodes, slots), EMPTY),
        places=rng.random(nodes),
        active=np.arange(nodes) < links.genes,
        latest=np.zeros((nodes, size), np.float32),
        belief=np.zeros((nodes, size), np.float32),
        effects=np.zeros(2),
    )
