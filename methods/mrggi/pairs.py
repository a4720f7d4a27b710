"""Test ordered pairs of genes, a tile at a time, from the correlations of their rows."""

from typing import NamedTuple

import numpy as np

from harness.interrupts import stop_if_interrupted
from harness.limits import require_memory
from harness.stats.jit import kernel

from .estimators import EFFECT, ERROR, Tile, absorb_linked, inverse_variance, joint, residualise
from .shortlist import Significant

TESTS = CONDITIONAL, JOINT, PAPER, PACKAGE = range(4)
TEST_CODES = dict(zip(("clr", "joint", "paper", "package"), TESTS))
TILE_ROWS = 512  # genes and their variants along a tile's side
MOST_LINKED = 30  # variants that forward selection may add to one test
SAME = 1 - 1e-10  # variants that correlate more are one variant


class Roles(NamedTuple):
    """`rows[starts[g]:starts[g + 1]]` are gene g's variants.

    The first `strong[g]` are its instruments. Up to `own[g]` they are its too, though too weak to
    serve, and the rest are merely linked to its own.
    """

    rows: np.ndarray
    starts: np.ndarray
    strong: np.ndarray
    own: np.ndarray


class Rules(NamedTuple):
    test: int
    drop_shared: bool
    limits: np.ndarray  # χ² quantiles, if the instruments may lie anywhere and must be checked
    n: int
    least: float = 0.0  # as in `Tile`


class Pairs(NamedTuple):
    wanted: np.ndarray
    scales: np.ndarray
    keys: np.ndarray
    values: np.ndarray


class Members(NamedTuple):
    """The genes of a tile. It joins two runs of genes, or one run with itself."""

    genes: np.ndarray
    places: np.ndarray  # of each row of `units` in the tile
    second: int  # the second run's first gene, or −1 if there is one run


class Estimates(NamedTuple):
    """A row for each pair that is kept, after a row of NaN for all the others."""

    keys: np.ndarray  # source × genes + target; in ascending order, if there was a shortlist
    values: np.ndarray
    tests: int  # how many were made


def estimate_pairs(
    units: np.ndarray,
    scales: np.ndarray,
    roles: Roles,
    wanted: np.ndarray,
    rules: Rules,
    shortlist: Significant | None,
) -> Estimates:
    """Afterwards, `wanted` marks only the pairs that have an estimate.

    `units` holds the genes and then the variants, at length 1; `scales` the genes' true lengths.
    """
    genes = len(wanted)
    side = max(1, TILE_ROWS * genes // (genes + len(roles.rows)))
    room = (2 * side**2 if shortlist else int(np.count_nonzero(wanted))) + 1
    require_memory(88 * room, f"mrggi with {room - 1:,} tests", "A lower `keep` needs less.")
    keys, values, filled = np.zeros(room, np.int64), np.empty((room, 4)), 1
    values[0] = np.nan
    pairs = Pairs(wanted, scales, keys, values)
    for first in range(0, genes, side):
        for second in range(first, genes, side):
            stop_if_interrupted()
            members, rows = _gather(wanted, first, second, side, roles, len(units))
            tile = units[rows]
            filled = _test_tile(tile @ tile.T, members, roles, rules, pairs, filled)
            if shortlist:
                shortlist.take(keys[1:filled], values[1:filled])
                rules, filled = rules._replace(least=shortlist.least_ratio), 1
    if not shortlist:
        return Estimates(keys[:filled], values[:filled], filled - 1)
    keys, _, kept = shortlist.gathered()
    order = np.argsort(keys)
    return Estimates(
        np.append(0, keys[order]), np.vstack([values[:1], kept[order]]), shortlist.tests
    )


@kernel
def _gather(
    wanted: np.ndarray, first: int, second: int, side: int, roles: Roles, count: int
) -> tuple[Members, np.ndarray]:
    """The genes of two runs that have a test between them, and their rows with a spare one."""
    genes = len(wanted)
    involved = np.zeros(genes, np.bool_)
    for a in range(first, min(first + side, genes)):
        for b in range(second, min(second + side, genes)):
            if wanted[a, b] or wanted[b, a]:
                involved[a] = involved[b] = True
    members, rows = np.empty(genes, np.int64), np.zeros(count + 1, np.int64)
    places = np.full(count, -1)
    found = size = 0
    for gene in range(genes):
        if involved[gene]:
            members[found], rows[size], places[gene] = gene, gene, size
            found, size = found + 1, size + 1
            for row in roles.rows[roles.starts[gene] : roles.starts[gene + 1]]:
                if places[row] < 0:
                    rows[size], places[row] = row, size
                    size += 1
    return Members(members[:found], places, second if first < second else -1), rows[: size + 1]


@kernel
def _test_tile(
    matrix: np.ndarray, members: Members, roles: Roles, rules: Rules, pairs: Pairs, filled: int
) -> int:
    genes, places, second = members
    _, starts, strong, own = roles
    wanted, scales, keys, values = pairs
    test, drop_shared, limits, n, least = rules
    checked, widest = len(limits) > 0, 0
    variants = np.empty(len(roles.rows), np.int64)
    for gene in genes:
        widest = max(widest, own[gene])
        for i in range(starts[gene], starts[gene + 1]):
            variants[i] = places[roles.rows[i]]
    room = 2 * widest + 3 + checked * MOST_LINKED
    nodes, work, slopes = np.empty(room, np.int64), np.empty((room, room)), np.empty((3, room))
    out = np.empty(4)
    tile = Tile(matrix, n, limits, least, nodes, work, slopes, out)

    for source in genes:
        x, start, k = places[source], starts[source], strong[source]
        for target in genes:
            if not wanted[source, target] or (
                second > 0 and (source < second) == (target < second)
            ):
                continue
            given, shares = 0, False
            for j in range(starts[target], starts[target] + own[target]):
                shared = False
                for i in range(start, start + k):
                    shared |= abs(matrix[variants[i], variants[j]]) > SAME
                shares |= shared
                nodes[given] = variants[j]
                given += test != PAPER and not (shared and checked)
            if shares and drop_shared and not checked:
                wanted[source, target] = False
                continue
            y, size = places[target], given + k
            for i in range(k):
                nodes[given + i] = variants[start + i]
            if checked:
                linked = variants[start + own[source] : starts[source + 1]]
                added = absorb_linked(tile, y, size, linked)
                given, size = given + added, size + added
            if test == PACKAGE:
                y = residualise(tile, y, given, size)
            if test >= PAPER:
                made = inverse_variance(tile, x, y, given, size)
            else:
                made = joint(tile, x, y, given, size, test == CONDITIONAL)
            # A test whose instruments were rejected counts in the correction, and no more.
            wanted[source, target] = made and not np.isnan(out[EFFECT])
            if made:
                out[EFFECT] *= scales[target] / scales[source]
                out[ERROR] *= scales[target] / scales[source]
                for column in range(4):
                    values[filled, column] = out[column]
                keys[filled] = source * len(wanted) + target
                filled += 1
    return filled
