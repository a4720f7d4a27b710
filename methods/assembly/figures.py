"""Subnetwork assembly's own figures: modules with their eQTLs, the ranking, and group changes."""

from __future__ import annotations

from typing import Any

import pandas as pd

from harness.model import Dataset, Network
from harness.report.chart import Chart
from harness.report.graph import MOST_EDGES, Picture, Stroke, draw_graphs
from harness.report.layout import label, lay_out
from harness.report.page import Page
from harness.report.style import COLOURS

MODULES_DRAWN, EQTLS_DRAWN, GENES_DRAWN, LARGEST_DRAWN = 4, 8, 25, 30
CHANGES_DRAWN = 22  # so that they are drawn in layers, with every name
CHANGES = {"cases only": "red", "controls only": "blue", "reversed in controls": "green"}


def add_assembly(page: Page, result: Any, data: Dataset) -> None:
    if not isinstance(result, Network):
        return
    tables = result.tables
    if not len(tables["modules"]):
        page.warning(result.notes[-1])
        return
    _add_modules(page, result.edges, tables["modules"], tables.get("eqtls"))
    _add_ranking(page, tables["ranking"])
    if "differences" in tables:
        _add_groups(page, tables)


def _add_modules(
    page: Page, edges: pd.DataFrame, members: pd.DataFrame, eqtls: pd.DataFrame | None
) -> None:
    if eqtls is None:
        eqtls = pd.DataFrame(columns=["module", "variant", "near", "p"])
    modules = members.groupby("module", sort=False).agg(p=("p", "first"), genes=("gene", list))
    modules = modules.sort_values("p", kind="stable")
    page.heading("Modules")
    pictures = []
    for name, p, genes in modules.loc[_distinct(modules["genes"])].itertuples():
        own = eqtls[eqtls["module"] == name].sort_values("p")[:EQTLS_DRAWN]
        inside = edges[edges["source"].isin(genes) & edges["target"].isin(genes)]
        strokes = list(map(Stroke, inside["source"], inside["target"]))
        for variant, near in zip(own["variant"], own["near"]):
            cis = [gene for gene in genes if f";{gene};" in f";{near};"]
            strokes += [Stroke(variant, gene, colour=COLOURS["orange"]) for gene in cis]
        variants, title = list(own["variant"]), "" if pd.isna(p) else f", p = {p:.2g}"
        layout = lay_out(variants + genes, strokes, variants)
        pictures.append(Picture(layout, strokes, label(name) + title))
    if pictures:
        page.figure(
            draw_graphs(pictures),
            "modules",
            "The top-ranked modules and their edges, leaving out modules that overlap much with a "
            "better one. Squares are a module's strongest eQTLs; each points to the genes that it "
            "lies near.",
        )
    table = modules.assign(genes=modules["genes"].map(", ".join))
    table["eQTLs"] = eqtls.groupby("module")["variant"].agg(", ".join)
    caption = (
        f"{len(table):,} modules, with the p-value of Hotelling's test between the groups. The "
        "full tables are modules.csv and eqtls.csv."
    )
    page.table(table.reset_index(), None, caption, folded=True)


def _distinct(modules: pd.Series) -> list[str]:
    """The first few that are small enough to draw, and mostly of genes not yet drawn."""
    names, seen = list[str](), set[str]()
    for name, genes in modules.items():
        if 2 * len(seen.intersection(genes)) < len(genes) <= LARGEST_DRAWN:
            names.append(name)
            seen.update(genes)
    return names[:MODULES_DRAWN]


def _add_ranking(page: Page, ranking: pd.DataFrame) -> None:
    page.heading("Gene ranking")
    labels = {"mean_position": f"Mean position among {len(ranking):,} genes"}
    labels |= {"targets": "Direct targets", "gene": "Gene"}
    rows = ranking[:GENES_DRAWN][[*labels]].rename(columns=labels)
    chart = Chart(rows.melt("Gene", None, "metric", "mean"), x="Gene", hue=None, kind="bar")
    caption = "The most upstream genes by random-field ranking; ranking.csv has them all."
    page.chart(chart, "ranking", caption)


def _add_groups(page: Page, tables: dict[str, pd.DataFrame]) -> None:
    page.heading("Each group alone")
    page.text(
        "An edge that appears in only one group is a lead to follow up, and not a tested "
        "difference: the smaller group misses more true edges and finds more false ones."
    )
    styles = {kind: {"color": COLOURS[colour]} for kind, colour in CHANGES.items()}
    _add_group_networks(page, tables["edges_cases"], tables["edges_controls"])
    changes = tables["differences"]
    if len(changes):
        top = changes[:CHANGES_DRAWN]
        strokes = [
            Stroke(source, target, colour=styles[kind]["color"])
            for source, target, kind in zip(top["source"], top["target"], top["difference"])
        ]
        layout = lay_out(dict.fromkeys(name for stroke in strokes for name in stroke[:2]), strokes)
        figure = draw_graphs([Picture(layout, strokes)], styles)
        page.figure(figure, "differences", f"The {len(top)} edges whose support differs most.")
    page.table(changes, None, f"{len(changes):,} differences, as in differences.csv.", folded=True)


def _add_group_networks(page: Page, cases: pd.DataFrame, controls: pd.DataFrame) -> None:
    arcs = [list(zip(e["source"], e["target"])) for e in (cases, controls)]
    drawn = [own[: MOST_EDGES // 10] for own in arcs]
    if not (both := drawn[0] + drawn[1]):
        return
    layout = lay_out(dict.fromkeys(name for arc in both for name in arc), both)
    fills, pictures = dict.fromkeys(layout.names, COLOURS["grey"]) if layout.clusters else {}, []
    for group, own, every, other, colour in zip(
        ("Cases", "Controls"), drawn, arcs, map(set, arcs[::-1]), CHANGES.values()
    ):
        tints = [COLOURS["grey" if arc in other else colour] for arc in own]
        strokes = [Stroke(a, b, True, 0.7, tint) for (a, b), tint in zip(own, tints)]
        best = f"the best {len(own):,} of " if len(own) < len(every) else ""
        pictures.append(Picture(layout, strokes, f"{group}: {best}{len(every):,} edges", fills))
    caption = "Each group's network. Edges that both have are grey."
    page.figure(draw_graphs(pictures), "groups", caption)
