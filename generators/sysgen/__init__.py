"""`data=sysgen`: systems genetics of inbred lines, after SysGenSIM (Pinna et al. 2011)."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from harness.errors import InputError
from harness.limits import require_memory
from harness.model import Dataset, Graph, Truth
from harness.model.names import VARIANT_SUFFIX, pick
from harness.stats.correlation import standardised

from .steady import regulation_of, steady_states

WEAK_ALLELE = (0.5, 0.8)  # its strength is uniform in this range; the other allele's is 1
HILL_SCALE = 1.67
SMALLEST_FACTOR = 0.1


@dataclass(eq=False)
class SteadyTruth(Truth):
    unsettled: float = 0.0  # the share of lines whose cycles reached no steady state

    @property
    def edge_effects(self) -> np.ndarray:
        """The graph holds signs: regulation saturates, so an edge has no one slope."""
        return np.full(len(self.graph.sources), np.nan)


def sysgen(
    graph: Graph,
    rng: np.random.Generator,
    *,
    n: int,
    cis: float,
    markers: int,
    spacing: float,
    miscalled: float,
    noise: float,
    correlation: float,
    cis_effect: float,
) -> tuple[Dataset, Truth]:
    """Every gene gets one marker, in place of any variants that the topology has."""
    first, genes = len(graph.variants), len(graph.genes)
    count = genes + len(graph.hidden)
    kept = np.minimum(graph.sources, graph.targets) >= first
    sources, targets = graph.sources[kept] - first, graph.targets[kept] - first
    signs = np.sign(np.where(np.isnan(graph.effects), graph.weights, graph.effects))[kept]

    along = rng.permutation(genes)  # the genes in the order of the genome, and of the columns
    genotypes = inbred_lines(rng, genes, n, markers, spacing)
    weak = np.zeros((n, count), bool)
    weak[:, along] = (rng.random(genes) < 0.5) == genotypes.T
    strength = np.where(weak, rng.uniform(*WEAK_ALLELE, weak.shape), 1)
    in_cis = np.pad(rng.permutation(genes) < round(cis * genes), (0, count - genes))

    def factor() -> np.ndarray:
        return np.maximum(rng.normal(1, noise, weak.shape), SMALLEST_FACTOR)

    hill = 1 + rng.exponential(HILL_SCALE, len(sources))
    levels, unsettled = steady_states(
        regulation_of(count, sources, targets, signs, hill),
        rates=np.where(in_cis, strength, 1) * factor() / factor(),
        potency=np.where(in_cis, 1, strength),
    )
    calls = genotypes ^ (rng.random(genotypes.shape) < miscalled)

    variants = tuple(gene + VARIANT_SUFFIX for gene in graph.genes)
    data = Dataset.from_columns(
        np.concatenate([calls, (levels * factor()).T[along]]),
        pick(variants, along),
        pick(graph.genes, along),
        instruments={gene: (variant,) for gene, variant in zip(graph.genes, variants)},
    )
    if correlation or cis_effect:
        data = _filtered(data, correlation, cis_effect)

    # A cis variant acts on its own gene, and any other on that gene's targets.
    own, onward = np.flatnonzero(in_cis), ~in_cis[sources] & (sources < genes)
    heads = np.concatenate([own, sources[onward], sources + genes])
    tails = np.concatenate([own, targets[onward], targets]) + genes
    effects = np.concatenate([np.full(len(heads) - len(signs), np.nan), signs])
    directed = np.ones(len(heads), bool)
    actual = Graph(variants, graph.genes, heads, tails, directed, effects, graph.hidden)
    return data, SteadyTruth(actual, unsettled=unsettled)


def inbred_lines(
    rng: np.random.Generator, count: int, n: int, markers: int, spacing: float
) -> np.ndarray:
    """Markers by lines: a two-state Markov chain along each chromosome, under selfing."""
    gaps = abs(rng.normal(spacing, spacing / 5, count))
    recombination = (1 - np.exp(-gaps / 50)) / 2
    switch = 2 * recombination / (1 + 2 * recombination)
    switch[::markers] = 0.5
    return np.logical_xor.accumulate(rng.random((count, n)) < switch[:, None])


def _filtered(data: Dataset, correlation: float, cis_effect: float) -> Dataset:
    """The genes that have a close partner, with those of their markers that are not weak."""
    markers, genes = np.split(standardised(data.columns), 2)
    between = abs(genes @ genes.T)
    np.fill_diagonal(between, 0)
    paired = between.max(axis=1) >= correlation
    strong = paired & (abs(np.vecdot(markers, genes)) >= cis_effect)
    return data.select(compress(data.names, [*strong, *paired]))


def check(graph: Graph, *, n: int) -> None:
    if not graph.directed.all():
        source, target, *_ = graph.edges[graph.directed.argmin()]
        raise InputError(f"data=sysgen cannot simulate the undirected edge {source} – {target}.")
    require_memory(64 * n * len(graph.genes), f"data.n={n:,} with {len(graph.genes):,} genes")
