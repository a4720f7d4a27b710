"""A user's method gets a copy of the data, which notes the inputs that it reads."""

from __future__ import annotations

from typing import Any, cast

from harness.model import Dataset
from harness.model.names import Distinct
from harness.preparation.suitability import has_input

INPUTS = (
    *("phenotypes", "genotypes", "group", "knockout"),
    *("instruments", "positions", "covariates", "interactome", "prior"),
)
READS = {name: (name,) for name in INPUTS} | {"columns": INPUTS[:2], "packed": ("genotypes",)}
DERIVING = ("take", "select", "replace", "copy")


class RecordingDataset:
    """Stands in for a Dataset, `isinstance` included."""

    def __init__(self, data: Dataset, used: set[str]) -> None:
        self._data, self._used = data, used

    @staticmethod
    def of(data: Dataset, used: set[str]) -> Dataset:
        return cast(Dataset, RecordingDataset(data.copy(), used))

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return Dataset

    def __getattr__(self, name: str) -> Any:
        self._used.update(read for read in READS.get(name, ()) if has_input(self._data, read))
        found = getattr(self._data, name)
        if name in DERIVING:
            return lambda *a, **k: RecordingDataset(found(*a, **k), self._used)
        return found.texts if isinstance(found, Distinct) else found

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self._data.__reduce_ex__(protocol)

    def __dir__(self) -> list[str]:
        return dir(self._data)

    def __repr__(self) -> str:
        return repr(self._data)
