"""Each gene's instruments: the given ones, or the lead variants that SuSiE finds."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from harness.errors import Unsuitable
from harness.model import Dataset
from harness.stats.correlation import standardised
from harness.stats.imputation import mean_filled

MOST_GIVEN = 30  # a longer list is a cis window, and not a choice of instruments
TIE = 1e-9  # inclusion probabilities this close are equal, and the last variant is taken
BATCH_CELLS = 2**19  # genes times variants that are fine-mapped in step
SLACK = 1.3  # how many more variants a batch may span than its widest window


class Batch(NamedTuple):
    genes: list[int]
    span: np.ndarray  # the variants of all their windows


def resolve(select: str, data: Dataset) -> str:
    """What `select=auto` means for these data. Refuses a choice that they cannot serve."""
    if select == "auto":
        if data.instruments is not None:
            longest = max(map(len, data.instruments.values()), default=0)
            return "given" if longest <= MOST_GIVEN else "listed"
        if data.positions is None:
            raise Unsuitable(
                "mrggi needs each gene's cis variants (--instruments), or where genes and variants "
                "lie (--positions). select=anywhere searches all variants instead, but can "
                "reverse a strong effect that confounding opposes."
            )
        return "cis"
    need = {"given": "instruments", "listed": "instruments", "cis": "positions"}.get(select)
    if need and getattr(data, need) is None:
        raise Unsuitable(f"mrggi select={select} needs {need} (--{need}); the data have none.")
    return select


def choose(
    data: Dataset, select: str, window: int, fallback: bool, map: Callable[..., Any]
) -> list[list[int]]:
    """The columns of each gene's instruments."""
    genes, variants = data.phenotype_names, data.variant_names
    if select in ("given", "listed"):
        assert data.instruments is not None
        column = dict(zip(variants, range(len(variants))))
        lists = [sorted({column[v] for v in data.instruments.get(gene, ())}) for gene in genes]
        if select == "given":
            return lists
        windows = [np.array(columns, np.int64) for columns in lists]
    elif select == "cis":
        assert data.positions is not None
        windows = data.positions.cis(genes, variants, window)
    else:
        windows = [np.arange(len(variants))] * len(genes)

    # Batches are handed over a few at a time, since each carries a copy of its genotypes.
    batches, leads = list(_batches(windows)), [list[int]() for _ in genes]
    jobs = (_Job(data, batch, windows) for batch in batches)
    for batch, found in zip(batches, map(partial(_fine_map, fallback=fallback), jobs)):
        for gene, rows in zip(batch.genes, found):
            leads[gene] = batch.span[rows].tolist()
    return leads


def linked_variants(data: Dataset, instruments: list[list[int]]) -> list[list[int]]:
    """For each gene, the other variants that correlate beyond chance with one of its own."""
    units, limit = standardised(mean_filled(data.genotypes.T)), 3 / np.sqrt(data.effective_n)
    near = (np.flatnonzero((abs(units[own] @ units.T) > limit).any(axis=0)) for own in instruments)
    return [np.setdiff1d(found, own).tolist() for found, own in zip(near, instruments)]


class _Job:
    """A batch's arrays. They are copied out of the data only when it is run or sent to a worker."""

    def __init__(self, data: Dataset, batch: Batch, windows: list[np.ndarray]) -> None:
        self.data, self.batch, self.windows = data, batch, windows

    def __iter__(self) -> Iterator[np.ndarray]:
        genes, span = self.batch
        yield mean_filled(self.data.genotypes.T[span])
        yield self.data.phenotypes.T[genes]
        yield np.array([np.isin(span, self.windows[gene]) for gene in genes])

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)


def _batches(windows: list[np.ndarray]) -> Iterator[Batch]:
    """Runs of genes whose windows nearly coincide."""
    served = [gene for gene, window in enumerate(windows) if len(window)]
    genes: list[int] = []
    span, widest = np.empty(0, np.int64), 0
    for gene in sorted(served, key=lambda gene: (windows[gene][0], windows[gene][-1])):
        window = windows[gene]
        wider, widest = np.union1d(span, window), max(widest, len(window))
        if genes and (
            len(wider) > max(SLACK * widest, 128) or len(wider) * len(genes) > BATCH_CELLS
        ):
            yield Batch(genes, span)
            genes, wider, widest = [], window, len(window)
        genes.append(gene)
        span = wider
    if genes:
        yield Batch(genes, span)


def _fine_map(job: Any, fallback: bool) -> list[list[int]]:
    """The lead variant of each credible set. Traits are scaled, so their units do not matter."""
    from .susie import susie

    variants, traits, allowed = job
    standard = standardised(traits) * np.sqrt(traits.shape[1] - 1)
    leads = []
    for fit, mask in zip(susie(variants, standard, allowed), allowed):
        chosen = {_last_best(fit.pip, members) for members in fit.sets}
        if fallback and not chosen:
            merit = fit.pip if fit.pip.any() else fit.correlations
            chosen = {_last_best(merit, np.flatnonzero(mask))}
        leads.append(sorted(chosen))
    return leads


def _last_best(merit: np.ndarray, members: np.ndarray) -> int:
    return int(members[merit[members] >= merit[members].max() - TIE][-1])
