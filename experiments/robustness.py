"""The figures of the `robustness` experiment."""

from __future__ import annotations

import pandas as pd

import harness

VIOLATIONS = {
    "data.confounders": "Hidden confounders",
    "data.outliers": "Outlying samples",
    "data.measurement_error": "Measurement error",
    "data.heavy_tails": "Heavy tails",
    "data.skew": "Skewed noise",
    "data.nonlinearity": "Non-linear effects",
    "data.pleiotropy": "Pleiotropy",
    "data.linkage": "Linkage disequilibrium",
    "data.stratification": "Population structure",
    "data.missing": "Missing values",
}
RANKED_BY = "directed_f1"
COLUMNS = 5


def add_figures(page: harness.Page, results: harness.Results) -> None:
    summary, styles = results.summary, harness.method_styles(results.methods)
    swept = [key for key in VIOLATIONS if key in results.varied]
    if not swept:
        return
    mildest = summary[swept] == summary[swept].min()
    sweeps = {key: summary[mildest.drop(columns=key).all(axis=1)] for key in swept}

    page.heading("How each method degrades")
    for metric in (RANKED_BY, "fpr", *results.path_metrics):
        about = results.describe(metric)
        figure, axes = harness.new_figure(
            -(-len(swept) // COLUMNS), COLUMNS, (2.1, 2.1), sharey=True
        )
        for panel, (key, rows) in zip(axes.flat, sweeps.items()):
            harness.draw_lines(panel, rows[rows["metric"] == metric], key, styles)
            panel.set(title=VIOLATIONS[key], xlabel=key)
        for panel in axes.flat[len(swept) :]:
            panel.set_axis_off()
        for panel in axes[:, 0]:
            panel.set_ylabel(about.label)
        harness.add_legend(figure, styles)
        caption = f"{about.label} ({about.help}), with 95% Monte Carlo intervals."
        page.figure(figure, f"robustness_{metric}", caption)
        if metric == RANKED_BY:
            page.table(
                _losses(summary[mildest.all(axis=1)], sweeps),
                "robustness",
                f"{about.label} on clean data, and its change at each violation's worst level.",
            )


def _losses(clean: pd.DataFrame, sweeps: dict[str, pd.DataFrame]) -> pd.DataFrame:
    def means(rows: pd.DataFrame) -> pd.Series:
        return rows[rows["metric"] == RANKED_BY].groupby("method", sort=False)["mean"].mean()

    table = means(clean).to_frame("clean")
    for key, rows in sweeps.items():
        worst = rows[rows[key] == rows[key].max()]
        table[key.removeprefix("data.")] = means(worst) - table["clean"]
    return table.sort_values("clean", ascending=False).reset_index()
