"""Regression trees that are grown only for their importances, and so are never stored.

Every gene is ranked once. A node then sorts its samples by setting the bits of their ranks and
reading those back in order.
"""

from typing import NamedTuple

import numpy as np

from harness.stats.bits import lowest_bit
from harness.stats.jit import inner_kernel, integer, kernel, lean_kernel

# GRNBoost2's settings.
RATE, DEPTH, SAMPLED, WINDOW = 0.01, 3, 0.9, 25


class Features(NamedTuple):
    """A row for each gene."""

    ranks: np.ndarray  # of each sample, all different
    samples: np.ndarray  # at each rank
    levels: np.ndarray  # at each rank, a number that tied values share


class Tree(NamedTuple):
    features: Features
    regulators: np.ndarray
    tried: int  # regulators at each split
    target: np.ndarray
    weights: np.ndarray  # how often each sample was drawn
    members: np.ndarray  # the samples, of which each node holds a run
    predictions: np.ndarray
    importances: np.ndarray
    inverses: np.ndarray  # of the whole numbers, and 0 for 0
    bits: np.ndarray
    pending: np.ndarray  # the start, end and depth of each node that waits to be split


@kernel
def forest_importance(
    features: Features,
    target: np.ndarray,
    regulators: np.ndarray,
    tried: int,
    trees: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """The mean share of variance that each gene removes in full trees on bootstrap samples."""
    tree, n = _new_tree(features, target, regulators, tried), len(target)
    for _ in range(trees):
        tree.weights[:] = 0
        for _ in range(n):
            tree.weights[int(rng.random() * n)] += 1
        drawn = 0
        for sample in range(n):
            tree.members[drawn] = sample
            drawn += tree.weights[sample] > 0
        _grow(tree, drawn, n, rng)
    return tree.importances / (n * trees)


@kernel
def boosting_importance(
    features: Features,
    target: np.ndarray,
    regulators: np.ndarray,
    tried: int,
    trees: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Each gene's share of the importance, times the number of rounds.

    Boosting ends when the last rounds have not helped the samples that they left out.
    """
    tree, n = _new_tree(features, target, regulators, tried), len(target)
    members, residuals, gains, rounds = tree.members, tree.target, np.zeros(WINDOW), 0
    spared = n - int(SAMPLED * n)
    while rounds < trees and (rounds < WINDOW or gains.sum() > 0):
        tree.weights[:] = 1
        for i in range(spared):
            j = i + int(rng.random() * (n - i))
            members[i], members[j] = members[j], members[i]
            tree.weights[members[i]] = 0
        _grow(tree, n, integer(DEPTH), rng)
        gain = 0.0
        for sample in range(n):
            before = residuals[sample]
            residuals[sample] -= RATE * tree.predictions[sample]
            gain += (1 - tree.weights[sample]) * (before**2 - residuals[sample] ** 2)
        gains[rounds % WINDOW] = gain
        rounds += 1
    return tree.importances * (rounds / max(tree.importances.sum(), 1e-300))


@inner_kernel
def _new_tree(features: Features, target: np.ndarray, regulators: np.ndarray, tried: int) -> Tree:
    n = len(target)
    inverses = np.zeros(n + 1)
    for count in range(1, n + 1):
        inverses[count] = 1 / count
    return Tree(
        features,
        regulators,
        tried,
        target.copy(),
        np.empty(n, np.int64),
        np.arange(n),
        np.empty(n),
        np.zeros(len(features.ranks)),
        inverses,
        np.zeros((n + 63) // 64, np.uint64),
        np.empty((n + 1, 3), np.int64),
    )


@inner_kernel
def _grow(tree: Tree, samples: int, deepest: int, rng: np.random.Generator) -> None:
    """One tree on the first `samples` members. A sample of weight 0 is only predicted."""
    members, pending, regulators = tree.members, tree.pending, tree.regulators
    target, weights, ranks = tree.target, tree.weights, tree.features.ranks
    pending[0, 0], pending[0, 1], pending[0, 2], waiting = 0, samples, 0, 1
    while waiting:
        waiting -= 1
        start, end, depth = pending[waiting, 0], pending[waiting, 1], pending[waiting, 2]
        weight, total, squares = 0, 0.0, 0.0
        for i in range(start, end):
            sample = members[i]
            weight += weights[sample]
            total += weights[sample] * target[sample]
            squares += weights[sample] * target[sample] ** 2
        mean = total / weight
        left = squares - total * mean
        best, gene, cut = 1e-12, -1, 0
        if depth < deepest and left > best:
            for k in range(len(regulators)):
                # Draw on past `tried` while no gene can split, and stop at a perfect split.
                if (k >= tree.tried and gene >= 0) or best > left * (1 - 1e-9):
                    break
                pick = k + int(rng.random() * (len(regulators) - k))
                regulators[k], regulators[pick] = regulators[pick], regulators[k]
                gain, rank = _best_cut(tree, regulators[k], start, end, weight, mean)
                if gain > best:
                    best, gene, cut = gain, regulators[k], rank
        if gene < 0:
            for i in range(start, end):
                tree.predictions[members[i]] = mean
            continue
        tree.importances[gene] += best
        middle = start
        for i in range(start, end):
            sample = members[i]
            members[i], members[middle] = members[middle], sample
            middle += ranks[gene, sample] < cut
        for low, high in ((start, middle), (middle, end)):
            pending[waiting, 0], pending[waiting, 1], pending[waiting, 2] = low, high, depth + 1
            waiting += 1


@lean_kernel
def _best_cut(
    tree: Tree, gene: int, start: int, end: int, weight: int, mean: float
) -> tuple[float, int]:
    """The largest drop in a node's sum of squares, and the first rank that then goes right."""
    ranks, samples, levels = tree.features
    bits, inverses, one = tree.bits, tree.inverses, np.uint64(1)
    for i in range(start, end):
        rank = ranks[gene, tree.members[i]]
        bits[rank >> 6] |= one << np.uint64(rank & 63)
    best, cut, below, excess, level = 0.0, 0, 0, 0.0, -1
    for word in range(len(bits)):
        unread, bits[word] = bits[word], 0
        while unread:
            at = 64 * word + lowest_bit(unread)
            unread &= unread - one
            gain = excess * excess * inverses[below] * inverses[weight - below]
            better = (gain > best) & (levels[gene, at] != level)
            best, cut = gain if better else best, at if better else cut
            sample, level = samples[gene, at], levels[gene, at]
            below += tree.weights[sample]
            excess += tree.weights[sample] * (tree.target[sample] - mean)
    return best * weight, cut
