"""`data=knockout`: linear equations, in some samples with one gene cut from its causes."""

from dataclasses import replace
from functools import lru_cache
from graphlib import TopologicalSorter

import numpy as np

from harness.errors import InputError
from harness.limits import require_memory
from harness.model import Dataset, Graph, TargetsTruth
from harness.model.names import locate, pick

from .linear.equations import draw_inputs, equations_of, propagate

INTERCEPT_SD, LOG_VARIANCE_SD = 2.0, 0.5
MAF = 0.45  # of a variant that has none of its own


def knockout(
    graph: Graph,
    rng: np.random.Generator,
    *,
    n: int,
    n_knockout: int | str,
    knockout: str,
    signal: float,
    noise: float,
    tails: float | str,
    mean: float,
    leak: float,
) -> tuple[Dataset, TargetsTruth]:
    unit_variance, graph = graph.unit_variance, _plain(graph)
    equations, gene = equations_of(graph), _knocked_out(graph, knockout)
    variants, genes, nodes = len(graph.variants), len(graph.genes), len(graph.names)
    m = n if isinstance(n_knockout, str) else n_knockout
    values, rows, coins = draw_inputs(rng, n + m, (variants, genes), equations.maf, (MAF, MAF), 0)
    gene_rows, target = rows[variants : variants + genes], graph.index[gene]

    effects = equations.set_effects + equations.weights * signal
    intercepts, sds = _gene_parameters(graph, rng, mean)
    if unit_variance:  # on average: scaling by the samples' own SD would set the groups apart
        scales = np.sqrt(1 + np.bincount(graph.targets, effects**2, nodes))
        effects, sds = effects / scales[graph.targets], sds / scales[variants : variants + genes]
    if not isinstance(tails, str):
        values[variants:] *= np.sqrt((tails - 2) / rng.chisquare(tails, values[variants:].shape))
    values[gene_rows] = intercepts[:, None] + noise * sds[:, None] * values[gene_rows]
    values[rows[target], n:] = leak * rng.standard_normal(m)

    def settled(inputs: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        outputs = inputs.copy()
        propagate(outputs, rows, coins, sizes, 0.0, equations.structure)
        return outputs

    cut = effects * (graph.targets != target)
    values = np.hstack([settled(values[:, :n], effects), settled(values[:, n:], cut)])
    names = pick(graph.genes, gene_rows.argsort())
    data = Dataset.from_columns(
        values[: variants + genes],
        graph.variants,
        names,
        group=_group(n, m),
        knockout=gene,
        instruments=graph.instruments if variants else None,
    )

    impulse = np.zeros((nodes, 1))
    impulse[rows[target]] = 1
    column = int(rows[target]) - variants
    others = np.delete(np.arange(variants, variants + genes), column)
    return data, TargetsTruth(
        graph,
        effects,
        knockout=gene,
        genes=names[:column] + names[column + 1 :],
        downstream=settled(impulse, np.ones(len(effects)))[others, 0] > 0,  # a count of paths
        total_effects=settled(impulse, effects)[others, 0],
    )


def check(graph: Graph, *, n: int, n_knockout: int | str, knockout: str) -> None:
    graph.require_acyclic("data=knockout")
    if len(graph.genes) < 2:
        raise InputError("data=knockout needs a topology with two genes at least.")
    _knocked_out(_plain(graph), knockout)
    samples = n + (n if isinstance(n_knockout, str) else n_knockout)
    require_memory(24 * samples * len(graph.names), f"{samples:,} samples of this topology")


def _knocked_out(graph: Graph, wanted: str) -> str:
    if wanted != "auto":
        return graph.genes[locate([wanted], graph.genes, "gene for data.knockout")[0]]
    if "knockout" in graph.hints:
        return str(graph.hints["knockout"])
    genes = slice(len(graph.variants), len(graph.variants) + len(graph.genes))
    children, parents = (
        np.bincount(ends, minlength=len(graph.names))[genes]
        for ends in (graph.sources, graph.targets)
    )
    return graph.genes[np.lexsort((-parents, -children))[0]]


def _gene_parameters(
    graph: Graph, rng: np.random.Generator, mean: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's intercept and noise SD."""
    variances = np.ones(len(graph.genes))
    for gene, factor in graph.hints.get("variances", {}).items():
        variances[graph.index[gene] - len(graph.variants)] = factor
    if fixed := graph.hints.get("intercepts"):
        return mean + np.array([fixed[gene] for gene in graph.genes]), np.sqrt(variances)
    draws = rng.standard_normal((2, len(variances)))
    return mean + INTERCEPT_SD * draws[0], np.sqrt(variances * np.exp(LOG_VARIANCE_SD * draws[1]))


@lru_cache(maxsize=1)
def _plain(graph: Graph) -> Graph:
    """The graph without scaling, its undirected edges given directions that close no cycle."""
    sources, targets = graph.sources, graph.targets
    if not graph.directed.all():
        sorter = TopologicalSorter[int](dict.fromkeys(range(len(graph.names)), ()))
        for source, target in zip(sources[graph.directed], targets[graph.directed]):
            sorter.add(target, source)
        place = np.argsort(list(sorter.static_order()))
        kept = place[sources] < place[targets]
        sources, targets = np.where(kept, sources, targets), np.where(kept, targets, sources)
    directed = np.ones(len(sources), bool)
    return replace(graph, sources=sources, targets=targets, directed=directed, unit_variance=False)


def _group(n: int, m: int) -> np.ndarray:
    group = np.arange(n + m) >= n
    group.setflags(write=False)
    return group
