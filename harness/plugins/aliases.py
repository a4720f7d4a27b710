"""Other names for a data set's columns, so that names cannot give the answer away."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from harness.model import Dataset, Markers, Network, Result, Targets
from harness.model.names import VARIANT_SUFFIX, pick
from harness.model.prior import Prior, name_pairs


class Aliases:
    """The genes' names dealt out afresh among the genes, and the variants' among the variants.

    A variant that is named after a gene follows that gene. No value or column moves.
    """

    def __init__(self, data: Dataset, rng: np.random.Generator) -> None:
        self.new = _dealt(data.phenotype_names, rng)
        present = set(data.variant_names)
        followers = {old + VARIANT_SUFFIX: new + VARIANT_SUFFIX for old, new in self.new.items()}
        self.new |= {old: new for old, new in followers.items() if old in present}
        self.new |= _dealt(tuple(name for name in data.variant_names if name not in followers), rng)
        self.old = {new: old for old, new in self.new.items()}

    def apply(self, data: Dataset) -> Dataset:
        def named(names: Iterable[str]) -> tuple[str, ...]:
            return _translated(names, self.new)

        fields: dict[str, Any] = {
            "variant_names": named(data.variant_names),
            "phenotype_names": named(data.phenotype_names),
            "knockout": data.knockout and self.new[data.knockout],
        }
        # These are sorted, because a simulator lists its genes in causal order.
        if data.instruments:
            listed = data.instruments.items()
            fields["instruments"] = dict(sorted((self.new[g], named(own)) for g, own in listed))
        if data.modules:
            fields["modules"] = {
                key: tuple(sorted(named(own))) for key, own in data.modules.items()
            }
        if data.interactome:
            fields["interactome"] = tuple(map(named, data.interactome))
        if prior := data.prior:
            edges = (name_pairs([*map(named, own)]) for own in (prior.forbidden, prior.required))
            fields["prior"] = Prior(prior.regulators and named(prior.regulators), *edges)
        if data.positions:
            fields["positions"] = replace(data.positions, names=named(data.positions.names))
        return data.replace(**fields)

    def undo(self, result: Result) -> Result:
        """The result under the original names. Its extra tables keep those that the method saw."""
        if isinstance(result, Network):
            return replace(result, names=_translated(result.names, self.old))
        if isinstance(result, Targets):
            return replace(result, genes=_translated(result.genes, self.old))
        assert isinstance(result, Markers)
        predict = result.predictor
        return replace(
            result,
            sets=[_translated(names, self.old) for names in result.sets],
            variants=_translated(result.variants, self.old),
            predictor=predict and (lambda data: predict(self.apply(data))),
        )


def _dealt(names: tuple[str, ...], rng: np.random.Generator) -> dict[str, str]:
    return dict(zip(names, pick(names, rng.permutation(len(names)))))


def _translated(names: Iterable[str], others: Mapping[str, str]) -> tuple[str, ...]:
    return tuple([others.get(name, name) for name in names])
