"""One data set of a sweep, on its own."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from harness.errors import InputError
from harness.plugins.options import Option
from harness.sweep.planning.cell import Simulator
from harness.sweep.planning.experiment import read_experiment
from harness.sweep.planning.plan import make_plan

if TYPE_CHECKING:
    from harness.model import Dataset, Truth


def simulate(
    *arguments: str,
    replicate: int = 0,
    settings: Mapping[str, Any] | None = None,
    **more_settings: Any,
) -> tuple[Dataset, Truth]:
    """The data set that a sweep with these settings and this seed makes for this replicate."""
    replicate = Option(0, min=0).checked("replicate", replicate)
    plan = make_plan(read_experiment(arguments, {**(settings or {}), **more_settings}))
    if len(plan.cells) > 1:
        raise InputError(
            f"simulate makes one data set, but these settings give {len(plan.cells)} cells."
        )
    return Simulator(plan.units[0].cell, plan.seed)(replicate)
