"""Topologies that are written out: in `conf/topology`, or in a user's file."""

from collections.abc import Sequence

from harness.model import Graph


def listed(*, variants: Sequence[str], genes: Sequence[str], edges: Sequence[str]) -> Graph:
    """Each edge is 'A -> B' or 'A -- B', optionally followed by its effect."""
    words = (edge.split() for edge in edges)
    rows = [(a, b, arrow == "->", *map(float, effect)) for a, arrow, b, *effect in words]
    return Graph.from_edges(rows, variants=variants, genes=genes)


def from_file(*, file: str) -> Graph:
    from harness.files.networks import read_graph

    return read_graph(file)
