"""`data=eqtl`: an expression study with the faults of a real one."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from harness.errors import InputError
from harness.limits import require_memory
from harness.model import Dataset, Graph, Truth
from harness.model.names import pick
from harness.model.packed import PackedGenotypes

from . import causes
from .assay import measurement_errors, read_counts
from .design import Design, design_of
from .genome import LOCUS, Genome, draw_genome
from .regulation import (
    Regulation,
    mixed,
    regulate,
    regulation_of,
    require_directions,
    varied_shares,
)

FEW_GENES = 50
SPREAD_OF_SCALES = 0.4  # the standard deviation of the log of each gene's own scale


class CisEffects(NamedTuple):
    markers: np.ndarray
    genes: np.ndarray
    effects: np.ndarray  # of one standard deviation of the marker


def eqtl(
    graph: Graph, rng: np.random.Generator, *, preset: str, **options: Any
) -> tuple[Dataset, Truth]:
    """The topology says who causes whom. Its variants become markers next to their genes."""
    design = design_of(preset, options)
    edges = regulation_of(graph, design.signal)
    nodes, genes = len(graph.genes) + len(graph.hidden), len(graph.genes)
    individuals = _individuals(design)
    genome = draw_genome(rng, design, individuals, nodes)
    homes = genome.homes(rng, nodes) if genome else np.zeros(nodes, np.int64)
    cis = _cis_effects(rng, design, graph, edges, homes) if genome else None

    # Each regulator has a further row, for the part of its activity that its level does not show.
    rows = nodes + len(edges.regulators)
    loadings = causes.factor_loadings(rng, design, rows)
    is_technical = rng.permutation(design.factors) < round(design.technical * design.factors)
    own_share = 1 - design.factor_share
    values = _own_variation(rng, design, genome, rows, individuals) * np.sqrt(own_share)
    values[:nodes] *= np.sqrt(1 - design.measurement_error)
    values += loadings[:, ~is_technical] @ causes.biological_factors(
        rng, design, genome, int(np.sum(~is_technical)), individuals
    )
    levels, proteins = values[:nodes], causes.z_scores(values[nodes:])
    levels += causes.unmeasured_regulation(rng, design, genome, nodes, individuals)
    if genome and cis:
        levels += _cis_predicted_levels(genome, cis, nodes)
        variants = genome.calls[homes[edges.regulators]]
        proteins = causes.with_coding_variants(rng, proteins, variants, design.protein_variants)
    hidden = varied_shares(rng, design.hidden_activity, len(proteins))
    edges = edges._replace(effects=regulate(levels, edges, proteins, hidden))

    samples = np.arange(design.n) * individuals // design.n
    measured = measurement_errors(rng, design, genes)
    measured *= np.sqrt(own_share * design.measurement_error)
    measured += levels[:genes, samples]
    measured += loadings[:genes, is_technical] @ causes.technical_factors(
        rng, design, int(np.sum(is_technical))
    )
    scales = design.spread * rng.lognormal(0, SPREAD_OF_SCALES, nodes)
    measured *= scales[:genes, None]
    fields: dict[str, Any] = {"scale": "log"}
    if design.assay == "counts":
        measured, depths = read_counts(rng, design, measured)
        # A few genes cannot show the depth, which a real study knows from all the others.
        fields = {"scale": "counts", "library_sizes": depths if genes < FEW_GENES else None}

    order = rng.permutation(genes)  # so that the columns do not give the causal order away
    data = Dataset.from_columns(measured[order], (), pick(graph.genes, order), **fields)
    if genome:
        positions = genome.positions(data.phenotype_names, homes[order])
        data = _with_markers(data, genome.calls[:, samples], genome.markers.names)
        data = data.replace(positions=positions)
    return data, _truth(graph, edges, genome, cis, scales)


def check(
    graph: Graph, *, preset: str, n: int | None, repeats: float | None, genotypes: str | None
) -> None:
    design = design_of(preset, {"n": n, "repeats": repeats, "genotypes": genotypes})
    require_directions(graph, "data=eqtl")
    if _individuals(design) < 5:
        raise InputError(
            f"data.n={design.n:,} with data.repeats={design.repeats:g} leaves fewer than 5 "
            "independent samples."
        )
    genes = len(graph.genes)
    require_memory(64 * design.n * genes, f"data.n={design.n:,} with {genes:,} genes")
    if design.genotypes:
        draw_genome(np.random.default_rng(0), design, 100, 1)


def _individuals(design: Design) -> int:
    return round(design.n / design.repeats)


def _own_variation(
    rng: np.random.Generator, design: Design, genome: Genome | None, rows: int, n: int
) -> np.ndarray:
    """Noise of variance 1, in which populations differ as much as they do in a genotype."""
    noise = rng.standard_normal((rows, n))
    if genome is None or not genome.ancestry.any():
        return noise
    means = rng.standard_normal((rows, design.ancestries))
    return mixed(noise, means[:, genome.ancestry], design.stratification)


def _cis_effects(
    rng: np.random.Generator, design: Design, graph: Graph, edges: Regulation, homes: np.ndarray
) -> CisEffects:
    """A variant becomes a marker at the locus of the first gene that it acts on."""
    acts = graph.sources < len(graph.variants)
    genes = graph.targets[acts] - len(graph.variants)
    _, first, variants = np.unique(graph.sources[acts], return_index=True, return_inverse=True)
    sites = homes[genes[first]] + rng.integers(LOCUS, size=len(first)) - LOCUS // 2
    markers, genes = np.unique([sites[variants], genes], axis=1)
    chosen = np.zeros(len(homes), bool)
    chosen[edges.regulators] = rng.random(len(edges.regulators)) < design.eqtl_regulators
    shares = np.minimum(causes.cis_shares(rng, design.cis, chosen), 0.95)
    variances = (shares / (1 - shares))[genes] / np.bincount(genes)[genes]
    effects = rng.choice([-1, 1], len(genes)) * np.sqrt(variances)
    return CisEffects(*(column[effects != 0] for column in (markers, genes, effects)))


def _cis_predicted_levels(genome: Genome, cis: CisEffects, nodes: int) -> np.ndarray:
    count = len(cis.genes)
    effects = sparse.csr_array((cis.effects, (cis.genes, np.arange(count))), (nodes, count))
    return np.asarray(effects @ causes.z_scores(genome.calls[cis.markers]))


def _with_markers(data: Dataset, calls: np.ndarray, names: tuple[str, ...]) -> Dataset:
    """Whole calls are packed, which takes a thirtieth of the memory. Dosages cannot be."""
    if calls.dtype == np.uint8:
        return data.replace(variant_names=names, packed=PackedGenotypes.from_calls(calls))
    return data.replace(np.concatenate([calls, data.columns]), variant_names=names)


def _truth(
    graph: Graph,
    edges: Regulation,
    genome: Genome | None,
    cis: CisEffects | None,
    scales: np.ndarray,
) -> Truth:
    """Effects are in log2 units, for one more allele or one more unit of the regulator's level."""
    sources, targets = edges.sources, edges.targets
    effects = edges.effects * scales[targets] / scales[sources]
    variants: tuple[str, ...] = ()
    if genome and cis:
        markers, numbers = np.unique(cis.markers, return_inverse=True)
        variants = pick(genome.markers.names, markers)
        spreads = genome.calls[cis.markers].std(axis=1)
        per_allele = cis.effects * scales[cis.genes] / np.where(spreads > 0, spreads, np.inf)
        sources = np.concatenate([numbers, sources + len(variants)])
        targets = np.concatenate([cis.genes, targets]) + len(variants)
        effects = np.concatenate([per_allele, effects])
    directed = np.ones(len(sources), bool)
    actual = Graph(variants, graph.genes, sources, targets, directed, effects, graph.hidden)
    return Truth(actual, effects)
