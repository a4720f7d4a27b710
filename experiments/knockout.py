"""Monneret et al. 2017: marginal causality from one knock-out."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

import harness

CUT = -0.5  # of log10 B
SIZES = [5, 10, 25]  # samples a group in Figure 6 and Table 1
USUAL = 24  # and elsewhere
TOTAL_EFFECTS = {"g9": 3, "g10": -1.3, "g11": -0.015, "g12": 2.9985, "g13": -1.3}
OTHERS = ("g1", "g2", "g3", "g5", "g4", "g7", "g8")
LOG_B = "log₁₀ Bayes factor"


def figure3(study: harness.Study) -> None:
    """Holds if the medians are under −2 downstream, the noisier one higher, and else within ±1."""
    arguments = "topology=knockout_pair", "topology.relation=downstream,upstream"
    rows = _gene_sweep(study, "pairs", *arguments, "topology.variance=low,high")
    log_b = rows.groupby(["topology.variance", "topology.relation"])["log10_b.X"]
    figure, axes = harness.new_figure(1, 2, (2.6, 2.6), sharey=True)
    red, black = harness.COLOURS["red"], harness.COLOURS["black"]
    titles = {"low": "SDs 0.09 and 0.15", "high": "SDs 0.3 and 0.5"}
    for panel, (variance, title) in zip(axes[0], titles.items()):
        down, other = (log_b.get_group((variance, side)) for side in ("downstream", "upstream"))
        _boxes(panel, {"downstream": (down, red), "correlated": (other, black)})
        panel.set_title(title)
    axes[0, 0].set_ylabel(LOG_B)
    caption = f"X downstream of G, or only correlated with it; {USUAL} samples a group."
    study.page.figure(figure, "figure3", caption)

    medians = log_b.median().unstack()
    down, other = medians["downstream"], medians["upstream"]
    study.claim(
        "log B is strongly negative downstream and near zero otherwise, less so with more noise",
        "Figure 3",
        f"{down['low']:.1f} and {down['high']:.1f} downstream",
        holds=down["low"] < down["high"] < -2 and other.abs().max() < 1,
        note=f"Medians of log₁₀ B at low and high variance; {other['low']:.2f} and "
        f"{other['high']:.2f} if only correlated. The effect (0.5) and G's mean (2) are ours. "
        "It holds if both are below -2, in that order, and the others within 1 of zero.",
    )


def figure5(study: harness.Study) -> None:
    """Holds if gene 11 is the only downstream gene whose median misses the paper's cut."""
    rows = _graph_sweep(study)
    rows = rows[rows["data.n"] == USUAL]
    figure, axes = harness.new_figure(panel=(6, 2.8))
    red, black = harness.COLOURS["red"], harness.COLOURS["black"]
    colours = dict.fromkeys(OTHERS, black) | dict.fromkeys(TOTAL_EFFECTS, red)
    _boxes(axes[0, 0], {gene: (rows[f"log10_b.{gene}"], c) for gene, c in colours.items()})
    axes[0, 0].axhline(CUT, color=black, linestyle=":", linewidth=0.8)
    axes[0, 0].set_ylabel(LOG_B)
    caption = f"Upstream and correlated genes in black, downstream ones in red; {USUAL} a group."
    study.page.figure(figure, "figure5", f"{caption} The dotted line is the paper's cut.")

    found = {gene: (rows[f"log10_b.{gene}"] < CUT).mean() for gene in TOTAL_EFFECTS}
    missed = [gene for gene, share in found.items() if share <= 0.5]
    shares = ", ".join(f"{gene} {share:.0%}" for gene, share in found.items())
    study.claim(
        "Of the downstream genes, only gene 11 is missed",
        "g11",
        ", ".join(missed) or "none",
        holds=missed == ["g11"],
        note=f"A gene is missed if its median misses the cut. Runs past the cut: {shares}.",
    )


def table1(study: harness.Study) -> None:
    """Holds if every mean estimate is clearly within 0.1 of the truth."""
    groups = _graph_sweep(study).groupby("data.n")
    table = pd.DataFrame({"gene": list(TOTAL_EFFECTS), "true": list(TOTAL_EFFECTS.values())})
    biases: list[tuple[float, float]] = []
    for n in SIZES:
        estimates = groups.get_group(n)[[f"effect.{gene}" for gene in TOTAL_EFFECTS]]
        table[f"mean, {n} + {n}"] = estimates.mean().to_numpy()
        table[f"SD, {n} + {n}"] = estimates.std().to_numpy()
        bias, se = abs(table[f"mean, {n} + {n}"] - table["true"]), estimates.sem().to_numpy()
        biases += zip(bias, se)
    study.page.table(table, "table1", "Total effects of gene 6, by wild-type + knock-out samples.")
    study.claim(
        "Total effects are well estimated even with few replicates",
        "Table 1",
        *max(biases),
        holds=study.weigh([0.1 - bias for bias, _ in biases], [se for _, se in biases]),
        note="The largest bias of any gene at 5, 10 or 25 a group. One run's estimate for the "
        f"noisy gene 13 has an SD of {table['SD, 5 + 5'].iloc[-1]:.2f} at 5 a group. "
        "It holds if every bias is clearly under 0.1.",
    )


def figure6(study: harness.Study) -> None:
    """Holds if the mean AUCs are within 0.05 at 10 and 25, and ours is clearly higher at 5."""
    rows = _comparison(study)
    methods = ["marginal_ko", "limma", *study.added_names]
    figure, axes = harness.new_figure(1, len(SIZES), (0.9 * len(methods) + 0.3, 2.6), sharey=True)
    gaps = {}
    for panel, n in zip(axes[0], SIZES):
        areas = _by_method(rows, n, "auroc", methods)
        _method_boxes(panel, areas)
        panel.set_title(f"{n} + {n} samples")
        gaps[n] = areas["marginal_ko"] - areas["limma"]
    axes[0, 0].set_ylabel("AUC")
    study.page.figure(figure, "figure6", "Telling the five downstream genes from the other seven.")

    widest = max(gaps[10], gaps[25], key=lambda gap: abs(gap.mean()))
    margins = [gaps[5].mean(), *(0.05 - abs(gaps[n].mean()) for n in SIZES[1:])]
    leads = ", ".join(f"{gap.mean():+.3f} at {n}" for n, gap in gaps.items())
    study.claim(
        "AUC is close to limma's at 10 and 25 a group, and better at 5",
        "very similar at 10 and 25",
        widest.mean(),
        widest.sem(),
        holds=study.weigh(margins, [gaps[n].sem() for n in SIZES]),
        note=f"The larger lead over limma at 10 and 25; close is clearly within 0.05, and "
        f"better is clearly ahead. Leads: {leads}.",
    )


def figure7(study: harness.Study) -> None:
    """Holds if the downstream F has a higher mean than GIES's, and a lower SD."""
    rows, methods = _comparison(study), ["marginal_ko", "gies", *study.added_names]
    figure, axes = harness.new_figure(1, 2, (0.9 * len(methods) + 0.8, 2.6), sharey=True)
    for panel, metric, title in zip(axes[0], ("f1", "complement_f1"), ("Downstream", "The others")):
        _method_boxes(panel, _by_method(rows, USUAL, metric, methods))
        panel.set_title(title)
    axes[0, 0].set_ylabel("F-score")
    caption = f"Calls by the paper's cut, and by GIES's graph; {USUAL} samples a group."
    study.page.figure(figure, "figure7", caption)

    scores = _by_method(rows, USUAL, "f1", methods)
    ours, theirs = scores["marginal_ko"], scores["gies"]
    gain, steadier = ours - theirs, (theirs - theirs.mean()) ** 2 - (ours - ours.mean()) ** 2
    study.claim(
        "F is better and steadier than GIES's",
        "higher, and less variable",
        gain.mean(),
        gain.sem(),
        holds=study.weigh([gain.mean(), steadier.mean()], [gain.sem(), steadier.sem()]),
        note=f"The paired difference in downstream F: {ours.mean():.3f} (SD {ours.std():.3f}) "
        f"against GIES's {theirs.mean():.3f} (SD {theirs.std():.3f}). "
        "It holds if the mean is clearly higher and the variance clearly lower.",
    )


def per_gene(result: harness.Targets, truth: harness.Truth) -> dict[str, float]:
    columns = {"log10_b": result.details["log10_bayes_factor"], "effect": result.effects}
    return {
        f"{name}.{gene}": value
        for name, values in columns.items()
        for gene, value in sorted(zip(result.genes, np.asarray(values)))
    }


def _gene_sweep(study: harness.Study, name: str, *arguments: str) -> pd.DataFrame:
    settings = {"metrics": [per_gene], "replicates": study.size(1000, 100)}
    return study.run(
        name, *arguments, methods=["marginal_ko"], settings=settings, add=False
    ).replicates


def _graph_sweep(study: harness.Study) -> pd.DataFrame:
    return _gene_sweep(study, "genes", "topology=knockout13", _sizes())


def _comparison(study: harness.Study) -> pd.DataFrame:
    return study.run(
        "comparison",
        *("topology=knockout13", _sizes(), f"marginal_ko.cut={CUT}"),
        methods=["marginal_ko", "limma", "gies"],
        replicates=study.size(1000, 100),
    ).replicates


def _sizes() -> str:
    return "data.n=" + ",".join(map(str, sorted([*SIZES, USUAL])))


def _by_method(rows: pd.DataFrame, n: int, metric: str, methods: list[str]) -> pd.DataFrame:
    """A row per replicate, and a column per setting of these methods."""
    wide = rows[rows["data.n"] == n].pivot(index="replicate", columns="method", values=metric)
    return wide[[label for name in methods for label in wide if label.partition("(")[0] == name]]


def _method_boxes(axes: Any, table: pd.DataFrame) -> None:
    styles = harness.method_styles(table.columns)
    _boxes(axes, {label: (table[label], style["color"]) for label, style in styles.items()})


def _boxes(axes: Any, groups: Mapping[str, tuple[pd.Series, str]]) -> None:
    for place, (values, colour) in enumerate(groups.values()):
        line = {"color": colour}
        axes.boxplot(
            values.dropna(),
            positions=[place],
            widths=0.55,
            showmeans=True,
            patch_artist=True,
            boxprops={"edgecolor": colour, "facecolor": (colour, 0.2)},
            medianprops=line | {"linewidth": 2},
            whiskerprops=line,
            capprops=line,
            meanprops={"marker": "D", "mfc": "white", "mec": colour, "ms": 3.5},
            flierprops={"marker": ".", "mec": colour, "ms": 2},
        )
    axes.set_xticks(range(len(groups)), list(groups))
    axes.grid(False, axis="x")
