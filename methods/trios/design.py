"""Which trios to test, and the regressions that findr and CIT share."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from harness.errors import InputError, Unsuitable, unknown
from harness.interrupts import stop_if_interrupted
from harness.model import Dataset
from harness.stats.correlation import ALIASED, standardised
from harness.stats.jit import inline_kernel


class Trios(NamedTuple):
    regulators: np.ndarray  # the genes that have variants
    anchors: np.ndarray  # a row per regulator: its variants, padded with -1
    wanted: np.ndarray  # regulator by gene: the pairs to test

    def level(self, alpha: float) -> float:
        """Bonferroni's level for each ordered pair."""
        return alpha / max(int(np.count_nonzero(self.wanted)), 1)

    def blocks(self, pairs: int) -> Iterator[tuple[slice, "Trios"]]:
        """Runs of regulators that have about this many pairs, each with its rows."""
        step = max(pairs // self.wanted.shape[1], 1)
        if step >= len(self.regulators):
            yield slice(None), self
            return
        for first in range(0, len(self.regulators), step):
            stop_if_interrupted()
            rows = slice(first, first + step)
            yield rows, Trios(*(part[rows] for part in self))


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
