"""DREAM5-like networks, after SysGenSIM (Pinna et al. 2011)."""

from functools import cache

import numpy as np

from harness.limits import require_memory
from harness.model import Graph
from harness.model.names import numbered

EDGES_PER_GENE = {1: 2.02, 2: 3.08, 3: 3.79, 4: 4.79, 5: 5.47}  # mid-range of DREAM5's networks
BATCH = 64  # degree sequences drawn at a time; a few in a hundred are accepted


def dream(
    rng: np.random.Generator, *, genes: int, density: int, module: int, rewired: float
) -> Graph:
    """Exponential in-degrees and power-law out-degrees within modules; a sign per regulator."""
    modules = np.array_split(np.arange(genes), max(1, round(genes / module)))
    edges = np.concatenate(
        [members[_wire(rng, len(members), EDGES_PER_GENE[density])] for members in modules]
    )
    _exchange_targets(rng, edges, rewired)
    signs = rng.choice([-1.0, 1.0], genes)[edges[:, 0]]
    sources, targets = rng.permutation(genes)[edges].T
    order = np.lexsort((targets, sources))
    return Graph(
        (),
        numbered("G", genes),
        sources[order],
        targets[order],
        directed=np.ones(len(edges), bool),
        effects=np.full(len(edges), np.nan),
        weights=signs[order],
    )


def check(*, genes: int) -> None:
    require_memory(10 * genes**2, f"topology.genes={genes:,}")


def _wire(rng: np.random.Generator, size: int, degree: float) -> np.ndarray:
    """One module's (regulator, target) rows. The largest regulator chooses first."""
    room, wanted = _degrees(rng, size, degree)
    edges = []
    for source in np.argsort(-wanted, kind="stable")[: np.count_nonzero(wanted)].tolist():
        free = np.flatnonzero(room)
        chosen = rng.permutation(free[free != source])[: wanted[source]]
        room[chosen] -= 1
        edges += [[source, target] for target in chosen.tolist()]
    wired = np.array(edges)
    # No gene is isolated: one that nobody chose takes an edge from a target that has others.
    for gene in np.setdiff1d(np.arange(size), wired):
        spare = np.flatnonzero(np.bincount(wired[:, 1])[wired[:, 1]] > 1)
        wired[rng.choice(spare), 1] = gene
    return wired


def _degrees(rng: np.random.Generator, size: int, degree: float) -> tuple[np.ndarray, np.ndarray]:
    """In- and out-degrees, never both zero, with the mean out-degree near `degree`."""
    into, out_of = _degree_laws(size, degree)
    while True:
        draws = rng.random((2, BATCH * size))
        pairs = np.stack([into.searchsorted(draws[0]), out_of.searchsorted(draws[1])])
        pairs = pairs[:, pairs.any(axis=0)]
        batch = pairs[:, : pairs.shape[1] // size * size].reshape(2, -1, size)
        mean_in, mean_out = batch.mean(axis=2)
        fits = (abs(mean_out / degree - 1) <= 0.05) & (mean_out <= mean_in)
        if fits.any():
            return batch[0, fits.argmax()], batch[1, fits.argmax()]


@cache
def _degree_laws(size: int, degree: float) -> tuple[np.ndarray, np.ndarray]:
    """The two distribution functions. Bisection finds the power that gives the mean."""
    k = np.arange(size)
    low, high = 0.0, 10.0
    for _ in range(40):
        power = (low + high) / 2
        out_of = (k + 1.0) ** -power
        low, high = (power, high) if k @ out_of > degree * out_of.sum() else (low, power)
    into = np.exp(-k / degree)
    return (into.cumsum() / into.sum())[:-1], (out_of.cumsum() / out_of.sum())[:-1]


def _exchange_targets(rng: np.random.Generator, edges: np.ndarray, share: float) -> None:
    """Swap the targets of random pairs of edges, in place, unless that makes a loop or a repeat."""
    present = set(map(tuple, edges.tolist()))
    swaps = int(share * len(edges) / 2)
    for first, second in rng.permutation(len(edges))[: 2 * swaps].reshape(-1, 2):
        (a, b), (c, d) = edges[first].tolist(), edges[second].tolist()
        if a != d and c != b and not {(a, d), (c, b)} & present:
            present ^= {(a, b), (c, d), (a, d), (c, b)}
            edges[first, 1], edges[second, 1] = d, b
