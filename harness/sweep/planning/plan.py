"""Expand an experiment's grids into cells and methods, refusing anything mistyped or impossible."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from harness.errors import InputError, unknown
from harness.fingerprint import digest
from harness.limits import MOST_CELLS, MOST_REPLICATES
from harness.plugins.catalog import built_in, find, spec_of
from harness.plugins.options import Option, existing_file, show
from harness.plugins.plugin import Configured, Plugin
from harness.plugins.sources import BuiltIn
from harness.plugins.task import metrics_of
from harness.sweep.planning.cell import Cell
from harness.sweep.planning.experiment import Experiment, Setting

COUNTS = {"replicates": Option(100, min=1, max=MOST_REPLICATES), "seed": Option(0, min=0)}
CHOICES = ("topology", "data", "method", "metrics", "rank_by")
RUNNER = BuiltIn("harness.sweep.execution.worker.run_batch")


@dataclass(eq=False)
class Unit:
    """One method on one cell's replicates."""

    cell: Cell
    method: Configured
    replicates: int
    key: str = ""  # under which its rows are stored
    call_key: str = ""  # the same without the metrics: all that the method's answers depend on
    label: str = ""


@dataclass
class Plan:
    experiment: Experiment
    seed: int
    metrics: list[Configured]  # the user's own
    units: list[Unit]  # cell by cell
    grids: list[dict[str, list[Any]]]  # resolved, as config.yaml holds them
    shown: list[str]  # built-in metrics to show beside the task's main ones
    rank_by: str | None  # the leaderboard's metric, in place of the task's
    tuning: dict[str, Any] | None = None  # how the methods' options were chosen, under --tune

    @cached_property
    def cells(self) -> dict[Cell, list[Unit]]:
        cells = defaultdict(list)
        for unit in self.units:
            cells[unit.cell].append(unit)
        return cells

    @property
    def rows(self) -> int:
        return sum(unit.replicates for unit in self.units)


def make_plan(experiment: Experiment, check_cells: bool = True) -> Plan:
    grids = [Grid(settings, experiment.added) for settings in experiment.grids]
    _refuse_unused_keys(grids)
    _refuse_shared_names([plugin for grid in grids for plugin in grid.plugins], across=True)
    if len({(g.seed, g.rank_by, *(metric.identity for metric in g.metrics)) for g in grids}) > 1:
        raise InputError("An experiment has one seed, metrics and rank_by, for all its grids.")
    seed, metrics = grids[0].seed, grids[0].metrics
    if (count := sum(grid.size for grid in grids)) > MOST_CELLS:
        raise InputError(f"This sweep has {count:,} cells; the limit is {MOST_CELLS:,}.")

    cells: dict[str, Cell] = {}
    units: dict[tuple[str, str], Unit] = {}
    for grid in grids:
        methods = [method for plugin in grid.method_plugins for method in grid.configure(plugin)]
        for method in methods:
            method.check()
        for cell, method in product(grid.cells(), methods):
            cell = cells.setdefault(cell.identity, cell)
            unit = units.setdefault((cell.identity, method.identity), Unit(cell, method, 0))
            unit.replicates = max(unit.replicates, grid.replicates)
    for cell in cells.values() if check_cells else ():
        cell.check()
    if len({repr(cell.settings) for cell in cells.values()}) < len(cells):
        raise InputError("Two different files in this sweep have the same name; rename one.")

    shared = str(seed), RUNNER.fingerprint()
    for unit in units.values():
        scorer = built_in("task", unit.cell.task or "network").fingerprint
        unit.call_key = digest(unit.cell.fingerprint, unit.method.fingerprint, *shared)
        unit.key = digest(unit.call_key, scorer, *(metric.fingerprint for metric in metrics))
    _label(list(units.values()))
    place = {cell: place for place, cell in enumerate(cells.values())}
    ordered = sorted(units.values(), key=lambda unit: place[unit.cell])
    resolved = [grid.resolved for grid in grids]
    return Plan(experiment, seed, metrics, ordered, resolved, grids[0].shown, grids[0].rank_by)


class Grid:
    """Every combination of its settings. An option applies to the plug-ins that have it."""

    def __init__(self, settings: dict[str, Setting], added: Sequence[Any]) -> None:
        self.settings = settings
        self.resolved: dict[str, list[Any]] = {}
        self.known = {*COUNTS, *CHOICES}
        self._sweeps: dict[Plugin, dict[str, list[Any]]] = {}
        self.replicates, self.seed = map(self._count, COUNTS)
        self.pairs = self._topologies_and_generators()

        tasks = dict.fromkeys(data.about.task or "network" for _, _, data in self.pairs)
        usual = (name for task in tasks for name in built_in("task", task).about.methods)
        self.method_plugins = self._find("method") or [find("method", name) for name in usual]
        self.method_plugins += [find("method", spec) for spec in added]
        _refuse_shared_names(self.method_plugins, across=False)
        self.resolved["method"] = list(map(spec_of, self.method_plugins))
        known = [*(name for task in tasks for name in metrics_of(task)), "seconds"]
        self.shown, self.metrics = self._metrics(known)
        _refuse_shared_names([metric.plugin for metric in self.metrics], across=False)
        self.rank_by = self._rank_by(known)
        simulators = [part for topology, _, data in self.pairs for part in (topology, data) if part]
        self.plugins = [*simulators, *self.method_plugins]
        for plugin in self.method_plugins:
            self._sweep(plugin)
        self.size = sum(
            self._choices(topology) * self._choices(data) for topology, _, data in self.pairs
        )

    def cells(self) -> Iterable[Cell]:
        for topology, fixed, data in self.pairs:
            graphs = self.configure(topology, fixed) if topology else [None]
            yield from (Cell(*parts) for parts in product(graphs, self.configure(data)))

    def configure(self, plugin: Plugin, fixed: dict[str, Any] | None = None) -> list[Configured]:
        sweep = self._sweep(plugin)
        if self._choices(plugin) > MOST_CELLS:
            raise InputError(f"{plugin.name} has more than {MOST_CELLS:,} combinations of options.")
        combinations = product(*sweep.values())
        return [
            plugin.configure(dict(zip(sweep, values)) | (fixed or {})) for values in combinations
        ]

    def _topologies_and_generators(self) -> list[tuple[Plugin | None, dict[str, Any], Plugin]]:
        generators = self._find("data")
        topologies = []
        if setting := self.settings.get("topology"):
            topologies = [_topology(spec, setting.base) for spec in setting.names]
            self.resolved["topology"] = [fixed.get("file") or spec_of(p) for p, fixed in topologies]
        if topologies and not generators:
            return [(*t, find("data", t[0].about.data)) for t in topologies]
        pairs: list[tuple[Plugin | None, dict[str, Any], Plugin]] = []
        for data in generators or [find("data", "linear")]:
            if (usual := data.about.topology) and (topologies or not data.about.own_network):
                pairs += [
                    (*topology, data) for topology in topologies or [_topology(usual, Path())]
                ]
            else:
                pairs.append((None, {}, data))
        if topologies and not any(topology for topology, _, _ in pairs):
            raise InputError(f"data={generators[0].name} does not use a topology.")
        return pairs

    def _find(self, key: str) -> list[Plugin]:
        if key not in self.settings:
            return []
        setting = self.settings[key]
        if not setting.names:
            raise InputError(f"{key} has no values.")
        plugins = [find(key, spec, setting.base) for spec in setting.names]
        self.resolved[key] = list(map(spec_of, plugins))
        return plugins

    def _metrics(self, known: list[str]) -> tuple[list[str], list[Configured]]:
        """The built-in metrics that are named, and the user's own."""
        if "metrics" not in self.settings:
            return [], []
        setting = self.settings["metrics"]
        shown = [spec for spec in setting.names if spec in known]
        own = [
            find("metric", spec, setting.base, known) for spec in setting.names if spec not in known
        ]
        self.resolved["metrics"] = [*shown, *map(spec_of, own)]
        return shown, [plugin.configure({}) for plugin in own]

    def _rank_by(self, known: list[str]) -> str | None:
        if "rank_by" not in self.settings:
            return None
        names = self.resolved["rank_by"] = list(map(str, self.settings["rank_by"].names))
        if len(names) != 1:
            raise InputError("rank_by takes the name of one metric.")
        if names[0] not in known and not self.metrics:  # a user's metric may return any names
            raise unknown("metric", names[0], known)
        return str(names[0])

    def _sweep(self, plugin: Plugin) -> dict[str, list[Any]]:
        """The values given for each of a plug-in's options."""
        if plugin not in self._sweeps:
            sweep = self._sweeps[plugin] = {}
            for name, option in plugin.options.items():
                self.known.add(key := f"{plugin.prefix}.{name}")
                if setting := self.settings.get(key):
                    sweep[name] = self.resolved[key] = option.values(key, *setting[:2])
        return self._sweeps[plugin]

    def _choices(self, plugin: Plugin | None) -> int:
        return math.prod(map(len, self._sweep(plugin).values())) if plugin else 1

    def _count(self, key: str) -> int:
        setting = self.settings.get(key)
        self.resolved[key] = [
            count_setting(key, setting.values) if setting else COUNTS[key].default
        ]
        return int(self.resolved[key][0])


def count_setting(key: str, given: str | list[Any]) -> int:
    value, *others = COUNTS[key].values(key, given)
    if others:
        raise InputError(f"{key} takes one value, and cannot be swept.")
    return int(value)


def _topology(spec: Any, base: Path) -> tuple[Plugin, dict[str, Any]]:
    """A path that names no function is an edge list."""
    if isinstance(spec, str | Path):
        path, function = Path(spec), str(spec).rpartition(":")[2]
        is_path = path.suffix not in ("", ".py") or "/" in str(spec)
        if is_path and not function.partition("@")[0].isidentifier() and path.suffix != ".py":
            file = existing_file(str(spec), base, "topology")
            return built_in("topology", "file"), {"file": str(file)}
    return find("topology", spec, base), {}


def _refuse_unused_keys(grids: list[Grid]) -> None:
    known = {key for grid in grids for key in grid.known}
    for grid in grids:
        for key, setting in grid.settings.items():
            owner = key.partition(".")[0]
            groups = ("topology", "data") if owner in ("topology", "data") else ("method",)
            replaced = any(grid.settings.get(group, setting).overrides for group in groups)
            if key in known or ("." in key and replaced and not setting.overrides):
                continue  # the caller may replace a plug-in for which the file sets options
            if endings := sorted(other for other in known if other.endswith(f".{key}")):
                raise InputError(f"Unknown setting '{key}'. Did you mean {' or '.join(endings)}?")
            error = unknown("setting", key, sorted(known))
            if "." in key and owner not in (
                "topology",
                "data",
                *(p.name for p in grid.method_plugins),
            ):
                raise InputError(f"{error} No method of this sweep is called {owner}.")
            raise error


def _refuse_shared_names(plugins: list[Plugin], across: bool) -> None:
    """Within a list no name may repeat; `across` lists it must mean the same code."""
    seen: dict[tuple[str, str], Plugin] = {}
    for plugin in plugins:
        rename = f"{spec_of(plugin)}@other"
        if plugin.group == "method" and plugin.name in CHOICES:
            raise InputError(f"A method cannot be called '{plugin.name}'. Rename it: {rename}")
        other = seen.get((plugin.group, plugin.name))
        if other and not (across and (other.source, other.about) == (plugin.source, plugin.about)):
            kind = "methods" if plugin.group == "method" else f"{plugin.group} plug-ins"
            raise InputError(f"Two {kind} are called '{plugin.name}'. Rename one: {rename}")
        seen[plugin.group, plugin.name] = plugin


def _label(units: list[Unit]) -> None:
    methods = list({unit.method: None for unit in units})
    labels = method_labels([(method.plugin.name, method.options) for method in methods])
    by_method = dict(zip(methods, labels))
    for unit in units:
        unit.label = by_method[unit.method]


def method_labels(methods: Sequence[tuple[str, Mapping[str, Any]]]) -> list[str]:
    """For each (name, options), a label that shows the options which vary among these."""
    seen = defaultdict(set)
    for name, options in methods:
        for key, value in options.items():
            seen[name, key].add(show(value))
    labels = []
    for name, options in methods:
        varied = [
            f"{key}={show(value)}" for key, value in options.items() if len(seen[name, key]) > 1
        ]
        labels.append(f"{name}({', '.join(varied)})" if varied else name)
    return labels
