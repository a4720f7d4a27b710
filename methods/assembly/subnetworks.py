"""Step 3: a Bayesian network for each pair of modules, whose arcs are votes."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from harness.association.module_eqtls import Sets, filled_rows, members
from harness.errors import Unsuitable
from harness.graphs.hill_climbing import restart_climb
from harness.limits import require_memory
from harness.mapping import Map
from harness.model import Dataset
from harness.stats.correlation import standardised
from harness.stats.family_scores import bge_score, deal_score
from harness.stats.jit import inner_kernel, kernel
from harness.stats.vectors import dot

MOST_MODULES, MOST_NODES = 3000, 500  # the latter in one module, eQTLs included
PAIRS_A_TASK = 2000
PRIOR_SIZE = 3.0


class Votes(NamedTuple):
    """Square matrices over `genes`."""

    genes: tuple[str, ...]
    counts: np.ndarray  # the subnetworks in which the row causes the column
    chances: np.ndarray  # the subnetworks that hold both genes
    modules: int


class Modules(NamedTuple):
    """Module m holds the rows `listed[starts[m]:starts[m + 1]]` of `units`."""

    units: np.ndarray  # standardised: the genes, and then the eQTLs
    n: int
    genes: int
    starts: np.ndarray
    listed: np.ndarray


def learn_subnetworks(
    data: Dataset,
    modules: Sets,
    eqtls: Sets | None,
    rng: np.random.Generator,
    map: Map = map,
    *,
    score: str = "deal",
    restarts: int = 10,
) -> Votes:
    """Count the arcs between genes. Without `eqtls`, the networks hold the genes alone."""
    eqtls = {name: (eqtls or {}).get(name, ()) for name in modules}
    used = set(members(modules))
    genes = tuple(gene for gene in data.phenotype_names if gene in used)
    check_size(modules, eqtls)
    names = genes + members(eqtls)
    index = {name: node for node, name in enumerate(names)}
    nodes = [[index[node] for node in (*modules[name], *eqtls[name])] for name in modules]
    starts = np.cumsum([0, *(len(own) for own in nodes)])
    pairs = np.column_stack(np.triu_indices(len(modules), min(1, len(modules) - 1)))
    shares = np.array_split(pairs, -(-len(pairs) // PAIRS_A_TASK))
    units = standardised(filled_rows(data, names))
    inputs = Modules(units, data.effective_n, len(genes), starts, np.concatenate(nodes))
    learn = partial(_learn_share, inputs, score == "bge", restarts)
    counts = np.zeros(len(genes) ** 2, np.int32)
    for arcs, times in map(learn, list(zip(shares, rng.spawn(len(shares))))):
        counts[arcs] += times
    holds = np.zeros((len(genes), len(modules)), np.float32)
    for module, own in enumerate(modules.values()):
        holds[[index[gene] for gene in own], module] = 1
    return Votes(genes, counts.reshape(len(genes), -1), _chances(holds), len(modules))


def check_size(modules: Sets, eqtls: Sets) -> None:
    if len(modules) > MOST_MODULES:
        raise Unsuitable(
            f"There are {len(modules):,} modules, and the limit is {MOST_MODULES:,}. "
            "Keep the most discriminative with the option top."
        )
    for name, genes in modules.items():
        if len(genes) + len(eqtls.get(name, ())) > MOST_NODES:
            raise Unsuitable(
                f"The module {name} has {len(genes):,} genes and {len(eqtls.get(name, ())):,} "
                f"eQTLs; the limit is {MOST_NODES} together."
            )
    genes_used = len(members(modules))
    require_memory(64 * genes_used**2, f"Assembling {genes_used:,} genes")


def _chances(holds: np.ndarray) -> np.ndarray:
    """A pair of modules holds two genes if one of them has both, or each has one."""
    shared = (holds @ holds.T).astype(np.int32)
    alone = shared.diagonal()[:, None] - shared
    partners = max(holds.shape[1] - 1, 1)
    return shared * partners - shared * (shared - 1) // 2 + alone * alone.T


def _learn_share(
    modules: Modules, bge: bool, restarts: int, share: tuple[np.ndarray, np.random.Generator]
) -> tuple[np.ndarray, np.ndarray]:
    # A worker may be lent read-only maps, for which the kernel would be compiled anew.
    fields: list[Any] = [np.array(v) if isinstance(v, np.ndarray) else v for v in modules]
    arcs = _learn(Modules(*fields), bge, restarts, np.array(share[0]), share[1])
    return np.unique(arcs, return_counts=True)


@kernel
def _learn(
    modules: Modules, bge: bool, restarts: int, pairs: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Every arc found between the first `genes` rows, as source × genes + target."""
    units, n, genes, starts, listed = modules
    arcs = [0 for _ in range(0)]
    nodes, seen = np.empty(len(units), np.int64), np.full(len(units), -1)
    for pair in range(len(pairs)):
        size = 0
        for module in pairs[pair]:
            for node in listed[starts[module] : starts[module + 1]]:
                if seen[node] != pair:  # shuffled in, so that tied directions gather no votes
                    seen[node], slot = pair, int(rng.random() * (size + 1))
                    nodes[size] = nodes[slot]
                    nodes[slot] = node
                    size += 1
        products = _cross_products(units, nodes[:size], n - 1)
        score = (
            bge_score(products, n, 1.0, PRIOR_SIZE) if bge else deal_score(products, n, PRIOR_SIZE)
        )
        allowed, dag = np.empty((size, size), np.bool_), np.zeros((size, size), np.bool_)
        for x in range(size):
            for y in range(size):
                allowed[x, y] = nodes[y] < genes
        restart_climb(score, allowed, dag, restarts, rng)
        for x in range(size):
            for y in range(size):
                if dag[x, y] and nodes[x] < genes:
                    arcs.append(nodes[x] * genes + nodes[y])
    return np.array(arcs)


@inner_kernel
def _cross_products(units: np.ndarray, nodes: np.ndarray, scale: int) -> np.ndarray:
    products = np.empty((len(nodes), len(nodes)))
    for a in range(len(nodes)):
        for b in range(a + 1):
            products[a, b] = products[b, a] = dot(units[nodes[a]], units[nodes[b]]) * scale
    return products
