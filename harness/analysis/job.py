"""One `infer` command, from files to a result. The modules of `cli/extras` add steps to it."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from harness.analysis.inference import run_method
from harness.analysis.preparation import Preparation, inputs_of
from harness.analysis.sets import Run, SetResults, run_sets
from harness.errors import InputError, MethodFailed
from harness.files.inputs import Inputs, read_inputs
from harness.files.networks import truth_among
from harness.files.pairs import read_groups
from harness.files.tables import open_sheet, plain
from harness.model import Dataset, Result, TargetsTruth, Truth
from harness.plugins.catalog import built_in
from harness.plugins.failures import describe
from harness.plugins.method import Map
from harness.plugins.plugin import Configured, Plugin
from harness.plugins.task import score


@dataclass(eq=False)
class Job:
    arguments: Namespace
    configured: Configured
    rng: np.random.Generator
    map: Map
    data: Dataset = None  # type: ignore[assignment]  # read by `execute`, unless a step sets it
    result: Result = field(init=False)
    truth: Truth | None = None
    run: Run = field(init=False)  # what is done to the data, or to each set
    study_options: dict[str, Any] = field(default_factory=dict)  # keywords for the `study` hook
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)  # written as NAME.csv
    notes: list[str] = field(default_factory=list)
    drawing: dict[str, Any] = field(default_factory=dict)  # options of `draw_network`

    def __post_init__(self) -> None:
        study = self.configured.plugin.hook("study") or self.task.hook("study") or run_method
        self.run = partial(_study, study, self.configured, self.study_options)
        grouped = "group" in inputs_of(self.configured.plugin) or not self.arguments.phenotypes
        given: dict[str, Any] = vars(self.arguments) | {"use_status": grouped}
        self.inputs = Inputs(**{key.name: given[key.name] for key in fields(Inputs)})
        self.preparation = Preparation(**{key.name: given[key.name] for key in fields(Preparation)})

    @property
    def task(self) -> Plugin:
        declared = self.configured.plugin.traits.get("task", "network")
        return built_in("task", self.result.task if hasattr(self, "result") else declared)

    def read(self, **files: Path | None) -> Dataset:
        """Another cohort, read and prepared as the first is. Its covariates must be named anew."""
        absent = dict.fromkeys(("phenotypes", "genotypes", "covariates", "samples"))
        inputs = replace(self.inputs, **absent | files)  # type: ignore[arg-type]
        data, notes = read_inputs(inputs, genes=self.data.names if self.data else ())
        # The first cohort chose the variants.
        preparation = replace(self.preparation, all_variants=True)
        data, steps = preparation.apply(data, self.configured.plugin)
        self.notes += [f"Second cohort: {note}" for note in notes + steps]
        return data

    def execute(self) -> None:
        arguments, method = self.arguments, self.configured.plugin
        if arguments.sets and arguments.only:
            raise InputError("Give either --sets or --only.")
        sets = read_groups(arguments.sets, "variant", "gene") if arguments.sets else None
        if arguments.truth and method.built_in:  # a plug-in's task shows only in its result
            self.truth = truth_for(self.task, arguments.truth)
        if self.data is None:
            genes = self.truth.graph.genes if self.truth and self.task.name == "network" else ()
            self.data, notes = read_inputs(self.inputs, sets, genes)
            self.notes[:0] = notes
        self._narrow_truth()
        if sets:
            each = replace(self.preparation, all_variants=True)
            run = partial(_prepared, each, method, self.run)
            self.result = run_sets(run, self.data, sets, self.rng, self.map)
        else:
            self.data, notes = self.preparation.apply(self.data, method)
            self.notes += notes
            self.result = self.run(self.data, self.rng, self.map)
        if arguments.truth and not self.truth:
            self.truth = truth_for(self.task, arguments.truth)
            self._narrow_truth()

    def metrics(self) -> dict[str, float]:
        if self.truth is None:
            return {}
        merged = self.result.merged() if isinstance(self.result, SetResults) else self.result
        return score(merged, self.truth)

    def _narrow_truth(self) -> None:
        if self.truth and self.truth.task == "network":
            self.truth = truth_among(self.truth, self.data, self.notes, bool(self.inputs.only))
        elif isinstance(self.truth, TargetsTruth):
            theirs, ours = self.truth.knockout, self.data.knockout
            if theirs and ours and theirs != ours:
                raise InputError(
                    f"{self.arguments.truth} is about a knock-out of {theirs}, "
                    f"but --knockout is {ours}."
                )
            if self.inputs.only:
                self.truth = self.truth.among(self.data.phenotype_names)


def truth_for(task: Plugin, path: Path) -> Any:
    """A network may be judged against the targets of a knock-out too."""
    if task.name == "network" and {"gene", "downstream"} <= {*map(plain, open_sheet(path).header)}:
        task = built_in("task", "targets")
    return read_for(task, "read_truth", path)


def read_for(task: Plugin, hook: str, path: Path) -> Any:
    """A truth or a result, by the reader that the task names."""
    read = task.hook(hook)
    if read is None:
        raise InputError(f"{path}: the task {task.name} cannot be scored from files.")
    return read(path)


def _study(study: Any, configured: Configured, options: dict[str, Any], *inputs: Any) -> Result:
    try:
        result: Result = study(configured, *inputs, **options)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise MethodFailed(f"{configured.plugin.name} failed. {describe(error)}") from error
    return result


def _prepared(
    preparation: Preparation, method: Plugin, run: Run, data: Dataset, *others: Any
) -> Result:
    data, notes = preparation.apply(data, method)
    result = run(data, *others)
    return replace(result, notes=(*notes, *result.notes))
