"""The PC algorithm and its conservative form, with the graphs that pcalg gives."""

import numpy as np

from harness.association.correlation import correlation_of
from harness.errors import Unsuitable
from harness.graphs.orientation import apply_meek_rules, direct, triple_key
from harness.model import Dataset, Network
from harness.stats.jit import boolean, integer, kernel

from ..knowledge import orient_by_prior
from .independence import FIXED, Tests, dependent, new_tests, pair_scores
from .network import searched_network
from .skeleton import Skeleton, find_skeleton, in_sepset, neighbours

MOST_NEIGHBOURS = 24
TOO_DENSE = (
    f"conservative PC tests every subset of a node's neighbours; one has over {MOST_NEIGHBOURS}"
)


def pc(
    data: Dataset, *, conservative: bool, alpha: float, variants_first: bool, beta: float
) -> Network:
    roots = len(data.variant_names) if variants_first else 0
    correlation = correlation_of(data, beta=beta)
    arguments = correlation, data.effective_n, roots, alpha, conservative
    network = searched_network(data, search, *arguments)
    if data.prior is not None and not conservative:
        assert network.calls is not None and network.scores is not None
        orient_by_prior(data, network.calls)
        strength = network.scores % 1
        network.scores = pair_scores(network.calls, strength / (1 - strength))
    return network


@kernel
def search(
    correlation: np.ndarray, n: int, roots: int, alpha: float, conservative: bool, logged: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """No edge is directed into the first `roots` nodes."""
    tests = new_tests(correlation, n, integer(FIXED), alpha, logged)
    skeleton = find_skeleton(tests, boolean(False))
    weakest = tests.weakest.copy()  # so that both forms score a pair by the same tests
    count = len(correlation)
    marks = skeleton.adjacent.copy()
    ambiguous = [0 for _ in range(0)]
    for y in range(roots, count):
        around = neighbours(skeleton, y)
        for x in around:
            if x < roots:
                direct(marks, x, y)
            for z in around:
                if z <= x or skeleton.adjacent[x, z]:
                    continue
                with_y = in_sepset(skeleton, y, x, z)
                without_y = not with_y
                if conservative:
                    with_y, without_y = _separating_sets(tests, skeleton, x, y, z)
                if with_y == without_y:
                    ambiguous.append(triple_key(count, x, y, z))
                elif without_y:
                    direct(marks, x, y)
                    direct(marks, z, y)
    apply_meek_rules(marks, roots, np.array(ambiguous))
    return marks, pair_scores(marks, weakest), np.array(tests.log)


@kernel
def _separating_sets(tests: Tests, skeleton: Skeleton, x: int, y: int, z: int) -> tuple[bool, bool]:
    """Does a subset of x's or z's neighbours separate them with y in it, and one without y?"""
    with_y = without_y = False
    for end in (x, z):
        around = neighbours(skeleton, end)
        if len(around) > MOST_NEIGHBOURS:
            raise Unsuitable(TOO_DENSE)
        for subset in range(1 << len(around)):
            size, holds_y = 0, False
            for position in range(len(around)):
                if subset >> position & 1:
                    tests.given[size] = around[position]
                    holds_y |= around[position] == y
                    size += 1
            if not (with_y if holds_y else without_y) and not dependent(tests, x, z, size):
                with_y, without_y = with_y or holds_y, without_y or not holds_y
                if with_y and without_y:
                    return True, True
    return with_y, without_y
