"""Compare a network with the truth."""

from __future__ import annotations

import heapq
from functools import lru_cache

import numpy as np

from harness.errors import InputError, listing
from harness.metrics.counts.estimates import count_estimates
from harness.metrics.network import Counts
from harness.metrics.tally import NO_CALLS, Tally, bin_scores, count_calls
from harness.model import Graph, Network, Truth
from harness.model.effects import EffectKind
from harness.stats.jit import inline_kernel, inner_kernel, kernel
from harness.stats.ranking import ranking_areas

NO_FLAGS, NO_SCORES = np.zeros((0, 0), bool), np.zeros((0, 0))
NO_TALLIES = np.zeros((0, 0), np.int64), NO_CALLS
FORWARD, BACKWARD, BOTH = 1, 2, 3  # a pair's marks; 0 is no edge

# numba unpacks a plain tuple fastest.
TrueArrays = tuple[int, np.ndarray, np.ndarray, np.ndarray]
Found = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, bool, bool]


def count(network: Network, truth: Truth, tally: Tally | None = None) -> Counts:
    """Nodes are matched by name. A gene that only the truth has counts as not tested."""
    nodes, same_genes = _nodes(truth.graph, tuple(network.names), network.variants)
    if not same_genes:
        network, truth = _reconciled(network, truth)
        nodes, _ = _nodes(truth.graph, network.names, network.variants)
    graph, details = truth.graph, network.details
    found = (
        NO_FLAGS if network.calls is None else network.calls,
        NO_SCORES if network.scores is None else np.asarray(network.scores),
        _total_scores(network) if "total_score" in details else NO_SCORES,
        NO_FLAGS if network.tested is None else network.tested,
        network.reciprocal,
        network.effect_kind == "total",
    )
    known = NO_FLAGS if truth.known is None else truth.known
    true = _true_arrays(graph, truth.effect_kind)
    tallies = NO_TALLIES
    if tally is not None:
        tallies = tally.ranking, NO_CALLS if network.calls is None else tally.calls_on(graph)
    counts = _count(found, nodes, known, true, *tallies)
    estimates = "effect" in details or "p" in details or network.probabilities
    if estimates and not network.thinned:  # the best pairs alone would mislead
        genes = nodes[network.variants :] - len(graph.variants)
        return counts._replace(**count_estimates(network, truth, genes, tally))
    return counts


@lru_cache(maxsize=2)  # the methods of a sweep answer in turn, over all nodes or the genes
def _nodes(graph: Graph, names: tuple[str, ...], variants: int) -> tuple[np.ndarray, bool]:
    """The graph's number for each name, or −1; and whether the two have the same genes."""
    find = graph.index.get
    nodes = np.array([find(name, -1) for name in names], dtype=np.int64)
    return nodes, graph.gene_set == set(names[variants:])


def _total_scores(network: Network) -> np.ndarray:
    """Among the genes alone."""
    sources, targets = np.indices((len(network.genes),) * 2).reshape(2, -1) + network.variants
    scores = np.asarray(network.details["total_score"][sources, targets], float)
    return scores.reshape(len(network.genes), -1)


def _reconciled(network: Network, truth: Truth) -> tuple[Network, Truth]:
    """Both over the same genes. A node that either side calls a variant is one."""
    graph = truth.graph
    if not set(network.names) & set(graph.genes):
        raise InputError(
            f"The result and the truth share no gene: the result has {listing(network.genes, 3)}; "
            f"the truth has {listing(graph.genes, 3)}."
        )
    variants = dict.fromkeys(graph.variants + network.names[: network.variants])
    genes = tuple(
        name for name in dict.fromkeys(graph.genes + network.genes) if name not in variants
    )
    hidden = tuple(name for name in graph.hidden if name not in network.names)
    known = tuple(name for name in variants if name in graph.index)
    if (known, genes, hidden) != (graph.variants, graph.genes, graph.hidden):
        truth = truth.over(
            Graph.from_edges(graph.edges, variants=known, genes=genes, hidden=hidden)
        )
    own_variants = tuple(name for name in network.names if name in variants)
    return network.over(own_variants, genes), truth


@lru_cache(maxsize=1)
def _true_arrays(graph: Graph, kind: EffectKind) -> TrueArrays:
    """The number of variants; the marks and paths among genes; and a row (variant, other node,
    marks) for each edge that touches a variant."""
    pairs: dict[tuple[int, int], int] = {}
    for source, target in graph.observed_marks.tolist():
        if min(source, target) < len(graph.variants):
            pair = min(source, target), max(source, target)
            pairs[pair] = pairs.get(pair, 0) | (FORWARD if source < target else BACKWARD)
    rows = np.array([(*pair, marks) for pair, marks in pairs.items()], np.int64).reshape(-1, 3)
    return len(graph.variants), graph.gene_marks, Truth(graph, effect_kind=kind).gene_paths, rows


@kernel
def _count(
    result: Found,
    nodes: np.ndarray,
    known: np.ndarray,
    truth: TrueArrays,
    ranking: np.ndarray,
    call_counts: np.ndarray,
) -> Counts:
    """It adds to a Tally's `ranking` and `call_counts` too. An empty array is an absent one."""
    calls, scores, total_scores, tested, reciprocal, total = result
    offset, marks, paths, variant_pairs = truth
    absent = 0.0 if len(calls) else np.nan  # added to each count of calls
    if not len(calls):
        calls = np.zeros((len(nodes), len(nodes)), np.bool_)
    genes = len(marks)
    first = len(nodes) - genes
    pairs = np.zeros((4, 4))  # unordered pairs, by their true and their inferred marks
    ordered = np.zeros((2, 2))  # ordered pairs, by whether they are true and called
    ancestral = np.zeros((2, 2))
    ranks, labels = np.empty(genes * genes), np.empty(genes * genes, np.bool_)
    pair_ranks, pair_labels = np.empty(genes * genes // 2), np.empty(genes * genes // 2, np.bool_)
    path_ranks, path_labels = np.empty(genes * genes), np.empty(genes * genes, np.bool_)
    effects = paths if total else marks
    ranked = pairs_ranked = tests = discoveries = false_discoveries = 0
    for i in range(first, len(nodes)):
        for j in range(i + 1, len(nodes)):
            true_marks = found_marks = effect_marks = 0
            best, before = -np.inf, ranked
            for mark in (FORWARD, BACKWARD):
                x, y = (i, j) if mark == FORWARD else (j, i)
                a, b = nodes[x] - offset, nodes[y] - offset
                if len(known) and not known[a, b]:
                    continue
                true_marks += mark * marks[a, b]
                found_marks += mark * calls[x, y]
                effect_marks += mark * effects[a, b]
                ordered[int(marks[a, b]), int(calls[x, y])] += 1
                ancestral[int(paths[a, b]), int(calls[x, y])] += 1
                rank = scores[x, y] if len(scores) else 1.0 * calls[x, y]
                made = not np.isnan(rank) and (len(tested) == 0 or tested[x, y])
                tests += made
                ranks[ranked], labels[ranked] = rank if made else -np.inf, marks[a, b]
                best = max(best, ranks[ranked])
                along = total_scores[x - first, y - first] if len(total_scores) else ranks[ranked]
                path_ranks[ranked] = -np.inf if np.isnan(along) else along
                path_labels[ranked] = paths[a, b]
                ranked += 1
            if found_marks == BOTH and reciprocal:
                discoveries += 2
                false_discoveries += int(not effect_marks & FORWARD) + int(effect_marks < BACKWARD)
            elif found_marks:
                discoveries += 1
                false_discoveries += not found_marks & effect_marks
            if ranked > before:
                pairs[true_marks, found_marks] += 1
                pair_ranks[pairs_ranked], pair_labels[pairs_ranked] = best, true_marks > 0
                pairs_ranked += 1

    true, found, same, joined = _agreement(pairs)
    reversed_ = pairs[FORWARD, BACKWARD] + pairs[BACKWARD, FORWARD]
    agreeing = pairs[FORWARD, FORWARD] + pairs[BACKWARD, BACKWARD]
    excused = 0.0
    if offset:  # a truth without variants says nothing of their edges
        excused = _add_variant_pairs(pairs, calls, nodes, offset, genes, variant_pairs)
    all_true, all_found, all_same, all_joined = _agreement(pairs)
    misdirected = (all_joined - all_same - excused) / 2
    auroc, aupr = ranking_areas(ranks[:ranked], labels[:ranked])
    if len(ranking):
        bin_scores(ranking, ranks[:ranked], labels[:ranked])
    if len(call_counts):
        count_calls(call_counts, nodes, calls)
    return Counts(
        pairs=pairs_ranked,
        true=true,
        found=found + absent,
        joined=joined + absent,
        credit=(same + joined) / 2 + absent,
        agreeing=agreeing + absent,
        reversed=reversed_ + absent,
        all_true=all_true,
        all_found=all_found + absent,
        all_credit=(all_same + all_joined) / 2 + absent,
        distance=all_true + all_found - 2 * all_joined + misdirected + absent,
        ordered_pairs=ranked,
        ordered_true=ordered[1, 0] + ordered[1, 1],
        ordered_called=ordered[0, 1] + ordered[1, 1] + absent,
        ordered_hits=ordered[1, 1] + absent,
        ancestors=ancestral[1, 0] + ancestral[1, 1],
        ancestors_called=ancestral[1, 1] + absent,
        tested=tests,
        auroc=auroc,
        aupr=aupr,
        skeleton_aupr=ranking_areas(pair_ranks[:pairs_ranked], pair_labels[:pairs_ranked])[1],
        ancestor_aupr=ranking_areas(path_ranks[:ranked], path_labels[:ranked])[1],
        early_precision=_early_precision(ranks[:ranked], labels[:ranked]),
        discoveries=discoveries + absent,
        false_discoveries=false_discoveries + absent,
    )


@inner_kernel
def _early_precision(scores: np.ndarray, labels: np.ndarray) -> float:
    """The pairs that tie at the cut share its last places, so constant scores earn chance."""
    places = 0
    for label in labels:
        places += label
    if places == 0 or places == len(labels):
        return np.nan
    cut = _largest(scores, places)
    above = hits = tied = tied_hits = 0
    for i in range(len(scores)):
        above += scores[i] > cut
        hits += scores[i] > cut and labels[i]
        tied += scores[i] == cut
        tied_hits += scores[i] == cut and labels[i]
    return (hits + (places - above) * tied_hits / tied) / places


@inner_kernel
def _largest(scores: np.ndarray, place: int) -> float:
    """The score in this place from the top, by a heap of the best so far."""
    best = [scores[i] for i in range(place)]
    heapq.heapify(best)
    for i in range(place, len(scores)):
        if scores[i] > best[0]:
            heapq.heapreplace(best, scores[i])
    return float(best[0])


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


@inner_kernel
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
