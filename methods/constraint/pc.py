"""The PC algorithm and its conservative form, with the graphs that pcalg gives."""

import numpy as np

from harness.association.correlation import correlation_of
from harness.graphs.orientation import apply_meek_rules, direct, triple_key
from harness.model import Dataset, Network
from harness.stats.jit import boolean, inner_kernel, integer, kernel

from ..knowledge import orient_by_prior
from .crowding import put_closest_first
from .independence import FIXED, MADE, Settings, Tests, dependent, new_tests, pair_scores
from .network import searched_network
from .skeleton import Skeleton, find_skeleton, in_sepset, neighbours


def pc(
    data: Dataset,
    *,
    conservative: bool,
    alpha: float,
    variants_first: bool,
    subsets: int,
    beta: float,
) -> Network:
    roots = len(data.variant_names) if variants_first else 0
    correlation = correlation_of(data, beta=beta)
    settings = Settings.of(data.effective_n, FIXED, alpha, subsets)
    network = searched_network(data, search, settings, correlation, roots, conservative)
    if data.prior is not None and not conservative:
        assert network.calls is not None and network.scores is not None
        orient_by_prior(data, network.calls)
        strength = network.scores % 1
        network.scores = pair_scores(network.calls, strength / (1 - strength))
    return network


@kernel
def search(
    settings: Settings, logged: bool, correlation: np.ndarray, roots: int, conservative: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray, int, int]:
    """No edge is directed into the first `roots` nodes."""
    tests = new_tests(correlation, settings, logged)
    skeleton = find_skeleton(tests, settings, boolean(False))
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
                    with_y, without_y = _separating_sets(tests, skeleton, settings.pool, x, y, z)
                if with_y == without_y:
                    ambiguous.append(triple_key(count, x, y, z))
                elif without_y:
                    direct(marks, x, y)
                    direct(marks, z, y)
    apply_meek_rules(marks, roots, np.array(ambiguous))
    log = np.array(tests.log)
    return marks, pair_scores(marks, weakest), log, tests.counts[MADE], skeleton.crowded


@inner_kernel
def _separating_sets(
    tests: Tests, skeleton: Skeleton, pool: int, x: int, y: int, z: int
) -> tuple[bool, bool]:
    """Does a subset of x's or z's neighbours separate them with y in it, and one without y?

    At an end with more than `pool` neighbours, only y and the closest others are tried. The set
    that removed the edge then counts as well.
    """
    with_y = without_y = False
    for end in (x, z):
        around = neighbours(skeleton, end)
        if len(around) > pool:
            around = _closest(tests.correlation, around, pool, x, y, z)
            holds_y = in_sepset(skeleton, y, x, z)
            with_y, without_y = with_y or holds_y, without_y or not holds_y
        for subset in range(1 << len(around)):
            size, holds_y = integer(0), False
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


@inner_kernel
def _closest(
    correlation: np.ndarray, around: np.ndarray, pool: int, x: int, y: int, z: int
) -> np.ndarray:
    """y, and then the neighbours that explain most of the correlation of x and z."""
    chosen = np.empty(len(around), np.int64)
    chosen[0] = y
    for place in range(1, len(around)):
        chosen[place] = around[0] if around[place] == y else around[place]
    put_closest_first(chosen[1:], pool - 1, correlation[x], correlation[z])
    return chosen[:pool]
