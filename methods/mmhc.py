"""Max-min hill climbing (Tsamardinos, Brown & Aliferis 2006), with bnlearn's defaults."""

import math
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from harness.association.correlation import correlation_of
from harness.graphs.hill_climbing import hill_climb, restart_climb
from harness.model import Dataset, Network
from harness.model.result import Log
from harness.stats.correlation import ALIASED, LARGEST_R
from harness.stats.family_scores import bic_score
from harness.stats.jit import inline_kernel, inner_kernel, integer, kernel, lean_kernel
from harness.stats.least_squares import extend_all
from harness.stats.tails import log_t_tail

from .constraint.independence import log_table, pair_scores
from .knowledge import acyclic_rules


class Settings(NamedTuple):
    n: int
    alpha: float
    critical: np.ndarray  # as `_critical_squares` gives them
    subsets: int


class Node(NamedTuple):
    """One node's search. Its columns are itself, its members and then its remaining candidates."""

    n: int
    alpha: float
    logged: bool
    log: list[float]  # as `log_table` reads it
    columns: np.ndarray
    z: np.ndarray  # per column, of its weakest test
    joined: np.ndarray  # per column, whether every test found dependence
    local: np.ndarray  # the correlations of the node and each member with the columns
    chosen: np.ndarray  # the members in the conditioning set
    # The rest have a row for each size of that set.
    factor: np.ndarray  # Cholesky's
    variances: np.ndarray  # given the set
    covariances: np.ndarray  # with the node, given the set
    least: np.ndarray  # the smallest squared partial correlation


def mmhc(
    data: Dataset,
    rng: np.random.Generator,
    *,
    alpha: float,
    variants_first: bool,
    subsets: int,
    restarts: int,
    beta: float,
) -> Network:
    correlation = correlation_of(data, beta=beta)
    n, variants = data.effective_n, len(data.variant_names)
    critical = _critical_squares(n, alpha, subsets.bit_length())
    roots = variants if variants_first else 0
    run = partial(search, correlation, roots, Settings(n, alpha, critical, subsets))
    dag, allowed, weakest, crowded, _ = run(False)
    if data.prior is not None:
        rules, dag = acyclic_rules(data), np.zeros_like(dag)
        allowed[:, variants:] &= (rules.allowed & ~rules.required)[:, variants:]
        dag |= rules.required
        hill_climb(bic_score(correlation, n), allowed, dag)
    if restarts:
        restart_climb(bic_score(correlation, n), allowed, dag, restarts, rng)
    note = (
        f"{crowded:,} nodes had too many candidate neighbours to test given every subset of them, "
        "so only the smaller subsets were tried. Raise `subsets` to try more."
    )
    return Network(
        data.names,
        dag,
        pair_scores(dag, weakest),
        variants,
        extras={"tests": Log(lambda: log_table(run(True)[4], data.names), dag.size // 2)},
        notes=(note,) if crowded else (),
    )


@lru_cache(maxsize=64)
def _critical_squares(n: int, alpha: float, deepest: int) -> np.ndarray:
    """The squared partial correlation at which the t-test rejects, by conditioning set size."""
    df = n - 2 - np.arange(deepest + 1)
    squares = stdtrit(np.maximum(df, 1), alpha / 2) ** 2
    return np.where(df > 0, squares / (squares + np.maximum(df, 1)), np.inf)


@kernel
def search(
    correlation: np.ndarray, roots: int, settings: Settings, logged: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray, int, np.ndarray]:
    """The DAG, its allowed arcs, each pair's weakest z, the count of crowded nodes and the log."""
    count, sizes, n = len(correlation), len(settings.critical), settings.n
    node = Node(
        n,
        settings.alpha,
        logged,
        [0.0 for _ in range(0)],
        np.empty(count, np.int64),
        np.empty(count),
        np.empty(count, np.bool_),
        np.empty((count, count)),
        np.empty(sizes, np.int64),
        np.empty((sizes, count)),
        np.empty((sizes, count)),
        np.empty((sizes, count)),
        np.empty((sizes, count)),
    )
    allowed, weakest = np.zeros((count, count), np.bool_), np.zeros((count, count))
    crowded = 0
    for y in range(count):
        crowded += _find_neighbours(node, correlation, y, settings, allowed, weakest)
    for y in range(count):
        for x in range(y):
            both = allowed[x, y] and allowed[y, x]
            allowed[x, y], allowed[y, x] = both and y >= roots, both and x >= roots
            weakest[x, y] = min(weakest[x, y], weakest[y, x])
    dag = np.zeros((count, count), np.bool_)
    hill_climb(bic_score(correlation, n), allowed, dag)
    return dag, allowed, weakest, crowded, np.array(node.log)


@lean_kernel
def _find_neighbours(
    node: Node,
    correlation: np.ndarray,
    y: int,
    settings: Settings,
    found: np.ndarray,
    weakest: np.ndarray,
) -> bool:
    """Max-min parents and children of y. Were any subsets left out?

    Earlier members are tested along with the candidates, so no backward phase is needed.
    """
    n, _, critical, subsets = settings
    columns, z, joined = node.columns, node.z, node.joined
    columns[0], width, members, crowded = y, 1, integer(0), False
    for x in range(len(correlation)):
        square = correlation[y, x] ** 2
        weakest[y, x] = _t_as_z(square, n - 2)
        if node.logged and x > y:
            _record(node, y, x, integer(0), square)
        if x != y and square >= critical[0]:
            columns[width], z[width], joined[width] = x, weakest[y, x], True
            width += 1
    while members + 1 < width:
        members += 1
        best = members
        for c in range(members, width):
            best = c if z[c] > z[best] else best
        columns[members], columns[best] = columns[best], columns[members]
        z[members], z[best] = z[best], z[members]

        deepest = _largest_size(members, subsets)
        crowded |= deepest < members
        _test_subsets(node, correlation, members, width, deepest)
        kept = 1
        for c in range(1, width):
            for size in range(1, deepest + 1):
                if node.least[size, c] < np.inf:
                    z[c] = min(z[c], _t_as_z(node.least[size, c], n - 2 - size))
                    joined[c] &= node.least[size, c] >= critical[size]
            weakest[y, columns[c]] = z[c]
            if joined[c] or c <= members:
                columns[kept], z[kept], joined[kept] = columns[c], z[c], joined[c]
                kept += 1
        width = kept
    for c in range(1, width):
        found[y, columns[c]] = joined[c]
    return crowded


@lean_kernel
def _test_subsets(
    node: Node, correlation: np.ndarray, members: int, width: int, deepest: int
) -> None:
    """Fill `least` from each subset that holds the newest member, walking them depth first."""
    columns, chosen = node.columns, node.chosen
    for c in range(width):
        for member in range(members + 1):
            node.local[member, c] = correlation[columns[member], columns[c]]
        node.variances[0, c] = correlation[columns[c], columns[c]]
        node.covariances[0, c] = node.local[0, c]
        for size in range(deepest + 1):
            node.least[size, c] = np.inf
    size, chosen[1] = integer(1), members
    while True:
        _condition(node, size, width)
        if node.logged:
            _record_new_lows(node, size, width)
        if size < deepest and chosen[size] > 1:
            size += 1
            chosen[size] = chosen[size - 1] - 1
            continue
        size -= chosen[size] == 1
        if size <= 1:
            return
        chosen[size] -= 1


@inline_kernel
def _condition(node: Node, size: int, width: int) -> None:
    """Add one member to the conditioning set, and test every column at once."""
    factor, least = node.factor, node.least
    variances, covariances = node.variances, node.covariances
    pivot, before = node.chosen[size], size - 1
    rss = variances[before, pivot]
    scale = 1 / math.sqrt(rss) if rss > ALIASED else 0.0
    for c in range(width):
        factor[before, c] = node.local[pivot, c]
    extend_all(factor, before, factor[:, pivot], scale, width)
    own = factor[before, 0]
    for c in range(width):
        variances[size, c] = variances[before, c] - factor[before, c] ** 2
    for c in range(width):
        covariances[size, c] = covariances[before, c] - factor[before, c] * own
    variances[size, pivot] = np.nan  # which fails every comparison, so the set is not tested
    inverse = 1 / variances[size, 0] if variances[size, 0] > ALIASED else 0.0
    for c in range(width):
        variance = variances[size, c]
        square = 0.0 if variance <= ALIASED else covariances[size, c] ** 2 * inverse / variance
        least[size, c] = square if square < least[size, c] else least[size, c]


@lean_kernel
def _record_new_lows(node: Node, size: int, width: int) -> None:
    """Log each column's latest test if it is the weakest so far, since all would be billions."""
    for c in range(1, width):
        z = _t_as_z(node.least[size, c], node.n - 2 - size)
        if node.least[size, c] < np.inf and z < node.z[c]:
            node.z[c] = z
            _record(node, node.columns[0], node.columns[c], size, node.least[size, c])


@inner_kernel
def _record(node: Node, y: int, x: int, size: int, square: float) -> None:
    df, square = node.n - 2.0 - size, min(square, LARGEST_R)
    p = math.exp(log_t_tail(math.sqrt(df * square / (1 - square)), df)) if df > 0 else 1.0
    for value in (float(y), float(x), p, node.alpha, float(size)):
        node.log.append(value)
    for i in range(size):
        node.log.append(float(node.columns[node.chosen[i + 1]]))


@inline_kernel
def _largest_size(members: int, subsets: int) -> int:
    """Up to which size the subsets that hold the newest member number at most `subsets`."""
    size = ways = total = 1
    while size < members:
        ways = ways * (members - size) // size
        total += ways
        if total > subsets:
            break
        size += 1
    return size


@inline_kernel
def _t_as_z(square: float, df: int) -> float:
    """Nearly the normal deviate with the t-test's p-value; it ranks tests whose p underflows."""
    return math.sqrt(max(df - 0.5, 0) * -math.log1p(-min(square, LARGEST_R)))
