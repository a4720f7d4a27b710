"""Which of a study's genes play which part in a planted network."""

from dataclasses import replace

import numpy as np

from harness.model import Dataset, Graph
from harness.model.names import pick

from ..topologies.regulome import HUBS, regulome

REGULATORS = 0.1  # their share of the genes


def random_network(
    rng: np.random.Generator, data: Dataset, genes: int, parents: float, instrumented: float
) -> Graph:
    """A regulome among this many of the study's genes, under their own names.

    The share `instrumented` of its regulators are picked for having an instrument.
    """
    options = {"regulators": REGULATORS, "hubs": HUBS, "feedback": 0.0, "instrumented": 0.0}
    graph = regulome(rng, genes=genes, parents=parents, **options)
    regulators = np.unique(graph.sources)
    picked = pick(graph.genes, regulators[rng.random(len(regulators)) < instrumented])
    wishes: dict[str, bool | None] = dict.fromkeys(picked, True)
    cast = _cast(rng, data, wishes | {gene: None for gene in graph.genes if gene not in wishes})
    return replace(graph, genes=tuple(cast[gene] for gene in graph.genes))


def cast_of(rng: np.random.Generator, data: Dataset, graph: Graph) -> dict[str, str]:
    """For each gene of the graph, the real gene that plays it.

    A gene that the study has plays itself, unless the graph's variants show that it is about
    some other study. Any other is played by a random gene, which has an instrument if the graph
    gives it a variant. A graph without variants leaves that to chance.
    """
    unrelated = graph.variants and set(graph.variants).isdisjoint(data.variant_names)
    real = set() if unrelated else set(data.phenotype_names)
    own = {gene: gene for gene in graph.genes if gene in real}
    wishes = {
        gene: gene in graph.instruments if graph.variants else None
        for gene in graph.genes
        if gene not in real
    }
    others = data.select((*data.variant_names, *(g for g in data.phenotype_names if g not in own)))
    return own | _cast(rng, others, wishes)


def _cast(
    rng: np.random.Generator, data: Dataset, wishes: dict[str, bool | None]
) -> dict[str, str]:
    """Each part wishes for a gene with an instrument, for one without, or (None) for any."""
    free = list(pick(data.phenotype_names, rng.permutation(len(data.phenotype_names))))
    instruments, cast = data.instruments or {}, {}
    for part, wish in wishes.items():
        fitting = (gene for gene in free if wish in (None, bool(instruments.get(gene))))
        cast[part] = next(fitting, free[0])
        free.remove(cast[part])
    return cast
