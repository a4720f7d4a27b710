"""The two groups of a knock-out experiment, and each gene's moments within them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from harness.errors import Unsuitable, listing
from harness.model import Dataset
from harness.model.names import locate, pick
from harness.stats.jit import vector_kernel

FEWEST_WILD_TYPES = 3
ROUNDING = 1e-26  # a smaller variance, as a share of the squared mean, is a constant's


class Moments(NamedTuple):
    """Vectors over the genes x, in one group. Each uses the samples in which x is not missing."""

    n: np.ndarray
    x: np.ndarray  # the mean
    g: np.ndarray  # the mean of a second variable
    xx: np.ndarray  # this and the rest are centred sums of products
    xg: np.ndarray
    gg: np.ndarray
    xxxx: np.ndarray


def knocked_out_samples(data: Dataset) -> np.ndarray:
    """The group, if both of its levels are large enough."""
    assert data.group is not None
    knockouts = np.count_nonzero(data.group)
    if knockouts in (0, data.n):
        level = "knock-outs" if knockouts else "wild types"
        raise Unsuitable(f"The group has one level: all {data.n:,} samples are {level}.")
    if data.n - knockouts < FEWEST_WILD_TYPES:
        names = listing(pick(data.sample_names, np.flatnonzero(~data.group)))
        raise Unsuitable(
            f"At least {FEWEST_WILD_TYPES} wild-type samples are needed; the group gives "
            f"only {data.n - knockouts} ({names})."
        )
    return data.group


def split_genes(data: Dataset) -> tuple[int, tuple[str, ...]]:
    """The knocked-out gene's column, and the names of the others."""
    names = data.phenotype_names
    if data.knockout not in names:
        locate([str(data.knockout)], names, "knock-out gene")
    if len(names) == 1:
        raise Unsuitable(f"The data hold no gene but the knocked-out one, {data.knockout}.")
    column = names.index(data.knockout)
    return column, names[:column] + names[column + 1 :]


def without(vector: np.ndarray, column: int) -> np.ndarray:
    return np.concatenate([vector[:column], vector[column + 1 :]])


def moments(genes: np.ndarray, second: np.ndarray, samples: np.ndarray) -> Moments:
    """Of the rows of `genes`, among these samples."""
    return Moments(*_moments(genes, second[samples], np.flatnonzero(samples)))


def constant(wild: Moments, mutant: Moments) -> np.ndarray:
    """Whether each gene has one value in both groups."""
    return (wild.xx + mutant.xx == 0) & np.isclose(wild.x, mutant.x, rtol=1e-12, atol=0)


def reasons(faults: Mapping[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's first fault in words, or "", and whether it has one."""
    codes = np.zeros(len(next(iter(faults.values()))), np.int64)
    for code, flags in reversed(list(enumerate(faults.values(), 1))):
        codes[flags] = code
    return np.array(["", *faults], dtype=object)[codes], codes > 0


def untested_note(
    genes: tuple[str, ...], reason: np.ndarray, untested: np.ndarray
) -> tuple[str, ...]:
    """Constant genes are left out, since preparation has named them."""
    if not len(rows := np.flatnonzero(untested & (reason != "constant"))):
        return ()
    return (f"Not tested: {listing(f'{genes[row]} ({reason[row]})' for row in rows)}.",)


@vector_kernel
def _moments(genes: np.ndarray, second: np.ndarray, samples: np.ndarray) -> np.ndarray:
    table = np.empty((7, len(genes)))
    for gene in range(len(genes)):
        n = mean_x = mean_g = xx = xg = gg = xxxx = 0.0
        for i in range(len(samples)):
            x = genes[gene, np.uint64(samples[i])]
            if x == x:
                n += 1
                mean_x += x
                mean_g += second[i]
        mean_x, mean_g = mean_x / n, mean_g / n
        for i in range(len(samples)):
            x, g = genes[gene, np.uint64(samples[i])] - mean_x, second[i] - mean_g
            if x == x:
                xx += x * x
                xg += x * g
                gg += g * g
                xxxx += (x * x) * (x * x)
        if xx <= ROUNDING * n * mean_x * mean_x:
            xx = xg = xxxx = 0.0
        if gg <= ROUNDING * n * mean_g * mean_g:
            gg = xg = 0.0
        for row, value in enumerate((n, mean_x, mean_g, xx, xg, gg, xxxx)):
            table[row, gene] = value
    return table
