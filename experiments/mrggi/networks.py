"""Figure 5: MR-GGI and its rivals on DREAM5-like networks."""

from __future__ import annotations

import numpy as np
import pandas as pd

import harness

PAPERS = ["mrggi", "mmhc", "mrpc", "pc"]  # findr is our addition
SIZES = (100, 300, 999)
CORRELATION, CIS_EFFECT = 0.5, 0.2
PANELS = {0: "All instruments", CIS_EFFECT: "Weak instruments removed"}
CELL = ["data.cis_effect", "data.n"]
TIMEOUT = 120  # seconds; PC's work grows exponentially with a hub's degree
YEAST = (
    "mendelbench infer mrggi test=package correlation=0.75 --phenotypes expression.tsv "
    "--genotypes genotypes.tsv --positions genes.tsv variants.tsv --out yeast"
)


def figure5(study: harness.Study) -> None:
    genes = study.size(1000, 100)
    results = study.run(
        "networks",
        *("topology=dream", f"topology.genes={genes}", "topology.density=1,2,3,4"),
        f"data.n={','.join(map(str, SIZES))}",
        *(f"data.correlation={CORRELATION}", f"data.cis_effect=0,{CIS_EFFECT}"),
        *("mrggi.test=package", f"mrggi.correlation={CORRELATION}"),
        methods=[*PAPERS, "findr"],
        replicates=study.size(3, 1),
        timeout=TIMEOUT,
    )
    rows = results.replicates
    _draw(study, rows, results.methods, genes)
    groups = rows.groupby([*CELL, "method"], sort=False)
    metrics = ["strict_f1", "strict_precision", "strict_recall", "ancestor_precision", "tested"]
    table = groups[[*metrics, "seconds"]].mean()
    table["unfinished"] = groups["status"].agg(lambda statuses: (statuses != "ok").sum())
    caption = "Means over the runs that finished; `unfinished` counts the others."
    study.page.table(
        table.reset_index().sort_values(CELL, kind="stable"), "figure5", caption, folded=True
    )

    index = [*CELL, "topology.density", "replicate"]
    scores = rows.pivot(index=index, columns="method", values="strict_f1")
    _claim_best(study, scores)
    _claim_robust(study, scores)
    study.claim(
        "In yeast, 683 edges join 331 genes in 6 clusters",
        683,
        holds=None,
        note=f"With the cross of Albert et al. (2018), run: {YEAST}",
    )


def _draw(study: harness.Study, rows: pd.DataFrame, methods: list[str], genes: int) -> None:
    styles = harness.method_styles(methods)
    figure, axes = harness.new_figure(1, 2, (3.4, 2.6), sharey=True)
    width = 0.84 / len(methods)
    for panel, (cut, title) in zip(axes[0], PANELS.items()):
        for place, method in enumerate(methods):
            chosen = rows[(rows["data.cis_effect"] == cut) & (rows["method"] == method)]
            f1 = chosen.groupby("data.n")["strict_f1"]
            places = np.arange(len(SIZES)) + width * (place - (len(methods) - 1) / 2)
            colour = styles[method]["color"]
            panel.bar(
                places, f1.mean(), 0.9 * width, yerr=f1.sem(), color=colour, error_kw={"lw": 0.7}
            )
        panel.set(title=title, xlabel="Samples", xticks=range(len(SIZES)), xticklabels=SIZES)
        panel.grid(False, axis="x")
    axes[0, 0].set_ylabel("F1")
    bars = {method: {"color": style["color"], "linewidth": 6} for method, style in styles.items()}
    harness.add_legend(figure, bars)
    caption = (
        f"F1 over ordered pairs, with its standard error, on networks of {genes:,} genes at four "
        f"densities. Every method is given the genes that correlate at {CORRELATION} with another, "
        "and is scored against the whole network."
    )
    if unfinished := rows["method"][rows["status"] != "ok"].value_counts().to_dict():
        counts = ", ".join(f"{count} of {method}" for method, count in unfinished.items())
        caption += f" Runs that timed out or failed are left out: {counts}."
    study.page.figure(figure, "figure5", caption)


def _claim_best(study: harness.Study, scores: pd.DataFrame) -> None:
    """Holds if MR-GGI's mean paired lead is positive over each rival, in both panels at every n."""
    leads = scores[PAPERS[1:]].rsub(scores["mrggi"], axis=0).groupby(CELL)
    means, errors = leads.mean().stack(), leads.sem().stack()
    cut, n, rival = least = means.idxmin()
    findr = (scores["findr"] - scores["mrggi"]).groupby(CELL).mean()
    study.claim(
        "MR-GGI has a higher F1 than MMHC, MRPC and PC at every n",
        "Figure 5",
        means[least],
        errors[least],
        holds=means[least] > 0,
        illustrative=True,
        note=f"Its smallest lead: over {rival} at n = {n}, {PANELS[cut].lower()}. findr, which the "
        f"paper omits, differs from MR-GGI by {findr.min():+.3f} to {findr.max():+.3f}. "
        "It agrees if that smallest lead is positive.",
    )


def _claim_robust(study: harness.Study, scores: pd.DataFrame) -> None:
    """Holds if keeping the weak instruments costs MR-GGI less F1 than each rival, over all n."""
    costs = (scores.loc[CIS_EFFECT] - scores.loc[0])[PAPERS]
    means = costs.mean()
    others = ", ".join(f"{method} {cost:+.3f}" for method, cost in means[1:].items())
    study.claim(
        "MR-GGI is the least hurt by weak instruments",
        "Figure 5",
        means["mrggi"],
        costs["mrggi"].sem(),
        holds=means.idxmin() == "mrggi",
        illustrative=True,
        note=f"The F1 gained by removing them, on the same data. The others: {others}. "
        "It agrees if MR-GGI's gain is the smallest. "
        "The test favours MR-GGI: most markers that look weak here do act on their gene's targets, "
        "so removing them takes true edges from it, and little from its rivals.",
    )
