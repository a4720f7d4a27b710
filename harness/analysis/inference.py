"""Run one method on one data set."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from harness.analysis.preparation import Preparation
from harness.errors import InputError
from harness.model import Dataset
from harness.plugins.catalog import Spec, find
from harness.plugins.method import Map, Method, serial_map
from harness.plugins.plugin import Configured


def infer(method: Spec, data: Dataset, /, *, seed: int = 0, **options: Any) -> Any:
    """A built-in's name, FILE:FUNCTION or a function, with its options as keywords."""
    if not isinstance(data, Dataset):
        raise InputError("infer takes a harness.Dataset(phenotypes=..., genotypes=...).")
    configured = find("method", method).configure(options)
    data, notes = Preparation().apply(data, configured.plugin)
    result = run_method(configured, data, np.random.default_rng(seed))
    return replace(result, notes=(*notes, *result.notes)) if notes else result


def run_method(
    configured: Configured, data: Dataset, rng: np.random.Generator, map: Map = serial_map
) -> Any:
    method = _checked(configured)
    usable, finish = method.admit(data)
    method.requirements.refuse_collinear(usable)
    return finish(method.call(usable, rng, map))


@lru_cache(maxsize=1)  # sets and resamples run one method thousands of times
def _checked(configured: Configured) -> Method:
    configured.check()
    return Method(configured)
