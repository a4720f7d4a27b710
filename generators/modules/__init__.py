"""`data=modules`: a pathway in cases and controls, with SNP arrays and an interactome."""

from __future__ import annotations

from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from typing import TYPE_CHECKING

import numpy as np

from harness.association.module_eqtls import cis_eqtls, map_eqtls, members
from harness.errors import InputError
from harness.limits import require_memory
from harness.model import Dataset, Graph, Truth
from harness.model.names import numbered, pick
from harness.stats.columns import SOUND, column_flaws

from .genome import SNP_SPAN, draw_genome

if TYPE_CHECKING:
    import pandas as pd

CASE_SHARE = 2 / 3
SIGNAL = 0.75  # for an edge whose effect the topology leaves open


@dataclass(eq=False)
class ModuleTruth(Truth):
    """The graph is the controls'. Its variants are the true eQTLs."""

    rewired: np.ndarray = field(kw_only=True)  # per edge: whether it vanishes in the cases
    modules: dict[str, tuple[str, ...]] = field(kw_only=True)

    @property
    def table(self) -> pd.DataFrame:
        table, homes = self.edges, dict[str, list[str]]()
        for name, genes in self.modules.items():
            for gene in genes:
                homes.setdefault(gene, []).append(name)
        table["rewired"] = table.index.isin(np.flatnonzero(self.rewired))
        table["target_modules"] = [";".join(homes.get(gene, ())) for gene in table["target"]]
        return table


def modules(
    graph: Graph,
    rng: np.random.Generator,
    *,
    n: int,
    given: str,
    shift: float,
    rewired: float,
    snps: int,
    coverage: float,
    false_interactions: int,
    noise_genes: int,
) -> tuple[Dataset, Truth]:
    variants, count = len(graph.variants), len(graph.genes)
    genes = graph.genes + numbered("noise", noise_genes if given == "interactome" else 0)
    group = rng.permutation(n) < round(CASE_SHARE * n)
    genotypes, positions = draw_genome(rng, genes, count, snps, n)
    causal = _place_variants(graph, rng, snps)
    arcs = np.flatnonzero(graph.sources >= variants)
    lost = np.zeros(len(graph.sources), bool)
    lost[rng.permutation(arcs)[: round(rewired * len(arcs))]] = True
    true_modules, shifted = _modules_of(graph)

    values = np.concatenate([genotypes[causal], rng.standard_normal((len(genes), n))])
    values[[graph.index[gene] for gene in shifted]] += shift * group
    effects = _express(graph, values, lost, group)
    order = rng.permutation(len(genes))
    snp_names = positions.names[: len(genotypes)]
    data = Dataset.from_columns(
        np.concatenate([genotypes, values[variants + order]]),
        snp_names,
        pick(genes, order),
        group=group,
        positions=positions,
        instruments={g: snp_names[i * snps : (i + 1) * snps] for i, g in enumerate(graph.genes)},
    )
    if given == "interactome":
        known = np.column_stack([graph.sources, graph.targets])[arcs] - variants
        known = rng.permutation(known)[: round(coverage * len(arcs))]
        pairs = _interactome(rng, known, len(genes), false_interactions)
        data = data.replace(interactome=tuple(zip(*(pick(genes, ends) for ends in pairs.T))))
    else:
        data = data.replace(modules=true_modules)
    truth = Graph(
        pick(snp_names, causal), genes, graph.sources, graph.targets, graph.directed, effects
    )
    return (
        _only_eqtls(data, true_modules) if given == "eqtls" else data,
        ModuleTruth(truth, rewired=lost, modules=true_modules),
    )


def check(graph: Graph, *, n: int, snps: int, noise_genes: int) -> None:
    graph.require_acyclic("data=modules")
    variants = len(graph.variants)
    if graph.hidden or not graph.directed.all() or (graph.targets < variants).any():
        raise InputError(
            "data=modules cannot simulate hidden nodes, undirected edges or edges into variants."
        )
    if variants and (most := np.bincount(_homes(graph)).max()) > snps:
        raise InputError(f"data.snps={snps} is too few for a gene with {most} variants.")
    columns = len(graph.genes) * (snps + 1) + noise_genes
    require_memory(8 * n * columns, f"data.n={n:,} with {columns:,} columns")


def _homes(graph: Graph) -> np.ndarray:
    """The gene near which each variant lies: one that it acts on, if it acts at all."""
    variants = len(graph.variants)
    homes = np.arange(variants) % len(graph.genes)
    genetic = graph.sources < variants
    homes[graph.sources[genetic]] = graph.targets[genetic] - variants
    return homes


def _place_variants(graph: Graph, rng: np.random.Generator, snps: int) -> np.ndarray:
    """The SNP that stands for each of the graph's variants."""
    free = rng.permuted(np.tile(np.arange(snps), (len(graph.genes), 1)), axis=1).tolist()
    return np.array([home * snps + free[home].pop() for home in _homes(graph)], dtype=np.int64)


def _modules_of(graph: Graph) -> tuple[dict[str, tuple[str, ...]], tuple[str, ...]]:
    """The modules and the shifted genes: failing the topology's own, families and their roots."""
    if "modules" in graph.hints:
        return graph.hints["modules"], graph.hints["shifted"]
    marks = graph.gene_marks
    families = (marks | np.eye(len(marks), dtype=bool))[marks.any(axis=1) | ~marks.any(axis=0)]
    found = [pick(graph.genes, np.flatnonzero(family)) for family in families]
    roots = pick(graph.genes, np.flatnonzero(~marks.any(axis=0)))
    return dict(zip(numbered("M", len(found)), found)), roots


def _express(graph: Graph, values: np.ndarray, lost: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Add each gene's parents and standardise it, in place. Returns the effects on that scale."""
    variants = len(graph.variants)
    effects = np.where(np.isnan(graph.effects), SIGNAL * graph.weights, graph.effects)
    spreads = values[:variants].std(axis=1)
    genetic = graph.sources < variants
    effects[genetic] /= np.where(spreads > 0, spreads, 1)[graph.sources[genetic]]
    into: dict[int, list[int]] = {gene: [] for gene in range(variants, len(graph.names))}
    for edge, target in enumerate(graph.targets.tolist()):
        into[target].append(edge)
    parents = {gene: graph.sources[edges].tolist() for gene, edges in into.items()}
    for gene in TopologicalSorter(parents).static_order():
        if gene >= variants:
            for edge, parent in zip(into[gene], parents[gene]):
                values[gene] += effects[edge] * values[parent] * ~(group & lost[edge])
            spread = values[gene].std()
            values[gene] = (values[gene] - values[gene].mean()) / spread
            effects[into[gene]] /= spread
    return effects


def _interactome(rng: np.random.Generator, known: np.ndarray, genes: int, false: int) -> np.ndarray:
    """Distinct pairs, sorted so that neither their order nor their ends' tells which are true."""
    first = rng.integers(genes, size=false)
    second = (first + rng.integers(1, max(genes, 2), size=false)) % genes
    pairs = np.sort(np.concatenate([known, np.column_stack([first, second])]), axis=1)
    return np.unique(pairs[pairs[:, 0] != pairs[:, 1]], axis=0)


def _only_eqtls(data: Dataset, known: dict[str, tuple[str, ...]]) -> Dataset:
    """The paper's comparison: the variants are the modules' eQTLs, as their genes' instruments."""
    eqtls = map_eqtls(data, known)
    data = data.select(members(eqtls) + data.phenotype_names)
    data = data.replace(instruments=cis_eqtls(data, known, eqtls, SNP_SPAN // 2), positions=None)
    flaws = column_flaws(data.columns)  # two modules may choose SNPs in perfect linkage
    return data if flaws is None else data.select(pick(data.names, np.flatnonzero(flaws == SOUND)))
