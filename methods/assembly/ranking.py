"""Random-field ranking (after Fushing et al. 2011): a hierarchy of genes from pairwise votes."""

import math
from functools import partial

import numpy as np

from harness.mapping import Map
from harness.stats.jit import kernel, vector_kernel

STEPS, HOTTEST = 10_000, 0.1
HEATS = HOTTEST * (1 - np.exp(5 * (np.arange(STEPS) / STEPS - 1)))
HOPELESS = 40  # a rise of so many heats has less chance than the least random number above 0
CERTAIN = 1 - 1e-9
MOST_TRIES = 100  # at finding a pair that is out of order
CELLS_A_TASK = 20_000_000


def mean_ranks(counts: np.ndarray, rng: np.random.Generator, map: Map, draws: int) -> np.ndarray:
    """Each gene's position from 1, the most upstream, averaged over draws of the random field."""
    first, second = np.nonzero(np.triu(counts + counts.T))
    links = first, second, counts[first, second], counts[second, first]
    tasks = min(draws, -(-draws * counts.size // CELLS_A_TASK))
    streams = rng.spawn(draws)
    shares = [streams[task::tasks] for task in range(tasks)]
    totals = list(map(partial(_summed_positions, len(counts), links), shares))
    return np.sum(totals, axis=0) / draws + 1


def _summed_positions(
    count: int, links: tuple[np.ndarray, ...], streams: list[np.random.Generator]
) -> np.ndarray:
    first, second, wins, losses = links
    weights, total = position_weights(count), np.zeros(count)
    for rng in streams:
        control = rng.beta(wins + 1, losses + 1)
        upper, lower = np.where(control > 0.5, [first, second], [second, first])
        by_upper = np.argsort(upper, kind="stable")
        chances = np.minimum(np.maximum(control, 1 - control), CERTAIN)
        starts = np.searchsorted(upper[by_upper], np.arange(count + 1))
        odds = control_odds(starts, lower[by_upper], chances[by_upper])
        penalties, dominated, pairs = _penalties(odds)
        total += anneal(penalties, weights, np.argsort(dominated, kind="stable"), pairs, rng)
    return total


def position_weights(count: int) -> np.ndarray:
    """The weight of a contradiction between two positions; negative if the row's is the earlier."""
    places = np.arange(count, dtype=np.float32)
    apart, earlier = np.subtract.outer(places, places), np.minimum.outer(places, places)
    return np.sign(apart) * np.exp(2 * (count - earlier) * abs(apart) / count**2)


@kernel
def control_odds(starts: np.ndarray, lower: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Log odds, direct and through one other gene, of which ln W is this less its transpose.

    Gene i controls lower[starts[i]:starts[i + 1]], with these chances, which are at least ½.
    """
    count = len(starts) - 1
    odds = np.zeros((count, count))
    for i in range(count):
        for link in range(starts[i], starts[i + 1]):
            h, direct = lower[link], chances[link]
            odds[i, h] += math.log(direct / (1 - direct))
            for onward in range(starts[h], starts[h + 1]):
                both = direct * chances[onward]
                if both > 0.5:
                    odds[i, lower[onward]] += math.log(both / (1 - both))
    return odds


@kernel
def _penalties(odds: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The cost of ranking a row below a column that it controls, negated in the mirror entry.

    Also the column sums of P* − ½, and the (controller, controlled) pairs.
    """
    count = len(odds)
    penalties, dominated = np.zeros((count, count), np.float32), np.zeros(count)
    pairs, found = np.empty((count * count // 2, 2), np.int32), 0
    for a in range(count):
        for b in range(a):
            net = odds[a, b] - odds[b, a]
            if net != 0:
                i, j = (a, b) if net > 0 else (b, a)
                control = 1 / (1 + math.exp(-abs(net)))
                penalties[i, j] = abs(net) - math.log(2 * control)  # −ln(2(1 − P*))
                penalties[j, i] = -penalties[i, j]
                dominated[j] += control - 0.5
                dominated[i] -= control - 0.5
                pairs[found, 0], pairs[found, 1] = i, j
                found += 1
    return penalties, dominated, pairs[:found]


@kernel
def anneal(
    penalties: np.ndarray,
    weights: np.ndarray,
    order: np.ndarray,
    pairs: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Each gene's position in the cheapest order met, swapping pairs that contradict the order."""
    count = len(order)
    place, placed = np.empty(count, np.int64), np.empty_like(penalties)  # columns by position
    for position in range(count):
        place[order[position]] = position
    for gene in range(count):
        for position in range(count):
            placed[gene, position] = penalties[gene, order[position]]
    best, cost, least = place.copy(), 0.0, 0.0
    for step in range(STEPS if len(pairs) else 0):
        upper = lower = 0
        for _ in range(MOST_TRIES):
            pair = int(rng.random() * len(pairs))
            upper, lower = pairs[pair, 0], pairs[pair, 1]
            if place[upper] > place[lower]:
                break
        else:
            continue
        late, early = place[upper], place[lower]
        rise = _swap_cost(placed[upper], placed[lower], weights[late], weights[early])
        rise += penalties[upper, lower] * weights[late, early]  # counted from both of its ends
        excess = rise / HEATS[step]
        if rise <= 0 or rng.random() < (math.exp(-excess) if excess < HOPELESS else 0.0):
            place[upper], place[lower] = early, late
            for gene in range(count):
                placed[gene, early], placed[gene, late] = placed[gene, late], placed[gene, early]
            cost += rise
            if cost < least:
                least, best = cost, place.copy()
    return best


@vector_kernel
def _swap_cost(a: np.ndarray, b: np.ndarray, at_a: np.ndarray, at_b: np.ndarray) -> float:
    """The change in two genes' contradictions, if each takes the other's row of weights."""
    zero = total = np.float32(0)
    for k in range(len(a)):
        total += max(a[k] * at_b[k], zero) + max(b[k] * at_a[k], zero)
        total -= max(a[k] * at_a[k], zero) + max(b[k] * at_b[k], zero)
    return float(total)
