"""FLOP, a fast search over causal orders, as a plug-in. It needs `pip install flopsearch`."""

import flopsearch
import numpy as np


def flop(data, penalty=2.0, restarts=20):
    """FLOP needs fewer columns than samples: if not all fit, it gets the variants that act."""
    genes, variants = len(data.phenotype_names), len(data.variant_names)
    table = (data.columns - data.columns.mean(axis=1, keepdims=True)).T
    table /= table.std(axis=0)
    shown, room = np.arange(variants), max(0, int(0.9 * data.n) - genes)
    if variants > room:
        z = abs(table[:, :variants].T @ table[:, variants:]).max(axis=1) / np.sqrt(data.n)
        shown = np.argsort(-z)[: min(room, (z > np.sqrt(2 * np.log(20 * genes))).sum())]
    nodes = np.concatenate([shown, variants + np.arange(genes)])
    marks = np.zeros((variants + genes, variants + genes), bool)
    marks[np.ix_(nodes, nodes)] = flopsearch.flop(table[:, nodes], penalty, restarts=restarts) > 0
    return marks
