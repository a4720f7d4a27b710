"""From data to an analysis: prepare, call the method, and check what it found."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from harness.analysis.calling import run_method
from harness.interrupts import interruptibly
from harness.limits import require_pairs
from harness.mapping import Map, serial_map
from harness.model import Dataset, Result, Truth
from harness.plugins.failures import blamed_on
from harness.plugins.plugin import Configured
from harness.preparation.expression import apparent_scale
from harness.preparation.pipeline import CHOSEN_VARIANTS, Preparation

if TYPE_CHECKING:
    import pandas as pd

    from harness.analysis.clusters import Clusters
    from harness.analysis.evidence import Evidence
    from harness.analysis.markers import Evaluation

FINDINGS = "regulators", "hotspots"


@dataclass(frozen=True)
class Steps:
    """What is done beside one call of the method."""

    preparation: Preparation = field(default_factory=Preparation)
    sets: Mapping[str, tuple[str, ...]] | None = None  # call it for each variant, on its genes
    evidence: Evidence | None = None  # for a network
    evaluation: Evaluation | None = None  # of markers
    second_cohort: Dataset | None = None  # for either of those
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Analysis:
    """All that `infer` writes and reports."""

    method: Configured
    steps: Steps
    given: Dataset  # as they were read
    normalised: Dataset  # after the steps that are the same for every method
    data: Dataset  # as the method saw them
    result: Result
    notes: list[str]  # on what was done; the method's own are in its result
    clusters: Clusters | None = None
    tables: Mapping[str, Any] = field(default_factory=dict)  # beside the result's own
    genes: Sequence[str] = ()  # those to show in detail
    truth: Truth | None = None
    metrics: Mapping[str, float] = field(default_factory=dict)

    @property
    def findings(self) -> dict[str, pd.DataFrame]:
        """The tables that sum a network up, and are shown before its edges."""
        own = {name: self.result.extra(name) for name in FINDINGS if name in self.result.extras}
        tables = {**self.tables, **own}
        return {name: tables[name] for name in FINDINGS if name in tables}

    @property
    def failed(self) -> bool:
        """Whether the method failed on any of the sets."""
        return getattr(self.result, "failed", False)


def analyse(method: Configured, given: Dataset, steps: Steps, map: Map = serial_map) -> Analysis:
    if not steps.sets:  # before preparation, which takes a while on a whole genome
        about, genes = method.plugin.about, len(given.phenotype_names)
        require_pairs(about.bytes_per_pair, genes, method.plugin.name)
    work = partial(_analyse, method, given, steps, map)
    if not method.plugin.built_in:  # a user's code may need the main thread
        return work()
    if steps.sets or steps.evidence or steps.evaluation:
        return interruptibly(work)
    sizes = given.n, len(given.variant_names), len(given.phenotype_names)
    return interruptibly(work, (method.plugin.name, repr(method.options), sizes))


def _analyse(method: Configured, given: Dataset, steps: Steps, map: Map) -> Analysis:
    about, notes, rng = method.plugin.about, list[str](), np.random.default_rng(steps.seed)
    data = normalised = steps.preparation.normalise(given, notes)
    if not steps.sets:
        data = steps.preparation.adapt(data, about, notes)
    second = steps.second_cohort and _second_cohort(steps, given, data, method, notes)
    checks = steps.evidence and steps.evidence.ready(method, data, second)

    result: Result
    if steps.sets:
        from harness.analysis.sets import run_sets

        result = run_sets(method, data, steps.sets, rng, map)
    elif steps.evaluation:
        from harness.analysis.markers import evaluate

        with blamed_on(method.plugin.name):  # its predictor may fail too
            result = evaluate(method, data, second, steps.evaluation, rng, map)
    else:
        result = run_method(method, data, rng, map)
    if checks:
        result = checks.added_to(result, data, rng, map, notes)
    return Analysis(method, steps, given, normalised, data, result, notes)


def _second_cohort(
    steps: Steps, given: Dataset, first: Dataset, method: Configured, notes: list[str]
) -> Dataset:
    """Prepared as the first cohort was, with the variants that the first kept."""
    assert steps.second_cohort is not None
    said: list[str] = []
    preparation, second = steps.preparation, steps.second_cohort
    if preparation.scale != "auto" and apparent_scale(second) not in (None, apparent_scale(given)):
        preparation = replace(preparation, scale="auto")  # --scale describes the first one's values
    second = preparation.normalise(second, said)
    if first.phenotype_names and second.phenotype_names:
        kept = {*first.variant_names}
        second = second.select(
            [*filter(kept.__contains__, second.variant_names), *second.phenotype_names]
        )
    second = CHOSEN_VARIANTS.adapt(second, method.plugin.about, said)
    notes += [f"Second cohort: {note}" for note in said]
    return second
