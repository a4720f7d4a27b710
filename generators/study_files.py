"""A user's study, from the options that `data=files` and `data=twin` share."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import fields
from functools import lru_cache, wraps
from pathlib import Path
from typing import Any, TypeVar

from harness.files.inputs import Inputs, read_inputs
from harness.files.inputs.prior import PRIOR_FILES
from harness.model import Dataset

Loaded = TypeVar("Loaded")
FILES = (
    "phenotypes",
    "genotypes",
    "covariates",
    "instruments",
    "interactome",
    "samples",
    *PRIOR_FILES,
)
LISTS = ("positions", "variants", "only")


def read_study(options: Mapping[str, Any], genes: Collection[str] = ()) -> Dataset:
    given = {each.name: options[each.name] for each in fields(Inputs) if options.get(each.name)}
    given |= {key: Path(given[key]) for key in FILES if key in given}
    given["positions"] = [*map(Path, options["positions"])]
    return read_inputs(Inputs(**given), genes=genes)[0]


def read_once(load: Callable[..., Loaded]) -> Callable[..., Loaded]:
    """Each process keeps the last result, until an option or a file that one names changes."""

    @lru_cache(maxsize=1)
    def stamped(stamps: tuple[int, ...], /, **options: Any) -> Loaded:
        return load(**options)

    @wraps(load)
    def cached(**options: Any) -> Loaded:
        for key in LISTS:
            value = options[key]
            options[key] = (value,) if isinstance(value, str) else tuple(value or ())
        named = [*(options.get(key) for key in (*FILES, "truth", "operons")), *options["positions"]]
        files = [Path(name) for name in named if name and Path(name).is_file()]
        return stamped(tuple(file.stat().st_mtime_ns for file in files), **options)

    return cached
