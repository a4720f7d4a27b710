"""What figures need beyond scalars, as counts that add up across replicates."""

from __future__ import annotations

from typing import Any

import numpy as np

from harness.model import Graph
from harness.model.names import pick
from harness.stats.jit import kernel

MOST_NODES = 400  # for counting each edge's calls
BINS = 1 << 16  # a score's bin is the upper half of its float32: about two significant digits

Table = dict[str, Any]


class Tally:
    def __init__(self, same_graph: bool) -> None:
        self.same_graph = same_graph
        self.ranking = np.zeros((2, BINS), np.int64)
        self.graph: Graph | None = None

    def add_ranking(self, scores: np.ndarray, labels: np.ndarray) -> None:
        _bin_scores(self.ranking, scores, labels)

    def add_calls(self, graph: Graph, nodes: np.ndarray, calls: np.ndarray) -> None:
        """`nodes` holds the node of the graph for each row of `calls`."""
        if self.graph is None:
            if not self.same_graph or len(graph.genes) > MOST_NODES:
                return
            fits = len(graph.variants) + len(graph.genes) <= MOST_NODES
            self.graph = graph if fits else graph.restricted(graph.genes)
            count = len(self.graph.variants) + len(self.graph.genes)
            self.calls = np.zeros((2, count, count), np.int64)
        if graph is not self.graph:  # the genes stay, but each replicate may have its own variants
            own = [self.graph.index.get(name, -1) for name in graph.names]
            nodes = np.array([*own, -1])[nodes]
        _count_calls(self.calls, nodes, calls)

    def tables(self) -> dict[str, Table]:
        """Columns by table. Rows that agree in all but their integer columns add up."""
        bins = np.flatnonzero(self.ranking[0] | self.ranking[1])
        edges = (bins.astype(np.uint32) << 16).view(np.float32).astype(float)
        false, true = self.ranking[:, bins]
        tables = {"scores": {"score": edges, "true": true, "false": false}}
        if self.graph is not None:
            tables["edges"] = self._edge_table(self.graph)
        return tables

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
def _bin_scores(counts: np.ndarray, scores: np.ndarray, labels: np.ndarray) -> None:
    for i in range(len(scores)):
        counts[int(labels[i]), np.float32(scores[i] + 0.0).view(np.uint32) >> 16] += 1


@kernel
def _count_calls(counts: np.ndarray, nodes: np.ndarray, calls: np.ndarray) -> None:
    for x in range(len(nodes)):
        for y in range(len(nodes)):
            a, b = nodes[x], nodes[y]
            if calls[x, y] and min(a, b) >= 0 and max(a, b) < counts.shape[1]:
                counts[int(calls[y, x]), a, b] += 1
