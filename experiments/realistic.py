"""The figures of the `realistic` experiment."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

import harness

RANKINGS = {"aupr": "direct effects", "ancestor_aupr": "total effects"}
Z95 = 1.96


def add_figures(page: harness.Page, results: harness.Results) -> None:
    summary = results.summary
    if not {"data.preset", "topology.parents"} <= set(summary):
        return
    keys = [key for key in results.varied if key not in ("data.preset", "topology.parents")]
    extra = [summary[key].map(f", {key}={{}}".format) for key in keys]
    summary = summary.assign(study=sum(extra, summary["data.preset"]))
    empty = summary["topology.parents"] == 0
    networks, nulls = _means(summary[~empty]), _means(summary[empty])
    styles = harness.method_styles(results.methods)

    if len(networks):
        page.heading("Ranking and calling edges")
        caption = (
            "How well each method ranks the true pairs, and how many of its calls are false, with "
            "95% Monte Carlo intervals. A direct effect is an edge, and a total effect is any "
            "path. A method's calls are judged by the kind of effect that it claims. A row is "
            "empty if the method needs genotypes or calls no edges."
        )
        page.figure(_figure(networks, styles), "realistic", caption)
        for metric, effects in RANKINGS.items():
            table = _by_study(networks, metric)
            table.insert(0, "rank", np.arange(1, len(table) + 1))
            table["data sets"] = _by_study(networks, metric, "replicates").max(axis=1).astype(int)
            caption = (
                f"The ranking for {effects}: mean {metric}, in order of the first study. The "
                "slower methods had fewer data sets of each study."
            )
            page.table(table.reset_index(), f"ranking_{metric}", caption)
    if len(nulls) and "calls" in nulls["mean"]:
        page.heading("Without any edge")
        caption = (
            "The mean number of calls where no measured gene regulates another, so that every "
            "call is false. Hidden factors and unmeasured regulators are still at work."
        )
        table = _by_study(nulls, "calls")[::-1].dropna(how="all")
        page.table(table.reset_index(), "false_calls", caption)


def _means(summary: pd.DataFrame) -> pd.DataFrame:
    values = ["mean", "se", "replicates"]
    return summary.pivot_table(values, ["study", "method"], "metric", sort=False)


def _by_study(means: pd.DataFrame, metric: str, value: str = "mean") -> pd.DataFrame:
    table = means[value][metric].unstack("study")[means.index.unique("study")]
    return table.sort_values(table.columns[0], ascending=False)


def _figure(means: pd.DataFrame, styles: dict[str, dict[str, Any]]) -> Any:
    methods, studies = _by_study(means, "aupr").index, means.index.unique("study")
    labels = {metric: f"AUPR, {effects}" for metric, effects in RANKINGS.items()}
    labels["fdr"] = "False discovery rate"
    height = 0.16 * len(methods) + 0.35
    figure, axes = harness.new_figure(len(studies), 3, (2.7, height), sharey=True, sharex="col")
    colours = [styles[method]["color"] for method in methods]
    for row, study in zip(axes, studies):
        own = means.loc[study].reindex(methods)
        for panel, metric in zip(row, labels):
            mean, se = (own[value].get(metric, np.nan) for value in ("mean", "se"))
            bars = {"xerr": Z95 * se, "error_kw": {"elinewidth": 0.7}}
            panel.barh(np.arange(len(methods)), mean, color=colours, **bars)
            panel.grid(False, axis="y")
        row[0].set_ylabel(study, fontweight="bold")
        row[0].set_yticks(range(len(methods)), methods)
        row[0].set_ylim(len(methods) - 0.4, -0.6)
    for panel, (metric, label) in zip(axes[-1], labels.items()):
        panel.set(xlabel=label, xlim=(0, 1 if metric == "fdr" else None))
    return figure
