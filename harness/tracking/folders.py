"""What MLflow is told about an output folder. A user's genotypes and measurements stay out."""

from __future__ import annotations

import os
import shlex
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from harness.errors import InputError
from harness.files.folders import owner_of
from harness.fingerprint import digest, file_digest
from harness.plugins.conf_files import parse_yaml
from harness.plugins.options import show
from harness.terminal import warn
from harness.tracking.runs import Run

if TYPE_CHECKING:
    from harness.results.folder import Results

LIMIT = "MENDELBENCH_TRACKED_RUNS"
MOST_CHILDREN = 1000
MOST_SHARED = 200  # by the many sweeps of a paper, or of a search for a sample size
MOST_STEPS = 50_000
LARGEST_FILE = 100 * 2**20
FILES = ("*.yaml", "*.csv", "*.txt", "*.parquet", "*.html", "figures/*", "tables/*")
ALL_OF_INFER = "MENDELBENCH_TRACK_ALL_FILES"


def runs_of(folder: Path) -> list[Run]:
    """The folder's run, after that of the sweep which tuned its methods."""
    folder = folder.resolve()
    owner = owner_of(folder) or "run"
    readers = {"infer": _inference, "compare": _comparison, "reproduce": _study, "power": _study}
    runs = {folder: readers.get(owner, _sweep)(folder)}
    if "tuning.seed" in runs[folder].params and (tuning := folder / "tuning").is_dir():
        runs = {tuning: _sweep(tuning, "tuning")} | runs
        runs[tuning].name = f"{folder.name} (tuning)"
    for place, run in runs.items():
        command = run.params.pop("command", "")
        tables = (file for file in run.files.values() if isinstance(file, Path))
        # The same results are logged once, whichever command found them, and wherever they lie.
        content = digest(
            run.name,
            repr((run.params, run.steps, run.children, [*run.files])),
            *(file_digest(file) for file in tables if file.suffix == ".csv"),
            *(file for file in run.files.values() if isinstance(file, bytes)),
        )
        run.params |= {"command": command} if command else {}
        run.tags |= {"workflow": owner, "folder": str(place), "content": content}
    return list(runs.values())


def _sweep(folder: Path, stage: str = "test", most: int | None = None) -> Run:
    results = _results(folder)
    record, table = results.record, _means(results)
    most = _limit(MOST_CHILDREN) if most is None else most
    if len(table) <= most:
        children = [_unit(results, row) for row in table.to_dict("records")]
    else:
        children = _by_method(results, table)
    for child in children:
        child.tags |= {"sweep": folder.name, "stage": stage}
    settings: dict[str, dict[str, None]] = defaultdict(dict)
    for grid in results.config["grids"]:
        for key, values in grid.items():
            settings[key] |= dict.fromkeys(map(show, values))
    params: dict[str, Any] = {key: ",".join(values) for key, values in settings.items()}
    params |= {"grids": len(results.config["grids"]), "command": record["command"]}
    if tuning := record.get("tuning"):
        params |= {"tuning.seed": tuning["seed"], "tuning.chosen": list(tuning["chosen"])}
    overall = table.groupby("method", sort=False)[results.headline].mean().stack()
    means = {f"{metric}/{method}": value for (method, metric), value in overall.items()}
    tags = {"stage": stage} | {f"version.{name}": own for name, own in record["versions"].items()}
    if summary := results.config.get("summary"):
        tags["mlflow.note.content"] = summary
    return Run(folder.name, params, [means], tags, _files(folder, FILES), children)


def _means(results: Results) -> pd.DataFrame:
    """A row per cell and method. A metric's standard error is NAME_se."""
    means, errors = (results.means(value=value, fixed=True) for value in ("mean", "se"))
    errors = errors.drop(columns=[*results.settings, "method"]).add_suffix("_se")
    counts = {n: results.means("seconds", value=n)["seconds"] for n in ("failed", "skipped")}
    about = results.units[["replicates", "method_code", "generator_code"]]
    parts = [means, errors.drop(columns="seconds_se"), about, pd.DataFrame(counts)]
    return pd.concat(parts, axis=1)


def _unit(results: Results, row: dict[str, Any]) -> Run:
    """The run of one method on one cell."""
    given = {key: row.pop(key) for key in results.settings}
    cell = {key: value for key, value in given.items() if not pd.isna(value)}
    method = row.pop("method")
    params = {"seed": results.record["seed"]} | cell | _method(results, method)
    params |= {key: row.pop(key) for key in ("replicates", "method_code", "generator_code")}
    varied = (f"{key}={show(cell[key])}" for key in results.varied if key in cell)
    return Run(" ".join([method, *varied]), params, [row])


def _by_method(results: Results, table: pd.DataFrame) -> list[Run]:
    """Too many for a run each: a run per method, with its cells in the summary's order as steps."""
    warn(
        f"MLflow gets one run for each method of {results.folder.name}, with its cells as steps. "
        f"For a run per cell and method, raise {LIMIT}."
    )
    codes = ["method_code", "generator_code"]
    metrics = table.columns.drop([*results.settings, "method", *codes])
    if len(table) * len(metrics) > MOST_STEPS:
        metrics = [name + suffix for name in results.headline for suffix in ("", "_se")]
    return [
        Run(
            method,
            {"seed": results.record["seed"], "method_code": rows["method_code"].iloc[0]}
            | _method(results, method),
            rows[metrics].to_dict("records"),
        )
        for method, rows in table[:MOST_STEPS].groupby("method", sort=False)
    ]


def _study(folder: Path) -> Run:
    """A paper or a search for a sample size, with each of its sweeps."""
    sweeps = sorted(file.parent for file in folder.glob("sweeps/*/summary.csv"))
    children = [_sweep(sweep, most=_limit(MOST_SHARED) // len(sweeps)) for sweep in sweeps]
    return Run(folder.name, files=_files(folder, FILES), children=children)


def _comparison(folder: Path) -> Run:
    """A run for each row of comparison.csv. The prepared data, in study/, are left out."""
    results = _results(folder / "sweep")
    rows = pd.read_csv(folder / "comparison.csv", dtype={"method": str}).set_index("method")
    twins = results.units.query("data == 'twin'").set_index("method")
    shared = {"seed": results.record["seed"], "replicates": twins["replicates"].max()}
    children = [
        Run(
            label,
            shared | _method(results, label) | {"method_code": twins["method_code"][label]},
            [metrics],
            {"sweep": folder.name},
        )
        for label, metrics in rows.drop(columns="problem").to_dict("index").items()
    ]
    command = results.record["command"]
    params = _flags(command) | shared | {"method": ",".join(rows.index), "command": command}
    advice = (folder / "recommendation.txt").read_text(encoding="utf-8")
    return Run(
        folder.name, params, [], {"mlflow.note.content": advice}, _files(folder, FILES), children
    )


def _inference(folder: Path) -> Run:
    """The result's main table alone, since the report draws samples and the notes name them.

    The files are read now, because the next command may replace them before they are logged.
    """
    settings = parse_yaml((folder / "settings.yaml").read_bytes())
    name, sizes = settings["name"], settings["sizes"]
    params = _flags(settings["command"]) | settings["preparation"] | _options(name, settings)
    params |= {key: settings[key] for key in ("seed", "method_code", "command")} | {"method": name}
    metrics = dict(sizes)
    if (scored := folder / "metrics.csv").is_file():
        metrics |= pd.read_csv(scored).set_index("metric")["value"].to_dict()
    patterns = FILES if os.environ.get(ALL_OF_INFER) == "true" else [settings["result"]]
    files = {key: Path(str(file)).read_bytes() for key, file in _files(folder, patterns).items()}
    tags = {"version.mendelbench": settings["version"]}
    return Run(folder.name, params, [metrics], tags, {**files})


def _results(folder: Path) -> Results:
    from harness.results.folder import Results  # `infer` need not import it

    return Results(folder)


def _method(results: Results, label: str) -> dict[str, Any]:
    about = results.record["methods"][label]
    return {"method": label, "method_name": about["name"]} | _options(about["name"], about)


def _options(name: str, about: Mapping[str, Any]) -> dict[str, Any]:
    return {f"{name}.{key}": value for key, value in about["options"].items()}


def _flags(command: str) -> dict[str, str]:
    """The flags that have a value, such as the paths of the input files."""
    words = [
        part
        for word in shlex.split(command, comments=True)
        for part in (word.split("=", 1) if word.startswith("--") else [word])
    ]
    return {
        flag[2:].replace("-", "_"): value
        for flag, value in pairwise(words)
        if flag.startswith("--") and not value.startswith("--") and "=" not in value
    }


def _files(folder: Path, patterns: Iterable[str]) -> dict[str, Path | bytes]:
    files = (file for pattern in patterns for file in sorted(folder.glob(pattern)))
    return {
        file.relative_to(folder).as_posix(): file
        for file in files
        if file.is_file() and file.stat().st_size <= LARGEST_FILE
    }


def _limit(default: int) -> int:
    if not (text := os.environ.get(LIMIT, str(default))).isdecimal():
        raise InputError(f"{LIMIT} must be a whole number, not '{text}'.")
    return int(text)
