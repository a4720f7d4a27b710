"""Which trios to test, and the regressions that findr and CIT share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harness.errors import InputError, Unsuitable, unknown
from harness.model import Dataset, Network
from harness.stats.correlation import ALIASED, standardised
from harness.stats.jit import inline_kernel

MOST_LOGGED = 100_000  # with more trios than this, the log keeps only those that give an edge


class Trios(NamedTuple):
    regulators: np.ndarray  # the genes that have variants
    anchors: np.ndarray  # a row per regulator: its variants, padded with -1
    wanted: np.ndarray  # regulator by gene: the pairs to test

    def level(self, alpha: float) -> float:
        """Bonferroni's level for each ordered pair."""
        return alpha / max(int(np.count_nonzero(self.wanted)), 1)


def choose_trios(
    data: Dataset, most: int, use_instruments: bool, pairs: Sequence[str] | str | None
) -> Trios:
    """Each gene's `most` strongest cis variants; without instruments, the same few for all."""
    genes, variants = len(data.phenotype_names), len(data.variant_names)
    if use_instruments and data.instruments is not None:
        regulators, anchors = _strongest_instruments(data, data.instruments, most)
    elif variants <= most:
        regulators, anchors = np.arange(genes), np.arange(genes * variants) % variants
        anchors = anchors.reshape(genes, variants)
    else:
        raise Unsuitable(
            f"With {variants:,} variants, a trio test must know each gene's own: "
            "give instruments or positions."
        )
    wanted = regulators[:, None] != np.arange(genes)
    if pairs is not None:
        wanted &= _listed_pairs(data.phenotype_names, pairs)[regulators]
    return Trios(regulators, anchors, wanted)


def trio_network(
    data: Dataset, trios: Trios, calls: np.ndarray, scores: np.ndarray, reached: np.ndarray
) -> Network:
    """From regulator-by-gene matrices. `reached` marks the genes that its variants act on."""
    used = sorted(set(trios.anchors.ravel().tolist()) - {-1})
    first, count = len(used), len(used) + len(data.phenotype_names)
    marks, tested = np.zeros((2, count, count), bool)
    ranks = np.zeros((count, count))
    block = (trios.regulators + first, slice(first, None))
    marks[block], tested[block], ranks[block] = (
        calls,
        trios.wanted,
        np.where(trios.wanted, scores, 0),
    )
    rows, genes = np.nonzero(reached)
    own = trios.anchors[rows]
    ends = np.searchsorted(used, own[own >= 0]), np.repeat(genes + first, (own >= 0).sum(axis=1))
    marks[ends] = tested[ends] = ranks[ends] = True
    names = tuple([data.variant_names[variant] for variant in used]) + data.phenotype_names
    return Network(names, marks, ranks, first, tested)


def logged_trios(
    data: Dataset, trios: Trios, calls: np.ndarray
) -> tuple[np.ndarray, np.ndarray, dict[str, np.ndarray]]:
    """The (regulator, target) indices of the log's rows, and its first columns."""
    rows, targets = np.nonzero(trios.wanted if trios.wanted.sum() <= MOST_LOGGED else calls)
    genes = np.array(data.phenotype_names, dtype=object)
    own = [" ".join(data.variant_names[v] for v in row if v >= 0) for row in trios.anchors]
    return (
        rows,
        targets,
        {
            "variants": np.array(own, dtype=object)[rows],
            "source": genes[trios.regulators[rows]],
            "target": genes[targets],
        },
    )


@inline_kernel
def explained_shares(
    of_a: float, of_b: float, shared: float, r: float
) -> tuple[float, float, float]:
    """The shares of B's variance that the variants explain given A, both do, and A does given them.

    From the shares of A's and B's variance that the variants explain, the covariance of those two
    fits, and the correlation of A and B.
    """
    by_a = (r - shared) ** 2 / max(1 - of_a, ALIASED)
    both = of_b + by_a
    return (both - r * r) / max(1 - r * r, ALIASED), both, by_a / max(1 - of_b, ALIASED)


def _strongest_instruments(
    data: Dataset, instruments: dict[str, tuple[str, ...]], most: int
) -> tuple[np.ndarray, np.ndarray]:
    column = dict(zip(data.variant_names, range(len(data.variant_names))))
    regulators, anchors = [], []
    for gene, name in enumerate(data.phenotype_names):
        own = [column[variant] for variant in instruments.get(name, ())]
        if len(own) > most:
            units = standardised(data.columns[[*own, len(column) + gene]])
            strongest = np.argsort(-abs(units[:-1] @ units[-1]), kind="stable")[:most]
            own = [own[place] for place in strongest]
        if own:
            regulators.append(gene)
            anchors.append(own + [-1] * (most - len(own)))
    if not regulators:
        raise Unsuitable("No gene has a cis variant, so there is no trio to test.")
    return np.array(regulators), np.array(anchors)


def _listed_pairs(genes: tuple[str, ...], pairs: Sequence[str] | str) -> np.ndarray:
    index = dict(zip(genes, range(len(genes))))
    listed = np.zeros((len(genes), len(genes)), bool)
    for pair in [pairs] if isinstance(pairs, str) else pairs:
        # A name may hold a colon too.
        splits = [(pair[:at], pair[at + 1 :]) for at, sign in enumerate(pair) if sign == ":"]
        if not splits:
            raise InputError(f"Write the pair '{pair}' as REGULATOR:TARGET.")
        ends = max(splits, key=lambda ends: (ends[0] in index) + (ends[1] in index))
        for name in ends:
            if name not in index:
                raise unknown("gene among the pairs", name, genes)
        listed[index[ends[0]], index[ends[1]]] = True
    return listed
