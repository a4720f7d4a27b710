"""`--gene`: one gene's neighbourhood, and the data behind its strongest edges."""

from __future__ import annotations

from textwrap import fill

import numpy as np
from matplotlib.axes import Axes

from harness.model import Correlations, Dataset, Network
from harness.model.alleles import values_of
from harness.model.names import locate, pick
from harness.preparation.steps import has_loci
from harness.report.graph import draw_neighbourhood
from harness.report.layout import label
from harness.report.page import Page
from harness.report.style import COLOURS, new_figure
from harness.stats.correlation import standardised
from harness.stats.imputation import mean_filled

MOST_EDGES = 4
# For the genotypes 0, 1 and 2, and an unknown one.
SHADES = np.array([COLOURS[name] for name in ("blue", "orange", "green", "grey")])
EVIDENCE = (
    "Each row is one edge, strongest first. Expression is shown as the method saw it, after "
    "preparation. The first two panels show the regulator's and the target's expression by the "
    "genotype at the regulator's best cis variant; a line joins the means. If the regulator "
    "affects the target, both change with the genotype, and in the third panel the three "
    "genotypes lie along one line. If the genes correlate but the target's mean does not change "
    "with the genotype, the cause may be a confounder, or an effect in the reverse direction."
)


def add_gene(
    page: Page, gene: str, network: Network, data: Dataset, given: Dataset, window: int
) -> None:
    """Expression comes from the prepared `data`, and genotypes from those `given`."""
    page.heading(f"The gene {gene}")
    near = network.around(gene) if gene in network.genes else None
    if near is None or not len(edges := near.edges):
        page.text(f"The method found no edge to or from {gene}.")
        return
    caption = f"{gene} with its strongest regulators and targets. Edges among those are grey."
    page.figure(draw_neighbourhood(near, gene), f"neighbourhood_{gene}", caption)
    own = (edges["kind"] == "gene") & ((edges["source"] == gene) | (edges["target"] == gene))
    if isinstance(data, Correlations) or not own.any():
        return

    samples = locate(data.sample_names, given.sample_names, "sample")
    strongest, columns = edges[own][:MOST_EDGES], 3 if given.variant_names else 1
    cis = _cis_variants({*strongest["source"]}, network, given, window)
    figure, axes = new_figure(len(strongest), columns, (2.5, 1.9))
    for panels, edge in zip(axes, strongest.itertuples()):
        pair = edge.source, edge.target
        levels = data.phenotypes.T[locate(pair, data.phenotype_names, "gene")]
        calls = np.full(data.n, np.nan)
        if candidates := cis[edge.source]:
            rows = values_of(given, locate(candidates, given.names, "variant"))[:, samples]
            fits = standardised(mean_filled(rows)) @ standardised(mean_filled(levels))[0]
            best = abs(fits).argmax()
            calls = rows[best].round()
            for panel, name, values in zip(panels, pair, levels):
                _by_genotype(panel, calls, values)
                panel.set(xlabel=f"Genotype at {label(candidates[best])}", ylabel=label(name))
        else:
            for panel in panels[:-1]:
                panel.set_axis_off()
        panels[-1].scatter(*levels, 8, _shades(calls), alpha=0.6, linewidths=0, rasterized=True)
        title = f"{label(pair[0])} {'→' if edge.directed else '—'} {label(pair[1])}"
        title += "" if candidates else " (no cis variant)"
        panels[-1].set(xlabel=label(pair[0]), ylabel=label(pair[1]), title=fill(title, 26))
    caption = EVIDENCE if given.variant_names else "The two genes of each edge, strongest first."
    page.figure(figure, f"evidence_{gene}", caption)


def _cis_variants(
    genes: set[str], network: Network, given: Dataset, window: int
) -> dict[str, tuple[str, ...]]:
    """Each one's instruments, or the variants near it, or those that the network joins to it."""
    if given.positions and has_loci(given):
        windows = given.positions.cis(given.phenotype_names, given.variant_names, window)
        near = dict(zip(given.phenotype_names, windows))
        return {gene: pick(given.variant_names, near[gene]) for gene in genes}
    if given.instruments:
        return {gene: given.instruments.get(gene, ()) for gene in genes}
    edges = network.edges.query("kind == 'variant'")
    return {gene: tuple(edges["source"][edges["target"] == gene]) for gene in genes}


def _by_genotype(panel: Axes, calls: np.ndarray, values: np.ndarray) -> None:
    jitter = np.random.default_rng(0).uniform(-0.2, 0.2, len(calls))
    panel.scatter(
        calls + jitter, values, 8, _shades(calls), alpha=0.6, linewidths=0, rasterized=True
    )
    seen = np.unique(calls[~np.isnan(calls + values)])
    means = [np.nanmean(values[calls == call]) for call in seen]
    panel.plot(seen, means, color=COLOURS["black"], marker="o")
    panel.set_xticks(seen)


def _shades(calls: np.ndarray) -> np.ndarray:
    return SHADES[np.nan_to_num(calls % 3, nan=3).astype(int)]
