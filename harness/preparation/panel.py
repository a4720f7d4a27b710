"""A panel of genes from a whole study, small enough for every method to run on many times."""

import numpy as np

from harness.errors import InputError
from harness.model import Dataset
from harness.model.names import pick
from harness.preparation import steps
from harness.preparation.pipeline import Preparation
from harness.preparation.requirements import Requirements
from harness.text import counted

PANEL_GENES = 300
FEWEST_SAMPLES, FEWEST_GENES = 40, 10  # from which factors and noise can be told apart


def require_enough(data: Dataset, purpose: str) -> None:
    genes = len(data.phenotype_names)
    if data.n < FEWEST_SAMPLES or genes < FEWEST_GENES:
        raise InputError(
            f"{purpose} needs at least {FEWEST_SAMPLES} samples and {FEWEST_GENES} usable "
            f"genes, but these data have {counted(data.n, 'sample')} and {counted(genes, 'gene')}."
        )


def with_instruments(data: Dataset, preparation: Preparation, notes: list[str]) -> Dataset:
    """The data normalised as a whole, with only the variants that are instruments, if any are."""
    keeps_the_rest = Requirements(
        uses=("phenotypes", "genotypes", "covariates"), tolerates=("missing",)
    )
    data = preparation.apply(data, keeps_the_rest, notes)
    return steps.instruments_alone(data, notes) if data.instruments else data


def by_variance(data: Dataset) -> tuple[str, ...]:
    """The genes, from the most variable to the least."""
    return pick(data.phenotype_names, np.argsort(-np.nanvar(data.phenotypes, axis=0), stable=True))


def panel_genes(data: Dataset, count: int) -> tuple[str, ...]:
    """The most variable genes, after up to half that may be shown to regulate the others.

    Those are the candidate regulators if any are named, and else the genes with an instrument.
    """
    ranked, instruments = by_variance(data), data.instruments or {}
    favoured = set(candidates(data) or filter(instruments.get, ranked))
    first = [gene for gene in ranked if gene in favoured][: count // 2]
    return tuple(dict.fromkeys([*first, *ranked]))[:count]


def candidates(data: Dataset) -> tuple[str, ...]:
    """The data's genes among the candidate regulators; none if there is no such list."""
    named = set(data.prior.regulators or ()) if data.prior else set()
    return tuple(gene for gene in data.phenotype_names if gene in named)


def among(data: Dataset, genes: tuple[str, ...]) -> Dataset:
    """These genes, in the data's order, without the instruments of the others."""
    wanted = set(genes)
    data = data.select((*data.variant_names, *filter(wanted.__contains__, data.phenotype_names)))
    return data if data.instruments is None else steps.instruments_alone(data, [])
