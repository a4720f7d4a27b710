"""A results folder, read back."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import yaml

import harness
from harness.errors import InputError, listing, unknown
from harness.files.output import restored
from harness.metrics.definition import Metric
from harness.plugins.catalog import LABEL, built_in, names, parse_yaml
from harness.plugins.descriptions import TaskDescription
from harness.plugins.options import split_names
from harness.plugins.task import describe_metric, metrics_of
from harness.results.labels import setting_label
from harness.sweep.planning.experiment import require_known_format
from harness.terminal import warn

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from harness.model import Dataset, Truth
    from harness.sweep.planning.plan import Plan

MOST_OWN_METRICS = 10  # that are shown; summary.csv has them all
MOST_ROWS_SHOWN = 40  # by a notebook


class Results:
    """The results of a sweep, read from its folder.

    Each table is read when you first use it. Its first columns are the settings of the cell (one
    combination of topology and data settings), followed by `method`.

    Attributes:
        folder: where the results are.
        config: the resolved experiment, as config.yaml holds it.
        record: how it was run: the command, the seed, the methods and the versions.
        scratch: the temporary folder, if there is one, which lasts as long as these results.
        computed: how many rows the run that returned these results had to compute.
        plan: that run's plan, which can hold generators that were passed as functions.
    """

    scratch: object = None
    computed = 0
    plan: Plan | None = None

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        try:
            self.config = parse_yaml((self.folder / "config.yaml").read_bytes())
            require_known_format(self.config, folder)
            self.record: dict[str, Any] = self.config["record"]
        except (OSError, KeyError, AttributeError, yaml.YAMLError):
            problem = f"{folder} is not a results folder: no readable config.yaml."
            if sweeps := sorted(self.folder.glob("sweeps/*/config.yaml")):
                problem += f" Name one of its sweeps: {listing(str(s.parent) for s in sweeps)}."
            raise InputError(problem) from None
        if not self.record["finished"]:
            raise InputError(f"The sweep in {folder} is unfinished. Run: {self.record['command']}")

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row per cell, method and metric. `replicates` counts those where it is defined."""
        labels = list(self._open("units").schema_arrow)[: len(self.settings) + 1]
        types = {field.name: field.type for field in labels} | {"metric": pa.string()}
        types |= dict.fromkeys(("mean", "sd", "se"), pa.float64())
        options = pyarrow.csv.ConvertOptions(
            column_types=types, null_values=[""], strings_can_be_null=True
        )
        with self._reading("summary.csv") as file:
            table = pyarrow.csv.read_csv(file, convert_options=options).to_pandas()
        for name in (name for name, kind in types.items() if kind == pa.string()):
            table[name] = table[name].map(restored, "ignore")
        return table

    @cached_property
    def replicates(self) -> pd.DataFrame:
        """A row per cell, method and replicate."""
        return self.table("replicates")

    @cached_property
    def problems(self) -> pd.DataFrame:
        """A row per cell, method and status other than ok: the count, and the first such row."""
        return self.table("problems")

    @cached_property
    def units(self) -> pd.DataFrame:
        """A row per cell and method, in the order of every other table."""
        return self.table("units")

    @property
    def leaderboard(self) -> pd.DataFrame:
        """A row per method, best first. A failed or skipped run earns the worst score."""
        return harness.Comparison(self).leaderboard

    def table(self, name: str, columns: list[str] | None = None) -> pd.DataFrame:
        """One of the folder's Parquet tables: replicates, units, problems, scores, edges or
        calibration."""
        if name == "calibration" and self.config["format"] == 1:  # which did not have it
            empty = self.table("scores")[:0].rename(columns={"score": "value"}).assign(measure="")
            return empty[columns or empty.columns]
        return self._open(name).read(columns).to_pandas()

    @cached_property
    def settings(self) -> list[str]:
        """The columns that identify a cell."""
        columns = self._open("units").schema_arrow.names
        return list(columns[: columns.index("method")])

    @cached_property
    def varied(self) -> list[str]:
        """The settings that take several values.

        One does not count if some cells merely lack it, or if another generator leaves it null.
        """
        counts = self.units.groupby("data")[self.settings].nunique().max()
        values = self.units[self.settings].replace("null", None).nunique()
        return [key for key in self.settings if max(counts[key], values[key]) > 1]

    @property
    def methods(self) -> list[str]:
        """The methods' labels, which show the options that were swept."""
        return list(self.record["methods"])

    @property
    def failed(self) -> int:
        """How many rows failed or timed out."""
        return int(
            self.problems["count"][self.problems["status"].isin(["failed", "timeout"])].sum()
        )

    @cached_property
    def tasks(self) -> list[TaskDescription]:
        """The descriptions of the tasks on which the cells are scored."""
        return [built_in("task", task).about for task in self._task_names]

    @cached_property
    def headline(self) -> list[str]:
        """The metrics to show, where they are defined: those that `metrics=` names, or else the
        generators' and the task's main ones; then the user's own, and that of `rank_by=`."""
        rows = self.summary[self.summary["replicates"] > 0]
        used = self.simulators("data")
        generators = [built_in("data", name).about for name in names("data") if name in used]
        usual = [name for about in generators + self.tasks for name in about.headline]
        methods = self.record["methods"]
        judged = [label for label, about in methods.items() if about["own"] or about["added"]]
        for name in (name for task in self.tasks for name in task.for_estimates):
            having = set(rows["method"][rows["metric"] == name])
            if having.intersection(judged) or having == set(methods):
                usual.append(name)
        wanted = [*(self._named or usual), *self.own_metrics, self.record.get("rank_by") or ""]
        defined = set(rows["metric"]) - {"seconds"}
        return [name for name in dict.fromkeys(wanted) if name in defined]

    @cached_property
    def own_metrics(self) -> list[str]:
        """The first few of the user's metrics that are defined somewhere."""
        plugged = self.record.get("metrics", {}).values()
        if plugged and not any(about.get("own", True) for about in plugged):
            return []  # a built-in experiment's, which its own figures use
        known = {"seconds", *(name for task in self._task_names for name in metrics_of(task))}
        defined = self.summary["metric"][self.summary["replicates"] > 0].unique()
        return [name for name in defined if name not in known][:MOST_OWN_METRICS]

    @property
    def about_estimates(self) -> bool:
        """Whether the metrics that were asked for all concern estimates, and not edges."""
        estimates = {name for task in self.tasks for name in task.for_estimates}
        return bool(self._named) and estimates.issuperset(self._named)

    @cached_property
    def ranking_metrics(self) -> list[str]:
        """For each task, the metric that `rank_by=` names, or else the task's own.

        A sweep about estimates ranks by power if it shows that, and else by its first metric.
        """
        chosen = self.record.get("rank_by")
        if not chosen and self.about_estimates:
            chosen = "power" if "power" in self.headline else (self.headline or self._named)[0]
        return [chosen or task.rank_by for task in self.tasks]

    @cached_property
    def path_metrics(self) -> list[str]:
        """What must be shown too if a method here claims effects along any path, not edges."""
        claimed = any(self.effect_kind(label) == "total" for label in self.methods)
        wanted = (name for task in self.tasks for name in task.for_paths if not self._named)
        return [name for name in wanted if claimed and name in set(self.summary["metric"])]

    def simulators(self, group: str) -> list[str]:
        """The names under "topology" or "data", with the built-ins that users' files build on."""
        specs = (str(spec) for grid in self.config["grids"] for spec in grid.get(group, ()))
        bases = [spec.partition(LABEL)[0] for spec in specs if LABEL in spec]
        return list(dict.fromkeys([*self.units[group].dropna(), *bases]))

    def describe(self, metric: str) -> Metric:
        """A metric's `label`, `help`, which way is `better`, and whether it is a `rate`."""
        if own := self.record.get("metrics", {}).get(metric):
            return Metric(own["label"] or metric, better=own["better"], rate=False)
        return describe_metric(metric, self._task_names)

    def label(self, key: str) -> str:
        """A setting in words, such as "Sample size" for data.n."""
        if key in ("method", "metric"):
            return key
        words = setting_label(key)
        twins = any(other != key and setting_label(other) == words for other in self.varied)
        return f"{words} ({key})" if twins else words

    def with_labels(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Rows like the summary's for a `Chart`: each metric's label, nominal value and scale."""
        about = {name: self.describe(name) for name in rows["metric"].unique()}
        nominal = rows["metric"].map({name: own.nominal for name, own in about.items()})
        extra = {"nominal": nominal.astype(float), "scale": rows["metric"].map({"seconds": "log"})}
        words = [own.label for own in about.values()]
        labels = rows["metric"].map(
            {k: w if words.count(w) == 1 else k for k, w in zip(about, words)}
        )
        return rows.assign(metric=labels, **{k: v for k, v in extra.items() if v.notna().any()})

    def plot(
        self,
        *metrics: str,
        x: str | None = None,
        hue: str | None = None,
        row: str | None = None,
        col: str | None = None,
        kind: str = "line",
        where: Mapping[str, Any] | None = None,
        free: bool = False,
        width: float | None = None,
        style: str | Path | None = None,
    ) -> Figure:
        """Draw metrics against settings, as `mendelbench plot` does, and return the figure.

        `x`, `hue`, `row` and `col` each name a setting, a method's option, "method" or "none".
        `kind` is "line", "point", "bar", "box", "heatmap" or "qq". `where` keeps some values only,
        as in {"topology": ["star", "m1"]}. With `free`, each panel has its own scale. `width` is
        in millimetres, and `style` is a matplotlib style or its file.
        """
        names = [
            name
            for given in metrics
            for name in (split_names(given) if isinstance(given, str) else given)
        ]
        roles = {"x": x, "hue": hue, "row": row, "col": col}
        chart = harness.Chart.of(self, *names, **roles, kind=kind, where=where or {}, free=free)
        if chart.note:
            warn(chart.note)
        return chart.draw(width, style)

    def replay(self, row: int | pd.Series | Mapping[str, Any]) -> tuple[Dataset, Truth]:
        """The data set and the truth of one replicate, as its generator made them.

        `row` is a row of `replicates` or of `problems`, or its number in `replicates`.
        """
        return harness.replay(self, row)

    def defines(self, metric: str, method: str) -> bool:
        """Whether this method has a value of this metric anywhere."""
        rows = self.summary.query("metric == @metric and method == @method")
        return bool(rows["replicates"].any())

    def effect_kind(self, method: str) -> str:
        """Whether a method claims "direct" or "total" effects."""
        about = self.record["methods"][method]
        source = about["source"].partition("@")[0]  # all that a folder of format 1 says
        usual = built_in("method", source).about.effects if source in names("method") else "direct"
        return str(about.get("effects", usual))

    def means(self, *metrics: str, value: str = "mean", fixed: bool = False) -> pd.DataFrame:
        """A row per cell and method, and a column per metric: its mean, or `sd`, `se` and so on.

        The rows start with the settings that vary. With `fixed`, they start with all of them.
        """
        rows = self.summary.groupby("metric", sort=False)
        self.require_metrics(metrics)
        keys = self.settings if fixed else self.varied
        wide = rows.get_group(self.summary["metric"][0])[[*keys, "method"]]
        columns = {name: rows.get_group(name)[value].to_numpy() for name in metrics or rows.groups}
        return pd.concat([wide.reset_index(drop=True), pd.DataFrame(columns)], axis=1)

    def require_metrics(self, metrics: Iterable[str]) -> None:
        """Refuse a name that is not among this folder's metrics."""
        known = self.summary["metric"].unique()
        for name in metrics:
            if name not in known:
                raise unknown("metric", name, known)

    def __repr__(self) -> str:
        return f"Results({str(self.folder)!r})"

    def _repr_html_(self) -> str:
        from harness.model.display import as_html

        return as_html(self, self.means(*self.headline, "seconds"), MOST_ROWS_SHOWN)

    @property
    def _named(self) -> list[str]:
        return self.record.get("shown", [])

    @property
    def _task_names(self) -> list[str]:
        return self.record["tasks"] or ["network"]

    def _open(self, name: str) -> pq.ParquetFile:
        with self._reading(f"{name}.parquet") as file:
            return pq.ParquetFile(file)

    @contextmanager
    def _reading(self, name: str) -> Iterator[Path]:
        try:
            yield self.folder / name
        except (OSError, pa.ArrowException):
            raise InputError(
                f"{self.folder / name} is missing or damaged. "
                f"To rebuild it, run: {self.record['command']}"
            ) from None
