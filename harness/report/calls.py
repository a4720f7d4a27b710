"""The true graph, beside how often each method found each edge."""

from __future__ import annotations

import shlex
from collections.abc import Iterator

import pandas as pd
from matplotlib.colors import to_rgba

from harness.report.examples import example_cells
from harness.report.graph import Picture, Stroke, draw_graphs
from harness.report.layout import MOST_LAYERED, lay_out
from harness.report.page import Page
from harness.report.style import COLOURS
from harness.results.folder import Results

RAREST = 0.05
MOST_LABELS, MOST_METHODS = 12, 14
KINDS = {"true edge": "blue", "wrong or missing direction": "orange", "false edge": "wine"}


def add_edge_calls(page: Page, results: Results) -> None:
    edges = results.table("edges")
    scored = results.means("seconds", value="replicates")["seconds"]
    theirs = [k for k, about in results.record["methods"].items() if about["own"] or about["added"]]
    headed = False
    for title, units in example_cells(results, edges).items():
        units = units.sort_values("method", key=lambda m: ~m.isin(theirs), kind="stable")
        own = edges[edges["unit"] == units["unit"].iloc[0]]
        nodes = own[own["source"] == own["target"]]
        if len(nodes) > MOST_LAYERED:
            continue
        true = {(a, b) for a, b in own.loc[own["true"], ["source", "target"]].to_numpy()}
        truth = [
            Stroke(a, b, (b, a) not in true) for a, b in sorted(true) if (b, a) not in true or a < b
        ]
        layout = lay_out(nodes["source"], truth, list(nodes["source"][nodes["kind"] == "variant"]))
        pictures = [Picture(layout, truth, "Truth")]
        for unit, method in zip(units["unit"][:MOST_METHODS], units["method"]):
            strokes = [*_strokes(edges[edges["unit"] == unit], true, scored[unit])]
            if len(strokes) > MOST_LABELS:  # labels would hide the graph; the widths remain
                strokes = [stroke._replace(label="") for stroke in strokes]
            pictures.append(Picture(layout, strokes, method))
        if not headed:
            page.heading("Edges")
        name, _, settings = title.partition("\n")
        caption = f"{name} ({settings.replace(chr(10), ', ')})" if settings else name
        caption += (
            ": the most frequent call for each pair, labelled with the share of replicates that "
            "make it. A line is heavier the more often the pair gets an edge in any direction. "
            f"Pairs that get one in under {RAREST:.0%} of the replicates are not drawn."
        )
        if len(units) > MOST_METHODS:
            caption += f" The picture shows the first {MOST_METHODS} of {len(units)} methods."
        data = edges.loc[edges["unit"].isin(units["unit"]), "method":].drop(columns="unit")
        command = shlex.join(["mendelbench", "report", str(results.folder)])
        legend = {kind: {"color": COLOURS[colour]} for kind, colour in KINDS.items()}
        page.figure(draw_graphs(pictures, legend), f"edges_{name}", caption, data, command)
        headed = True


def _strokes(calls: pd.DataFrame, true: set[tuple[str, str]], replicates: int) -> Iterator[Stroke]:
    """Each pair's most frequent call, as heavy as the pair is often joined."""
    counts: dict[frozenset[str], dict[tuple[str, str, bool], int]] = {}
    for call in calls.itertuples():
        ends = call.source, call.target
        ways = counts.setdefault(frozenset(ends), {})
        ways[*ends, True] = call.directed
        ways[min(ends), max(ends), False] = call.undirected
    for ways in counts.values():
        if (joined := sum(ways.values()) / max(replicates, 1)) >= RAREST:
            a, b, directed = usual = max(ways, key=ways.__getitem__)
            marks = (a, b) in true, (b, a) in true
            kind = 0 if marks == (True, not directed) else 1 if any(marks) else 2
            colour = to_rgba(COLOURS[list(KINDS.values())[kind]], 0.3 + 0.7 * joined)
            yield Stroke(
                a, b, directed, 0.5 + 1.8 * joined, colour, f"{ways[usual] / replicates:.0%}"
            )
