"""The check of the data that opens the report of `infer`."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from harness.analysis import diagnostics
from harness.analysis.analyse import Analysis
from harness.errors import listing
from harness.model import Correlations, Dataset
from harness.preparation.depth import LEVEL
from harness.preparation.scale import FEWEST_GENES
from harness.report.page import Page
from harness.report.style import COLOURS, StyledFigure, use_log_scale
from harness.text import counted

COLUMNS, MOST_COVARIATES, MOST_LABELS, LONGEST_LABEL = 3, 3, 8, 24
COLOUR_BAR = 1.04, 0, 0.05, 1  # its box, within its panel's
WEAK = 10  # an instrument's F statistic
SCALES = {"counts": "given as read counts", "linear": "given on a linear scale"}


def add_data_check(page: Page, analysis: Analysis) -> None:
    """Each check adds the panels that these data allow, and gives a caption for each."""
    samples, data = analysis.normalised, analysis.data
    if isinstance(data, Correlations):
        return
    page.heading("The data")
    page.text(_summary(data, analysis.result.task))
    group = _group_labels(samples, analysis.result.task)
    figure = StyledFigure(layout="constrained")
    captions = [
        *_depth(figure, samples, group),
        *_components(figure, samples, group),
        *_instruments(figure, data),
        *_p_values(figure, analysis),
    ]
    if count := len(captions):
        columns = 2 if count == 4 else min(count, COLUMNS)
        grid = figure.add_gridspec(-(-count // columns), columns)
        figure.set_size_inches(2.9 * columns + 0.6, 2.6 * grid.nrows + 0.7)
        for place, axes in enumerate(figure.axes):
            axes.set_subplotspec(grid[place])
        page.figure(figure, "data_check", " ".join(dict.fromkeys(captions)))


def _group_names(task: str) -> tuple[str, str]:
    return ("knock-out", "wild type") if task == "targets" else ("case", "control")


def _group_labels(data: Dataset, task: str) -> pd.Series | None:
    return None if data.group is None else pd.Series(np.where(data.group, *_group_names(task)))


def _summary(data: Dataset, task: str) -> str:
    text = f"The analysis has {counted(data.n, 'sample')}"
    if data.group is not None:
        sizes = map(counted, (data.group.sum(), (~data.group).sum()), _group_names(task))
        text += f" ({' and '.join(sizes)})"
    parts = [counted(len(data.variant_names), "variant")] if data.variant_names else []
    if data.phenotype_names:
        scale = SCALES.get(str(data.measured_scale), "used on the scale given")
        parts.append(f"{counted(len(data.phenotype_names), 'phenotype')}, {scale}")
    text += f", with {' and '.join(parts)}."
    if data.left_out:
        kinds = pd.Series([*data.left_out.values()]).value_counts(sort=False)
        counts = listing(f"{kind} ({count:,})" for kind, count in kinds.items())
        text += f" left_out.csv names what was not tested: {counts}."
    return text


def _depth(figure: Figure, data: Dataset, group: pd.Series | None) -> Iterator[str]:
    if data.library_sizes is not None and data.measured_scale == "counts":
        heights, title, label = data.library_sizes / 1e6, "Library sizes", "Million reads"
        caption = "The counts were corrected for these library sizes."
    elif data.library_sizes is not None:
        heights = data.library_sizes / np.median(data.library_sizes)
        title, label = "Sample depths", "Relative to the median"
        caption = "The values were corrected for these depths."
    elif len(data.phenotype_names) >= FEWEST_GENES:
        genes = pd.DataFrame(data.phenotypes)
        heights = (genes - genes.mean()).median(axis=1).to_numpy()
        title, label = "Sample levels", "Median gene, less its mean"
        caption = (
            "These levels were added to the covariates."
            if LEVEL in data.covariate_names
            else "The values were taken as already normalised, so these levels were not corrected."
        )
    else:
        return
    axes = figure.add_subplot(title=title, xlabel="Samples, in rising order", ylabel=label)
    _scatter(axes, heights.argsort().argsort() + 1, heights, group)
    axes.locator_params(axis="x", integer=True, nbins=5)
    if data.library_sizes is not None:
        axes.set_ylim(0, 1.08 * heights.max())
    yield caption


def _components(figure: Figure, data: Dataset, group: pd.Series | None) -> Iterator[str]:
    for found in diagnostics.sample_maps(data):
        facts = [] if group is None else [("group", group)]
        if found.source == "Expression":
            facts += [*diagnostics.sample_facts(data, found.scores).items()][:MOST_COVARIATES]
        for name, fact in facts or [("", None)]:
            title = found.source if fact is None else f"{found.source}, by {name[:LONGEST_LABEL]}"
            axes = figure.add_subplot(title=title, xlabel=found.labels[0], ylabel=found.labels[1])
            _scatter(axes, found.scores[0], found.scores[1], fact)
            yield (
                "In the plot of principal components, each point is a sample, before any covariate "
                "is removed. A cluster that the colours do not explain may be a hidden batch or "
                "population."
            )


def _instruments(figure: Figure, data: Dataset) -> Iterator[str]:
    if not len(strengths := diagnostics.instrument_strengths(data).clip(0.1, 1e5)):
        return
    axes = figure.add_subplot(title="Instrument strength")
    ends = min(strengths.min(), WEAK) / 1.5, max(strengths.max(), WEAK) * 1.5
    axes.hist(strengths, np.geomspace(*ends, 25).tolist(), color=COLOURS["blue"])
    axes.axvline(WEAK, color=COLOURS["black"], linestyle=":", linewidth=1)
    use_log_scale(axes)
    axes.locator_params(axis="y", integer=True)
    axes.set(xlabel="F of the best instrument", ylabel="Genes")
    yield (
        f"Of {counted(len(data.phenotype_names), 'gene')}, {len(strengths):,} have an instrument. "
        f"For {np.sum(strengths < WEAK):,} of them it is weak, with F below {WEAK} (dotted line)."
    )


def _p_values(figure: Figure, analysis: Analysis) -> Iterator[str]:
    p, own = diagnostics.scan_p_values(analysis.result, analysis.data)
    if not len(p):
        return
    inflation = diagnostics.inflation(p)
    ranks = np.unique(np.geomspace(1, len(p), 2000).round().astype(int))
    expected = -np.log10((ranks - 0.5) / len(p))
    observed = -np.log10(np.sort(p)[ranks - 1].clip(1e-300))
    axes = figure.add_subplot(title=f"QQ plot, λ = {inflation:.2f}")
    axes.plot([0, expected[0]], [0, expected[0]], color=COLOURS["grey"], linewidth=1)
    axes.plot(expected, observed, "o", ms=2.5, mew=0, color=COLOURS["blue"], rasterized=True)
    axes.set(xlabel="Expected −log₁₀ p", ylabel="Observed −log₁₀ p")
    tests = "the method's tests" if own else "tests of instruments against genes besides their own"
    yield (
        f"The QQ plot shows {len(p):,} {'of ' if own else ''}{tests}, and λ is {inflation:.2f}. "
        "It is near 1 if most have no effect. A larger λ means widespread real effects, or "
        "confounding by batch or ancestry."
    )


def _scatter(axes: Axes, x: np.ndarray, y: np.ndarray, fact: pd.Series | None) -> None:
    """Samples, coloured by a few labels or along a number."""
    style = {"s": np.clip(1500 / len(x), 3, 30), "linewidths": 0, "rasterized": True}
    if fact is None:
        axes.scatter(x, y, color=COLOURS["blue"], **style)
    elif fact.nunique() <= MOST_LABELS:
        for (label, rows), colour in zip(fact.groupby(fact).indices.items(), COLOURS.values()):
            name = f"{label:.3g}" if isinstance(label, float) else str(label)[:LONGEST_LABEL]
            axes.scatter(x[rows], y[rows], color=colour, label=f" {name}", **style)
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.22), ncols=2, handletextpad=0)
    elif fact.dtype.kind == "f":
        axes.figure.colorbar(axes.scatter(x, y, c=fact, **style), axes.inset_axes(COLOUR_BAR))
    else:
        axes.scatter(x, y, c=fact.factorize()[0] % 20, cmap="tab20", **style)
