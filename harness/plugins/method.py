"""Call a method: give it what it asks for, and take a result in any form that we accept."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from harness.model import Dataset, Result
from harness.plugins.lending import LentDataset
from harness.plugins.plugin import Configured, parameters
from harness.plugins.returns import as_result
from harness.plugins.suitability import Requirements

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


def serial_map(function: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
    return [function(item) for item in items]


class Method:
    """The one way in which sweeps, `infer` and resampling call a method."""

    def __init__(self, configured: Configured) -> None:
        self.plugin = configured.plugin
        self.function = configured.bind()
        self.requirements = Requirements(configured)
        if self.plugin.built_in:
            self.function.keywords.pop("impute", None)  # the requirements see to it
        signature = parameters(self.function)
        self.takes_rng, self.takes_map = "rng" in signature, "map" in signature
        self.inputs: set[str] = set()  # the data's fields that it has used so far

    def __call__(
        self, data: Dataset, rng: np.random.Generator | None, map: Map = serial_map
    ) -> Result:
        data, finish = self.admit(data)
        return finish(self.call(data, rng, map))

    def admit(self, data: Dataset) -> tuple[Dataset, Callable[[Any], Result]]:
        """The data to call it on, and a function that makes a result of what it returns."""
        data, annotate = self.requirements.apply(data)
        if self.plugin.built_in:
            self.inputs = self.inputs or self.requirements.declared_inputs(data)
            return data, annotate
        lent = LentDataset.of(data, self.inputs)
        return lent, lambda value: annotate(as_result(value, data, self.plugin.name))

    def call(self, data: Dataset, rng: np.random.Generator | None, map: Map = serial_map) -> Any:
        """The method's own work and nothing else, which is what a sweep times."""
        supplied: dict[str, Any] = {"rng": rng} if self.takes_rng else {}
        if self.takes_map:
            supplied["map"] = map
        return self.function(data, **supplied)
