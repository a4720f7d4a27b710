"""Clusters of a network."""

from collections import Counter
from collections.abc import Iterable


def louvain(edges: Iterable[tuple[str, str]], seed: int = 0) -> list[list[str]]:
    """Louvain clusters at resolution 1, largest first. A pair that is listed twice weighs 2."""
    import networkx as nx

    edges = list(edges)
    names = sorted({name for edge in edges for name in edge})
    index = {name: node for node, name in enumerate(names)}  # numbers have no hash order
    pairs = Counter((index[min(edge)], index[max(edge)]) for edge in edges)
    graph = nx.Graph()
    graph.add_weighted_edges_from((*pair, weight) for pair, weight in sorted(pairs.items()))
    found = nx.community.louvain_communities(graph, seed=seed) if edges else []
    clusters = sorted(map(sorted, found), key=lambda nodes: (-len(nodes), nodes[0]))
    return [[names[node] for node in nodes] for nodes in clusters]
