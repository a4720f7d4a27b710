"""What a paper's module works with: sweeps, a page for figures and tables, and a list of claims."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from harness.plugins.catalog import Spec, find
from harness.sweep.planning.experiment import read_experiment
from harness.sweep.planning.plan import Plan, make_plan

if TYPE_CHECKING:
    from harness.plugins.method import Map
    from harness.report.page import Page
    from harness.results.folder import Results

Size = TypeVar("Size")


class Claim(NamedTuple):
    claim: str
    published: float | str
    measured: float | str
    se: float
    verdict: str
    note: str


@dataclass
class Study:
    page: Page
    map: Map  # parallel, for work that is not a sweep
    execute: Callable[[str, Plan, float | None], Results]
    quick: bool = False
    seed: int = 0
    added: Sequence[Spec] = ()  # the user's methods
    overrides: Mapping[str, str] = field(
        default_factory=dict
    )  # replicates, and those methods' options
    claims: list[Claim] = field(default_factory=list)
    sweeps: dict[str, Results] = field(default_factory=dict)

    def size(self, full: Size, quick: Size) -> Size:
        """The paper's size, or the smaller one under --quick."""
        return quick if self.quick else full

    def run(
        self,
        name: str,
        *arguments: str,
        methods: Sequence[Spec] | None = None,
        settings: Mapping[str, Any] | None = None,
        add: bool = True,
        timeout: float | None = None,
        **more_settings: Any,
    ) -> Results:
        """As `harness.run`, into sweeps/NAME. Items that give the same name share one sweep.

        The user's methods join it unless `add` is false. Write `pc@other` to run a method twice.
        The user's --timeout replaces `timeout`.
        """
        if name not in self.sweeps:
            given = {"seed": self.seed, **(settings or {}), **more_settings}
            given |= {"method": methods} if methods else {}
            given |= {k: v for k, v in self.overrides.items() if add or k == "replicates"}
            experiment = read_experiment(arguments, given, self.added if add else ())
            self.sweeps[name] = self.execute(name, make_plan(experiment), timeout)
        return self.sweeps[name]

    @property
    def added_names(self) -> list[str]:
        return [find("method", spec).name for spec in self.added]

    def claim(
        self,
        claim: str,
        published: float | str,
        measured: float | str = math.nan,
        se: float = math.nan,
        *,
        holds: bool | None,
        illustrative: bool = False,
        note: str = "",
    ) -> None:
        """`holds` comes from a rule fixed before the run; None if the claim cannot be tested.

        A claim is `illustrative` if we substitute simulated data or a reconstructed method.
        """
        verdict = "not testable" if holds is None else "holds" if holds else "differs"
        if illustrative and holds is not None:
            verdict, note = "illustrative", f"{'Agrees' if holds else 'Disagrees'}. {note}".strip()
        self.claims.append(Claim(claim, published, measured, se, verdict, note))
