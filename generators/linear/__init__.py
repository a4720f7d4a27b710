"""`data=linear`: each node is a weighted sum of its parents, plus noise."""

from collections.abc import Sequence

import numpy as np

from harness.errors import InputError
from harness.limits import require_memory
from harness.model import Dataset, Graph, Truth
from harness.model.names import pick

from ..genotypes import real_genotypes
from . import violations
from .equations import FREE_MAF, NOT_A_GENOTYPE, draw_inputs, equations_of, propagate

MIXED_SIGNALS = (0.2, 0.5, 1.0)


def linear(
    graph: Graph,
    rng: np.random.Generator,
    *,
    n: int,
    signal: float | str,
    maf: float | Sequence[float],
    confounders: int,
    confounder_strength: float,
    confounder_reach: float,
    outliers: int,
    measurement_error: float,
    heavy_tails: float,
    skew: float,
    nonlinearity: float,
    pleiotropy: float,
    linkage: float,
    stratification: float,
    missing: float,
    standardize: bool,
    genotypes: str | None,
) -> tuple[Dataset, Truth]:
    equations = equations_of(graph)
    variants, genes = len(graph.variants), len(graph.genes)
    low, high = maf if isinstance(maf, Sequence) else (maf, maf)
    values, rows, coins = draw_inputs(
        rng, n, (variants, genes), equations.maf, (float(low), float(high)), equations.coins
    )
    phenotypes = values[variants : variants + genes]  # in shuffled order
    gene_rows = rows[variants : variants + genes]
    if genotypes or linkage or stratification:
        own = equations.maf[:variants]
        drawn = own != NOT_A_GENOTYPE
        if genotypes:
            values[:variants][drawn] = real_genotypes(genotypes, graph, n, rng)[drawn]
        else:
            frequencies = np.where(own == FREE_MAF, rng.uniform(low, high, variants), own)[drawn]
            values[:variants][drawn] = violations.population(
                rng, n, frequencies, linkage, stratification
            )

    if skew or heavy_tails:
        violations.reshape(phenotypes, rng, skew, heavy_tails)
    confounded = None
    if confounders:
        shared = violations.confound(
            phenotypes, rng, confounders, confounder_strength, confounder_reach
        )
        confounded = shared[np.ix_(gene_rows - variants, gene_rows - variants)]
    if stratification:
        violations.stratify(phenotypes, rng, stratification)
        confounded = ~np.eye(genes, dtype=bool)
    if pleiotropy:
        for variant, gene in violations.side_effects(graph, rng, pleiotropy):
            size = rng.choice(MIXED_SIGNALS) if signal == "mixed" else signal
            values[rows[gene]] += rng.choice([-1, 1]) * size * values[variant]
    sizes = rng.choice(MIXED_SIGNALS, len(graph.sources)) if signal == "mixed" else signal
    effects = equations.set_effects + equations.weights * sizes
    propagate(values, rows, coins, effects, nonlinearity, equations.structure)

    if measurement_error:
        violations.blur(phenotypes, rng, measurement_error)
    if outliers:
        violations.add_outliers(phenotypes, rng, outliers)
    if standardize:
        scales = np.ones(len(values))
        scales[variants : variants + genes] = phenotypes.std(axis=1)
        phenotypes -= phenotypes.mean(axis=1, keepdims=True)
        values /= scales[:, None]
        effects *= scales[rows[graph.sources]] / scales[rows[graph.targets]]
    if missing:
        phenotypes[rng.random(phenotypes.shape) < missing] = np.nan

    data = Dataset.from_columns(
        values[: variants + genes],
        graph.variants,
        pick(graph.genes, gene_rows.argsort()),
        instruments=graph.instruments,
    )
    return data, Truth(graph, effects, confounded)


def check(
    graph: Graph,
    *,
    n: int,
    outliers: int,
    genotypes: str | None,
    linkage: float,
    stratification: float,
) -> None:
    graph.require_acyclic("data=linear")
    require_memory(8 * n * len(graph.names), f"data.n={n:,} with {len(graph.names):,} nodes")
    if outliers >= n:
        raise InputError(f"data.outliers={outliers} must be fewer than the {n} samples.")
    if genotypes and (linkage or stratification):
        raise InputError(
            "data.genotypes brings its own linkage and structure, so data.linkage and "
            "data.stratification must stay 0."
        )
    if genotypes:
        real_genotypes(genotypes, graph, max(n, 100), np.random.default_rng(0))
