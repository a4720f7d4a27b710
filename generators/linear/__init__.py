"""`data=linear`: each node is a weighted sum of its parents, plus noise."""

from collections.abc import Sequence

import numpy as np

from generators.genotypes import real_genotypes
from generators.linear.equations import NOT_A_GENOTYPE, draw_inputs, equations_of, propagate
from generators.linear.violations import add_outliers, confound
from harness.errors import InputError
from harness.limits import require_memory
from harness.model import Dataset, Graph, Truth
from harness.model.names import pick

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
    standardize: bool,
    genotypes: str | None,
) -> tuple[Dataset, Truth]:
    equations = equations_of(graph)
    variants, genes = len(graph.variants), len(graph.genes)
    low, high = maf if isinstance(maf, Sequence) else (maf, maf)
    values, rows, coins = draw_inputs(
        rng, n, variants, genes, equations.maf, low, high, equations.coins
    )
    if genotypes:
        drawn = equations.maf[:variants, None] != NOT_A_GENOTYPE
        np.copyto(values[:variants], real_genotypes(genotypes, graph, n, rng), where=drawn)
    phenotypes = values[variants : variants + genes]  # in shuffled order
    gene_rows = rows[variants : variants + genes]

    confounded = None
    if confounders:
        shared = confound(phenotypes, rng, confounders, confounder_strength, confounder_reach)
        confounded = shared[np.ix_(gene_rows - variants, gene_rows - variants)]
    sizes = rng.choice(MIXED_SIGNALS, len(graph.sources)) if signal == "mixed" else signal
    effects = equations.set_effects + equations.weights * sizes
    propagate(values, rows, coins, effects, *equations.structure)
    if outliers:
        add_outliers(phenotypes, rng, outliers)
    if standardize:
        scales = np.ones(len(values))
        scales[variants : variants + genes] = phenotypes.std(axis=1)
        phenotypes -= phenotypes.mean(axis=1, keepdims=True)
        values /= scales[:, None]
        effects *= scales[rows[graph.sources]] / scales[rows[graph.targets]]

    data = Dataset.from_columns(
        values[: variants + genes],
        graph.variants,
        pick(graph.genes, gene_rows.argsort()),
        instruments=graph.instruments,
    )
    return data, Truth(graph, effects, confounded)


def check(graph: Graph, *, n: int, outliers: int, genotypes: str | None) -> None:
    graph.require_acyclic("data=linear")
    require_memory(8 * n * len(graph.names), f"data.n={n:,} with {len(graph.names):,} nodes")
    if outliers >= n:
        raise InputError(f"data.outliers={outliers} must be fewer than the {n} samples.")
    if genotypes:
        real_genotypes(genotypes, graph, max(n, 100), np.random.default_rng(0))
