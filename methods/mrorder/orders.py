"""Move nodes through the causal order, with their shortlisted links summed out.

The order is that of the nodes' places in (0, 1). A node's move matters only where it passes a
neighbour: a node on its shortlist, or one that has it on theirs.
"""

import numpy as np

from harness.stats.jit import inner_kernel, kernel

from .elementary import exp
from .families import Families, draw_family
from .links import Links, source_of

FEWEST_PASSES, MOST_PASSES = 4, 16  # over the nodes, in each sweep
MOVES = 600  # in all, where those limits allow
OTHER, TARGET, BIT = range(3)  # a crossing: passing OTHER flips BIT among TARGET's allowed links
FIXED = 0  # the BIT of a parent that is not shortlisted, and so cannot be passed


@kernel
def move_nodes(
    links: Links,
    families: Families,
    rng: np.random.Generator,
    places: np.ndarray,
    parents: np.ndarray,
    belief: np.ndarray,
) -> None:
    """Move every node several times, then draw parents. Sets the shortlisted links' `belief`."""
    nodes, sums = links.nodes, families.sums
    starts, crossings, allowed = _crossings(links, families, places, parents)
    chances = np.zeros(families.shortlist.shape)
    gaps, widths = np.empty(len(crossings) + 1), np.empty(len(crossings) + 1)
    passes = min(max(MOVES // links.genes, FEWEST_PASSES), MOST_PASSES)
    for _ in range(passes):
        for node in range(nodes):
            first, last = starts[node], starts[node + 1]
            for i in range(first + 1, last):
                j = i
                while j > first and places[crossings[j - 1, OTHER]] > places[crossings[j, OTHER]]:
                    for field in range(3):
                        held = crossings[j, field]
                        crossings[j, field], crossings[j - 1, field] = crossings[j - 1, field], held
                    j -= 1
            # Go back as far as possible, and then weigh each gap between neighbours in turn.
            low = first
            while low < last and places[crossings[low, OTHER]] < places[node]:
                low += 1
            while low > first and crossings[low - 1, BIT] != FIXED:
                low -= 1
                allowed[crossings[low, TARGET]] ^= crossings[low, BIT]
            floor = places[crossings[low - 1, OTHER]] if low > first else 0.0
            high, level, top, edge = low, 0.0, -np.inf, floor
            while True:
                end = places[crossings[high, OTHER]] if high < last else 1.0
                gaps[high], widths[high], edge = level, end - edge, end
                if widths[high] > 0:
                    top = max(top, level)
                if high == last or crossings[high, BIT] == FIXED:
                    break
                target = crossings[high, TARGET]
                level -= sums[target, allowed[target]]
                allowed[target] ^= crossings[high, BIT]
                level += sums[target, allowed[target]]
                high += 1
            total = 0.0
            for i in range(low, high + 1):
                total += widths[i] * exp(min(gaps[i] - top, 0.0))
                gaps[i] = total
            draw = rng.random() * total
            while high > low and gaps[high - 1] > draw:
                high -= 1
                allowed[crossings[high, TARGET]] ^= crossings[high, BIT]
            start = places[crossings[high - 1, OTHER]] if high > first else 0.0
            places[node] = start + widths[high] * (0.001 + 0.998 * rng.random())
        for node in range(nodes):
            mask = allowed[node]
            for bit in range(families.sizes[node]):
                if mask >> bit & 1:
                    chances[node, bit] += 1 - exp(sums[node, mask ^ (1 << bit)] - sums[node, mask])
    for node in range(nodes):
        for bit in range(families.sizes[node]):
            belief[node, families.shortlist[node, bit]] = chances[node, bit] / passes
        draw_family(families, rng, node, allowed[node], parents[node])


@inner_kernel
def _crossings(
    links: Links, families: Families, places: np.ndarray, parents: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where each node's crossings start; the crossings; and each node's allowed links."""
    nodes = links.nodes
    ends, allowed = np.zeros(nodes + 1, np.int64), np.zeros(nodes, np.int64)
    crossings = np.empty((2 * (families.shortlist.size + parents.size), 3), np.int64)
    for filling in range(2):  # count first, and then fill each node's range from its end
        for target in range(nodes):
            size = families.sizes[target]
            for i in range(size + parents.shape[1]):
                link = families.shortlist[target, i] if i < size else parents[target, i - size]
                source, bit = source_of(links, link), 1 << i if i < size else FIXED
                if source < 0 or places[source] < places[target]:
                    allowed[target] |= bit
                for side in range(2 if source >= 0 else 0):
                    node, other = (source, target) if side else (target, source)
                    ends[node] += -1 if filling else 1
                    if filling:
                        row = ends[node]
                        crossings[row, OTHER], crossings[row, TARGET] = other, target
                        crossings[row, BIT] = bit
        for node in range(0 if filling else nodes):
            ends[node + 1] += ends[node]
    return ends, crossings, allowed
