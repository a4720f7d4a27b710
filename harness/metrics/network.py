"""Network metrics. `conf/task/network.yaml` defines them in words."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from harness.errors import InputError, listing
from harness.metrics.rates import f_score, precision, share
from harness.metrics.tally import Tally
from harness.model import Graph, Network, Truth
from harness.stats.jit import inline_kernel, kernel
from harness.stats.ranking import ranking_areas

FROM_CALLS = (
    *("recall", "precision", "f1", "directed_f1", "ashd", "recall_all", "precision_all"),
    *("strict_recall", "strict_precision", "strict_f1", "strict_fpr"),
    *("ancestor_precision", "ancestor_recall", "fpr", "skeleton_f1"),
    *("concordance", "concordance_edges", "empty"),
)
METRICS = (*FROM_CALLS, "auroc", "aupr", "skeleton_aupr", "tested")
NO_FLAGS, NO_SCORES = np.zeros((0, 0), bool), np.zeros((0, 0))
FORWARD, BACKWARD, BOTH = 1, 2, 3  # a pair's marks; 0 is no edge


def score(network: Network, truth: Truth, tally: Tally | None = None) -> dict[str, float]:
    """Nodes are matched by name. A gene that only the truth has counts as not tested."""
    graph, known = truth.graph, truth.known
    if graph.gene_set != set(network.genes):
        network, graph, known = _reconciled(network, graph, known)
    find = graph.index.get  # a variant that the truth lacks is node -1
    nodes = np.array([find(name, -1) for name in network.names], dtype=np.int64)
    calls = network.calls
    values, scores, labels = _score(
        np.zeros((len(nodes), len(nodes)), bool) if calls is None else calls,
        NO_SCORES if network.scores is None else network.scores,
        NO_FLAGS if network.tested is None else network.tested,
        nodes,
        len(graph.variants),
        graph.gene_marks,
        graph.gene_paths,
        NO_FLAGS if known is None else known,
        _variant_pairs(graph),
    )
    if calls is None:
        values[: len(FROM_CALLS)] = np.nan
    if tally is not None:
        tally.add_ranking(scores, labels)
        if calls is not None:
            tally.add_calls(graph, nodes, calls)
    return dict(zip(METRICS, values.tolist()))


def _reconciled(
    network: Network, graph: Graph, known: np.ndarray | None
) -> tuple[Network, Graph, np.ndarray | None]:
    """Both over the same genes. A node that either side calls a variant is one."""
    if not set(network.names) & set(graph.genes):
        raise InputError(
            f"The result and the truth share no gene: the result has {listing(network.genes, 3)}; "
            f"the truth has {listing(graph.genes, 3)}."
        )
    variants = dict.fromkeys(graph.variants + network.names[: network.variants])
    genes = tuple(
        name for name in dict.fromkeys(graph.genes + network.genes) if name not in variants
    )
    if known is not None:
        known = Network(graph.genes, known).over((), genes).calls
    hidden = [name for name in graph.hidden if name not in network.names]
    wider = Graph.from_edges(graph.edges, variants=variants, genes=genes, hidden=hidden)
    return (
        network.over(tuple(name for name in network.names if name in variants), genes),
        wider,
        known,
    )


@lru_cache(maxsize=1)
def _variant_pairs(graph: Graph) -> np.ndarray:
    """A row (variant, other node, marks) for each true edge that touches a variant."""
    pairs: dict[tuple[int, int], int] = {}
    for source, target in graph.observed_marks.tolist():
        if min(source, target) < len(graph.variants):
            pair = min(source, target), max(source, target)
            pairs[pair] = pairs.get(pair, 0) | (FORWARD if source < target else BACKWARD)
    return np.array([(*pair, marks) for pair, marks in pairs.items()], np.int64).reshape(-1, 3)


@kernel
def _score(
    calls: np.ndarray,
    scores: np.ndarray,
    tested: np.ndarray,
    nodes: np.ndarray,
    offset: int,
    marks: np.ndarray,
    paths: np.ndarray,
    known: np.ndarray,
    variant_pairs: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """METRICS, and the score and truth of each ordered pair. An empty matrix is an absent one."""
    genes = len(marks)
    first = len(nodes) - genes
    pairs = np.zeros((4, 4))  # unordered pairs, by their true and their inferred marks
    ordered = np.zeros((2, 2))  # ordered pairs, by whether they are true and called
    ancestral = np.zeros((2, 2))
    ranks, labels = np.empty(genes * genes), np.empty(genes * genes, np.bool_)
    pair_ranks, pair_labels = np.empty(genes * genes // 2), np.empty(genes * genes // 2, np.bool_)
    ranked = pairs_ranked = tests = 0
    for i in range(first, len(nodes)):
        for j in range(i + 1, len(nodes)):
            true_marks = found_marks = 0
            best, before = -np.inf, ranked
            for mark in (FORWARD, BACKWARD):
                x, y = (i, j) if mark == FORWARD else (j, i)
                a, b = nodes[x] - offset, nodes[y] - offset
                if len(known) and not known[a, b]:
                    continue
                true_marks += mark * marks[a, b]
                found_marks += mark * calls[x, y]
                ordered[int(marks[a, b]), int(calls[x, y])] += 1
                ancestral[int(paths[a, b]), int(calls[x, y])] += 1
                rank = scores[x, y] if len(scores) else 1.0 * calls[x, y]
                made = not np.isnan(rank) and (len(tested) == 0 or tested[x, y])
                tests += made
                ranks[ranked], labels[ranked] = rank if made else -np.inf, marks[a, b]
                best = max(best, ranks[ranked])
                ranked += 1
            if ranked > before:
                pairs[true_marks, found_marks] += 1
                pair_ranks[pairs_ranked], pair_labels[pairs_ranked] = best, true_marks > 0
                pairs_ranked += 1

    true, found, same, joined = _agreement(pairs)
    reversed_ = pairs[FORWARD, BACKWARD] + pairs[BACKWARD, FORWARD]
    agreeing = pairs[FORWARD, FORWARD] + pairs[BACKWARD, BACKWARD]
    earned = (same + joined) / 2
    unjoined = pairs_ranked - true
    excused = 0.0
    if offset:  # a truth without variants says nothing of their edges
        excused = _add_variant_pairs(pairs, calls, nodes, offset, genes, variant_pairs)
    all_true, all_found, all_same, all_joined = _agreement(pairs)
    all_earned = (all_same + all_joined) / 2
    hits, false, missed = ordered[1, 1], ordered[0, 1], ordered[1, 0]
    ancestors = ancestral[1, 0] + ancestral[1, 1]
    auroc, aupr = ranking_areas(ranks[:ranked], labels[:ranked])
    values = (
        share(earned, true),
        precision(earned, found, true),
        f_score(earned, found, true),
        f_score(earned - reversed_ / 2, found, true),
        all_true + all_found - 2 * all_joined + (all_joined - all_same - excused) / 2,
        share(all_earned, all_true),
        precision(all_earned, all_found, all_true),
        share(hits, hits + missed),
        precision(hits, hits + false, hits + missed),
        f_score(hits, hits + false, hits + missed),
        share(false, false + ordered[0, 0]),
        precision(ancestral[1, 1], hits + false, ancestors),
        share(ancestral[1, 1], ancestors),
        share(found - joined, unjoined),
        f_score(joined, found, true),
        share(agreeing, agreeing + reversed_),
        agreeing + reversed_,
        1.0 * (found == 0),
        auroc,
        aupr,
        ranking_areas(pair_ranks[:pairs_ranked], pair_labels[:pairs_ranked])[1],
        share(float(tests), float(ranked)),
    )
    return np.array(values), ranks[:ranked], labels[:ranked]


@inline_kernel
def _agreement(pairs: np.ndarray) -> tuple[float, float, float, float]:
    """Counts of the true edges, the inferred ones, those with the same marks, and those in both."""
    true = found = same = joined = 0.0
    for marks in range(1, 4):
        true += pairs[marks, 0]
        found += pairs[0, marks]
        same += pairs[marks, marks]
        for other in range(1, 4):
            joined += pairs[marks, other]
    return true + joined, found + joined, same, joined


@kernel
def _add_variant_pairs(
    pairs: np.ndarray,
    calls: np.ndarray,
    nodes: np.ndarray,
    offset: int,
    genes: int,
    variant_pairs: np.ndarray,
) -> float:
    """Count the edges that touch a variant. Returns how many between two differ only in marks."""
    column = np.full(offset + genes, -1)
    for i in range(len(nodes)):
        if 0 <= nodes[i] < len(column):
            column[nodes[i]] = i
    for i in range(len(nodes) - genes):
        for j in range(i + 1, len(nodes)):
            if calls[i, j] or calls[j, i]:
                pairs[0, BOTH] += 1  # false, until it turns up among the true pairs
    excused = 0.0
    for pair in range(len(variant_pairs)):
        variant, other, true = (
            variant_pairs[pair, 0],
            variant_pairs[pair, 1],
            variant_pairs[pair, 2],
        )
        i, j = column[variant], column[other]
        found = FORWARD * calls[i, j] + BACKWARD * calls[j, i] if min(i, j) >= 0 else 0
        pairs[true, found] += 1
        pairs[0, BOTH] -= found > 0
        excused += other < offset and 0 < found != true
    return excused
