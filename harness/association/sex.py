"""The sex chromosomes, and the sex of the samples."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from harness.model import Dataset
from harness.model.alleles import values_of

X = ("X", "23")
HAPLOID = (*X, "Y", "M", "MT", "24", "26")  # in some samples or in all
MALE, FEMALE = 1, 2
SURVEYED = 2000  # variants on X
TELLING = 10  # heterozygous calls that a female is expected to have among those


def on_chromosomes(data: Dataset, chromosomes: Collection[str]) -> np.ndarray:
    """A mask over the variants or, without any, the phenotypes that stand in for them."""
    if data.positions is None or not data.variant_names:
        return np.zeros(len(data.variant_names or data.phenotype_names), bool)
    labels = data.positions.of(data.variant_names).chromosomes
    starts = np.flatnonzero(np.append(True, labels[1:] != labels[:-1])[: len(labels)])
    chosen = [name.upper().removeprefix("CHR") in chromosomes for name in labels[starts].tolist()]
    return np.repeat(np.array(chosen, bool), np.diff(starts, append=len(labels)))


def sex_indicators(data: Dataset, on_x: np.ndarray) -> np.ndarray:
    """A column for males and one for females. If unrecorded, sex is read from heterozygosity."""
    sex = np.full(data.n, np.nan) if data.sex is None else data.sex
    if np.isnan(sex).any():
        rows = np.flatnonzero(on_x)
        calls = values_of(data, rows[:: len(rows) // SURVEYED + 1]).round()
        called = ~np.isnan(calls)
        frequencies = np.nansum(calls, axis=1) / np.maximum(2 * called.sum(axis=1), 1)
        expected = 2 * frequencies * (1 - frequencies) @ called
        guess = np.where((calls == 1).sum(axis=0) < expected / 4, MALE, FEMALE)
        sex = np.where(np.isnan(sex) & (expected >= TELLING), guess, sex)
    return np.column_stack([sex == MALE, sex == FEMALE]).astype(float)
