"""`data=files`: a real data set and a reference network, resampled for error bars."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from harness.errors import InputError
from harness.files.inputs import Inputs, read_inputs
from harness.files.networks import read_truth, truth_among
from harness.model import Dataset, Truth
from harness.model.names import locate, pick
from harness.preparation.pipeline import Preparation
from harness.preparation.requirements import Requirements

FILES = ("phenotypes", "genotypes", "covariates", "instruments", "interactome", "samples")


def files(
    rng: np.random.Generator, *, n: int | None, share: float, **options: Any
) -> tuple[Dataset, Truth]:
    """The data as they were read. Samples are drawn without replacement, since a repeated sample
    would make every test too bold."""
    data, truth = _benchmark(options)
    count = _count(data, n, share)
    if count < data.n:
        data = data.take(np.sort(rng.choice(data.n, count, replace=False)))
    return data, truth


def check(*, n: int | None, share: float, **options: Any) -> None:
    _count(_benchmark(options)[0], n, share)


def _count(data: Dataset, n: int | None, share: float) -> int:
    if n is not None and n > data.n:
        raise InputError(f"data.n={n:,} is more than the {data.n:,} samples in the files.")
    return n or round(share * data.n)


def _benchmark(options: dict[str, Any]) -> tuple[Dataset, Truth]:
    """Read once by each process, and again if a file changes."""
    given = {key: _many(options[key]) for key in ("positions", "variants", "only")}
    paths = [*(options[key] for key in (*FILES, "truth") if options[key]), *given["positions"]]
    return _load(tuple(Path(path).stat().st_mtime_ns for path in paths), **options | given)


def _many(value: str | Sequence[str] | None) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value or ())


@lru_cache(maxsize=1)
def _load(
    stamps: tuple[int, ...],
    *,
    truth: str,
    partial: bool | str,
    genes: int | None,
    positions: tuple[str, ...],
    **others: Any,
) -> tuple[Dataset, Truth]:
    reference = read_truth(truth)
    others |= {key: Path(others[key]) for key in FILES if others[key]}
    inputs = Inputs(**others, positions=[*map(Path, positions)])
    data, notes = read_inputs(inputs, genes=reference.graph.genes)
    covered = None if partial == "auto" else bool(partial)
    reference = truth_among(reference, data, notes, bool(inputs.only), covered)
    if genes is not None and genes < len(data.phenotype_names):
        data = data.select(data.variant_names + _fewer_genes(data, reference, genes))
        reference = truth_among(reference, data, notes, chosen=False, partial=False)
    return data, reference


def _fewer_genes(data: Dataset, truth: Truth, count: int) -> tuple[str, ...]:
    """Regulators, up to half, then the other genes that vary most. Instruments come first."""
    data = Preparation().apply(data, Requirements(uses=("genotypes", "covariates")), [])
    graph, names = truth.graph, data.phenotype_names
    ranked = pick(names, np.argsort(-np.nanvar(data.phenotypes, axis=0), kind="stable"))
    sources, instruments = {*pick(graph.names, graph.sources)}, data.instruments or {}
    regulators = sorted(filter(sources.__contains__, ranked), key=lambda n: not instruments.get(n))
    chosen = dict.fromkeys([*regulators[: count // 2], *(n for n in ranked if n in graph.gene_set)])
    return pick(names, np.sort(locate([*chosen][:count], names, "gene")))
