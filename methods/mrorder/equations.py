"""Each node's least-squares equation, given its parents."""

from typing import NamedTuple

import numpy as np

from harness.stats.jit import kernel
from harness.stats.least_squares import coefficients, residual

from .links import ALIASED, Links, is_split


class Equations(NamedTuple):
    residuals: np.ndarray  # a row for each node, which still holds the hidden factors
    slopes: np.ndarray  # [target, source], on the nodes
    cis_slopes: np.ndarray  # [target, source], on the cis predictions of split links
    terms: np.ndarray  # the number of slopes of each node


@kernel
def fit_equations(links: Links, parents: np.ndarray, columns: np.ndarray) -> Equations:
    nodes, most = links.nodes, 2 * parents.shape[1]
    residuals = columns[:nodes].copy()
    slopes = np.zeros((nodes, nodes + links.splits), np.float32)
    used, terms = np.empty(most + 1, np.int64), np.zeros(nodes, np.int64)
    block, work = np.empty((most + 1, most + 1)), np.empty((most + 1, most + 1))
    places, solution = np.arange(most), np.empty(most)
    for node in range(nodes):
        size = 0
        for link in parents[node]:
            if is_split(links, link):
                used[size] = link - nodes
                size += 1
            if link >= 0:
                used[size] = link
                size += 1
        used[size], terms[node] = node, size
        for i in range(size + 1):
            for j in range(size + 1):
                block[i, j] = links.covariance[used[i], used[j]]
            block[i, i] += ALIASED  # a ridge, as the covariances have single precision
        residual(block, size, places, size, work)
        coefficients(work, size, solution)
        for i in range(size):
            slope, column, own = np.float32(solution[i]), columns[used[i]], residuals[node]
            if used[i] < slopes.shape[1]:
                slopes[node, used[i]] = slope
            for sample in range(len(own)):
                own[sample] -= slope * column[sample]
    return Equations(residuals, slopes[:, :nodes], slopes[:, nodes:], terms)
