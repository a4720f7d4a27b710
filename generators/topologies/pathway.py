"""A signalling pathway of overlapping modules, most of whose genes have an eQTL."""

import numpy as np

from harness.errors import InputError
from harness.model import Graph
from harness.model.names import numbered, pick

SECOND_PARENT, INHIBITS = 0.3, 0.2  # probabilities


def pathway(rng: np.random.Generator, *, genes: int, modules: int, instrumented: float) -> Graph:
    """Each module borrows one or two earlier genes. A gene's parents precede it in its module."""
    gene_at = rng.permutation(genes)  # so that names do not give the causal order away
    names = numbered("T", genes)
    arcs: list[tuple[int, int]] = []
    members, firsts = {}, []
    for name, new in zip(numbered("M", modules), np.array_split(np.arange(genes), modules)):
        borrowed = min(rng.integers(1, 3), new[0])
        own = rng.choice(new[0], borrowed, replace=False).tolist()
        for gene in new.tolist():
            parents = rng.permutation(own)[: 1 + (rng.random() < SECOND_PARENT)]
            arcs += [(parent, gene) for parent in parents]
            own.append(gene)
        members[name] = pick(names, np.sort(gene_at[own]))
        firsts.append(names[gene_at[new[0]]])

    anchored = np.flatnonzero(rng.random(genes) < instrumented)
    variants = len(anchored)
    regulators, regulated = gene_at[np.array(arcs)].T + variants
    genetic = rng.choice([-1, 1], variants) * rng.uniform(0.6, 1, variants)
    weights = np.where(rng.random(len(arcs)) < INHIBITS, -1, 1) * rng.uniform(0.5, 1, len(arcs))
    return Graph(
        numbered("V", variants),
        names,
        np.concatenate([np.arange(variants), regulators]),
        np.concatenate([anchored + variants, regulated]),
        directed=np.ones(variants + len(arcs), bool),
        effects=np.concatenate([genetic, weights]),
        unit_variance=True,
        hints={"modules": members, "shifted": tuple(firsts)},
    )


def check(*, genes: int, modules: int) -> None:
    if 2 * modules > genes:
        raise InputError(
            f"topology.modules={modules} needs at least {2 * modules} genes, not {genes}."
        )
