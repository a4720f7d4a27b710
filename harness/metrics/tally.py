"""What figures need beyond scalars, as counts that add up across replicates."""

from __future__ import annotations

from typing import Any

import numpy as np

from harness.model import Graph
from harness.model.names import pick
from harness.stats.jit import inner_kernel, kernel

MOST_NODES = 400  # for counting each edge's calls
BINS = 1 << 16  # a score's bin is the upper half of its float32: about two significant digits
NOMINAL_RATES = np.array([0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5])  # of false discoveries
STEPS = 50  # the bins in a power of ten of p, and in the whole range of a probability
SMALLEST_P = 20  # as −log₁₀ p; smaller ones share its bin
WHOLE = 1_000_000  # what one data set adds to a nominal rate's true and false discoveries
NO_CALLS = np.zeros((0, 0, 0), np.int64)

Table = dict[str, Any]


class Tally:
    def __init__(self, same_graph: bool) -> None:
        self.same_graph = same_graph
        self.ranking = np.zeros((2, BINS), np.int64)
        self.graph: Graph | None = None
        self.calibration: dict[str, np.ndarray] = {}

    def add_p_values(self, p: np.ndarray, effects: np.ndarray) -> None:
        """`effects` says which of the tested pairs have one."""
        counts = self._counts("p", STEPS * SMALLEST_P + 1), self._counts("fdr", len(NOMINAL_RATES))
        _calibrate(*counts, p, effects, False)

    def add_probabilities(self, probabilities: np.ndarray, effects: np.ndarray) -> None:
        counts = (
            self._counts("probability", STEPS),
            self._counts("expected_fdr", len(NOMINAL_RATES)),
        )
        _calibrate(*counts, 1 - probabilities, effects, True)

    def add_ranking(self, scores: np.ndarray, labels: np.ndarray) -> None:
        bin_scores(self.ranking, scores, labels)

    def calls_on(self, graph: Graph) -> np.ndarray:
        """What `count_calls` adds to. It is empty if this graph's calls are not counted."""
        if self.graph is None:
            count = len(graph.variants) + len(graph.genes)
            if not self.same_graph or count > MOST_NODES:
                return NO_CALLS
            self.graph, self.calls = graph, np.zeros((2, count, count), np.int64)
        return self.calls

    def tables(self) -> dict[str, Table]:
        """Columns by table. Rows that agree in all but their integer columns add up."""
        bins = np.flatnonzero(self.ranking[0] | self.ranking[1])
        edges = (bins.astype(np.uint32) << 16).view(np.float32).astype(float)
        false, true = self.ranking[:, bins]
        tables = {"scores": {"score": edges, "true": true, "false": false}}
        if self.graph is not None:
            tables["edges"] = self._edge_table(self.graph)
        if self.calibration:
            tables["calibration"] = self._calibration_table()
        return tables

    def _counts(self, measure: str, bins: int) -> np.ndarray:
        if measure not in self.calibration:
            self.calibration[measure] = np.zeros((2, bins), np.int64)
        return self.calibration[measure]

    def _calibration_table(self) -> Table:
        """A bin of p goes by its largest value, and one of probabilities by its middle."""
        values = {
            "p": 10 ** -(np.arange(STEPS * SMALLEST_P + 1) / STEPS),
            "probability": 1 - (np.arange(STEPS) + 0.5) / STEPS,
        }
        parts = []
        for measure, counts in self.calibration.items():
            bins = np.flatnonzero(counts.any(axis=0))
            own = values.get(measure, NOMINAL_RATES)[bins]
            parts.append((np.full(len(bins), measure), own, *counts[:, bins]))
        return dict(zip(("measure", "value", "false", "true"), map(np.concatenate, zip(*parts))))

    def _edge_table(self, graph: Graph) -> Table:
        """A row per ordered pair that is true or was called, and per node (with itself)."""
        true = np.zeros(self.calls.shape[1:], bool)
        true[*graph.observed_marks.T] = True
        sources, targets = np.nonzero(true | self.calls.any(axis=0) | np.eye(len(true), dtype=bool))
        return {
            "source": np.array(pick(graph.names, sources)),
            "target": np.array(pick(graph.names, targets)),
            "kind": np.where(sources < len(graph.variants), "variant", "gene"),
            "true": true[sources, targets],
            "directed": self.calls[0, sources, targets],
            "undirected": self.calls[1, sources, targets],
        }


@kernel
def bin_scores(counts: np.ndarray, scores: np.ndarray, labels: np.ndarray) -> None:
    for i in range(len(scores)):
        counts[int(labels[i]), np.float32(scores[i] + 0.0).view(np.uint32) >> 16] += 1


@kernel
def _calibrate(
    bins: np.ndarray, rates: np.ndarray, doubts: np.ndarray, effects: np.ndarray, posterior: bool
) -> None:
    """Bin one data set's p-values, or its `posterior` probabilities of no effect. Then add the
    share of false discoveries at each nominal rate: by Benjamini and Hochberg's rule, or by taking
    the most pairs whose mean probability of no effect is within the rate."""
    for i in range(len(doubts)):
        place = doubts[i] if posterior else -np.log10(doubts[i])
        bins[int(effects[i]), int(max(0.0, min(STEPS * place, bins.shape[1] - 1.0)))] += 1
    order, shares = np.argsort(doubts), np.zeros(len(NOMINAL_RATES))
    false, expected = 0, 0.0
    for found in range(1, len(order) + 1):
        doubt = doubts[order[found - 1]]
        false, expected = false + int(not effects[order[found - 1]]), expected + doubt
        if found == len(order) or doubts[order[found]] > doubt:  # ties enter together
            for rate in range(len(shares)):
                if (expected if posterior else doubt * len(order)) <= NOMINAL_RATES[rate] * found:
                    shares[rate] = false / found
    for rate in range(len(shares)):
        rates[0, rate] += round(shares[rate] * WHOLE)
        rates[1, rate] += WHOLE - round(shares[rate] * WHOLE)


@inner_kernel
def count_calls(counts: np.ndarray, nodes: np.ndarray, calls: np.ndarray) -> None:
    """`nodes` holds the node of the graph for each row of `calls`."""
    for x in range(len(nodes)):
        for y in range(len(nodes)):
            a, b = nodes[x], nodes[y]
            if calls[x, y] and min(a, b) >= 0 and max(a, b) < counts.shape[1]:
                counts[int(calls[y, x]), a, b] += 1
