"""Random acyclic gene networks with cis variants."""

import numpy as np

from harness.errors import InputError
from harness.model import Graph
from harness.model.names import numbered, pick


def random_graph(
    rng: np.random.Generator,
    *,
    hubs: bool,
    genes: int,
    parents: float,
    instrumented: float,
    null_variants: int,
) -> Graph:
    """With `hubs`, a gene attracts children in proportion to its out-degree plus one."""
    joined = 2 * parents / (genes - 1)
    in_degrees = rng.binomial(np.arange(genes), joined)
    attraction = np.ones(genes)
    chosen = []
    for child in np.flatnonzero(in_degrees):
        # The smallest exponential waiting times are a weighted sample without replacement.
        waits = rng.standard_exponential(child) / attraction[:child]
        chosen.append(np.sort(np.argsort(waits)[: in_degrees[child]]))
        attraction[chosen[-1]] += hubs
    gene_at = rng.permutation(genes)  # so that names do not give the causal order away
    regulators = gene_at[np.concatenate([np.empty(0, np.int64), *chosen])]
    regulated = gene_at[np.repeat(np.arange(genes), in_degrees)]

    causal = rng.integers(1, 4, genes) * (rng.permutation(genes) < round(instrumented * genes))
    owners = np.repeat(np.arange(genes), causal + null_variants)
    first = np.searchsorted(owners, owners)
    rank = np.argsort(owners + rng.random(len(owners))) - first  # a shuffle within each gene
    acts = rank < causal[owners]
    variants, names = numbered("V", len(owners)), numbered("T", genes)
    nulls = np.flatnonzero(~acts).reshape(genes, null_variants)

    sources = np.concatenate([np.flatnonzero(acts), regulators + len(variants)])
    targets = np.concatenate([owners[acts], regulated]) + len(variants)
    count = len(sources)
    return Graph(
        variants,
        names,
        sources,
        targets,
        directed=np.ones(count, bool),
        effects=np.full(count, np.nan),
        weights=rng.choice([-1, 1], count) * rng.uniform(0.5, 1.5, count),
        null_variants={gene: pick(variants, own) for gene, own in zip(names, nulls)},
        unit_variance=True,
    )


def check(*, genes: int, parents: float) -> None:
    if parents > (genes - 1) / 2:
        raise InputError(
            f"topology.parents={parents:g} is more than {genes} genes allow without a cycle; "
            f"the most is {(genes - 1) / 2:g}."
        )
