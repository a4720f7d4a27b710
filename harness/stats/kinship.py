"""Pairs of samples that are close relatives, or the same individual."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from harness.stats.imputation import centred_in

SECOND_DEGREE, SAME = 0.177, 0.85  # of relatedness, which is 0.5 for siblings and 1 for twins
BEYOND_CHANCE = 8  # standard deviations of an unrelated pair's relatedness
BLOCK = 1024


class Pairs(NamedTuple):
    """The earlier and the later sample of each pair, the closest pair first."""

    first: np.ndarray
    second: np.ndarray
    relatedness: np.ndarray


def close_pairs(genotypes: np.ndarray) -> Pairs:
    """From a row for each of many unlinked variants, with NaN for a missing call.

    Relatedness is twice the robust kinship of Manichaikul et al. (2010), which ancestry does not
    raise. That needs heterozygotes, so among inbred or haploid lines only duplicates are found.
    """
    calls = genotypes.round()
    centred = centred_in(calls, slice(None))
    squares = centred**2
    variances, lengths = squares.mean(axis=1), squares.sum(axis=0)
    typical = 2 * variances.sum() + 1e-9  # the squared distance between two samples
    noise = np.sqrt(2 * np.sum(np.vecdot(squares, squares) / len(lengths) + variances**2)) / typical
    unrelated = (2 * (calls == 1).sum(axis=0)).astype(np.float32)
    diploid = np.mean((calls == 0).any(axis=1) & (calls == 2).any(axis=1)) > 0.25
    outbred = diploid and unrelated.mean() > typical / 2
    if not outbred:
        unrelated[:] = typical
    least = max(SECOND_DEGREE if outbred else SAME, BEYOND_CHANCE * noise)

    found = []
    for start in range(0, len(lengths), BLOCK):
        rows, later = slice(start, start + BLOCK), slice(start, None)
        distances = (
            lengths[rows, None] + lengths[later] - 2 * (centred[:, rows].T @ centred[:, later])
        )
        expected = np.minimum(unrelated[rows, None], unrelated[later])
        i, j = np.nonzero(distances < (1 - least) * expected)
        i, j = i[i < j], j[i < j]
        found.append((i + start, j + start, 1 - distances[i, j] / expected[i, j]))
    first, second, relatedness = map(np.concatenate, zip(*found))
    order = np.argsort(-relatedness.round(3), kind="stable")
    return Pairs(first[order], second[order], relatedness[order])
