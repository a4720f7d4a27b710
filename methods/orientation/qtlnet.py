"""QTLnet (Chaibub Neto et al. 2010): sample DAGs on the traits, mapping QTLs for each family."""

import math
from typing import NamedTuple

import numpy as np

from harness.errors import Unsuitable
from harness.graphs.paths import Walk, leads_to, new_walk
from harness.model import Dataset, Network
from harness.model.names import pick
from harness.stats.jit import inline_kernel, inner_kernel, kernel, lean_kernel
from harness.stats.least_squares import extend, residual

from .arrows import regression_bic
from .markers import candidate_markers, lod_ratio, marker_products, marker_table, shortlist

SHORTLIST = 100  # markers scanned for one trait
LINKED = 0.2  # r² above which markers without a position count as one chromosome's
UNSETTLED = 0.2  # a gap between chains, in an arc's frequency, that the user is told of
COOLING = 15  # times as many steps between the draws of burn-in
MOST_CACHED = 2**20  # families


class Genome(NamedTuple):
    products: np.ndarray  # as `marker_products` gives them
    n: int
    terms: int
    scanned: np.ndarray  # a row of marker numbers per trait, padded with −1
    chromosomes: np.ndarray  # per marker; −1 if unknown
    ratio: float  # of residuals, that makes a peak


class Chain(NamedTuple):
    parents: np.ndarray  # y has the first sizes[y] of its row
    sizes: np.ndarray
    bics: np.ndarray
    keys: np.ndarray  # per trait, its own random code XOR its parents' codes
    codes: np.ndarray
    walk: Walk  # from each trait to its parents


class Schedule(NamedTuple):
    samples: int
    discarded: int
    thinning: int


def qtlnet(
    data: Dataset,
    rng: np.random.Generator,
    *,
    lod: float,
    coding: str,
    most_parents: int,
    samples: int,
    thinning: int | str,
    burn_in: float,
    chains: int,
    most_traits: int,
) -> Network:
    traits = data.phenotype_names
    count = len(traits)
    if count > most_traits:
        raise Unsuitable(
            f"qtlnet's sampler is unreliable on more than {most_traits:,} traits, and the data "
            f"have {count:,}. Set most_traits={count} to run it anyway."
        )
    genome, markers = genome_of(data, lod, coding)
    steps = max(20, count * (count - 1) // 4) if thinning == "auto" else int(thinning)
    most = min(most_parents, count - 1, genome.n - 3)
    by_chain = sample(genome, most, chains, Schedule(samples, int(burn_in * samples), steps), rng)

    frequency, gap = by_chain.mean(axis=0), np.ptp(by_chain, axis=0)
    calls = (frequency + frequency.T >= 0.5) & (frequency >= frequency.T)
    note = (
        f"The chains differ by up to {gap.max():.2f} in an arc's frequency (see chain_gap), "
        "so they have not converged. Raise `thinning` or `chains`."
    )
    return Network(
        traits,
        calls,
        frequency,
        details={"chain_gap": gap},
        extras={"markers": lambda: marker_table(_qtls(genome, calls), markers, traits)},
        notes=(note,) if gap.max() > UNSETTLED else (),
    )


def genome_of(data: Dataset, lod: float, coding: str) -> tuple[Genome, tuple[str, ...]]:
    """What the scans need, and the names of the markers in it."""
    mask = shortlist(data, candidate_markers(data), SHORTLIST)
    used = np.flatnonzero(mask.any(axis=1))
    names, mask = pick(data.variant_names, used), mask[used].T
    products, terms = marker_products(data, used, coding)
    counts = mask.sum(axis=1)
    scanned = np.full((len(mask), counts.max()), -1)
    scanned[np.arange(counts.max()) < counts[:, None]] = np.nonzero(mask)[1]
    chromosomes = np.full(len(used), -1)
    if data.positions is not None:
        labels = data.positions.of(names).chromosomes
        chromosomes = np.where(labels == "", -1, np.unique(labels, return_inverse=True)[1])
    ratio = lod_ratio(lod, data.effective_n)
    return Genome(products, data.effective_n, terms, scanned, chromosomes, ratio), names


def _qtls(genome: Genome, calls: np.ndarray) -> np.ndarray:
    """Each trait's peaks given its called parents, as a mask of markers by traits."""
    mask = np.zeros((len(genome.chromosomes), len(calls)), bool)
    for y in range(len(calls)):
        mask[fit_family(genome, y, np.flatnonzero(calls[:, y]))[1], y] = True
    return mask


@kernel
def fit_family(genome: Genome, y: int, parents: np.ndarray) -> tuple[float, np.ndarray]:
    """The BIC of trait y on these traits and on each chromosome's peak, and those peaks."""
    products, terms, scanned = genome.products, genome.terms, genome.scanned[y]
    markers, size = len(genome.chromosomes), len(parents)
    row = terms * markers + y
    nodes = np.empty(size + terms * len(scanned), np.int64)
    for i in range(size):
        nodes[i] = terms * markers + parents[i]
    work = np.empty((size + terms + 1, size + terms + 1))
    rss = residual(products, row, nodes, size, work)
    ratios = np.zeros(len(scanned))
    for i in range(len(scanned)):
        if scanned[i] >= 0:
            for term in range(terms):
                nodes[size + term] = term * markers + scanned[i]
                extend(products, nodes[size + term], nodes, size + term, work)
            ratios[i] = rss / extend(products, row, nodes, size + terms, work)

    peaks, found = np.empty(len(scanned), np.int64), 0
    while found < len(scanned) and size + terms < genome.n - 2:
        best = 0
        for i in range(len(scanned)):
            best = i if ratios[i] > ratios[best] else best
        if ratios[best] < genome.ratio:
            break
        peaks[found] = scanned[best]
        for term in range(terms):
            nodes[size + term] = term * markers + peaks[found]
        for i in range(len(scanned)):
            if i == best or (scanned[i] >= 0 and _linked(genome, scanned[i], peaks[found])):
                ratios[i] = 0
        size, found = size + terms, found + 1
    work = np.empty((size + 1, size + 1))
    return regression_bic(products, genome.n, row, nodes, size, work), peaks[:found]


@inline_kernel
def _linked(genome: Genome, a: int, b: int) -> bool:
    products, chromosomes = genome.products, genome.chromosomes
    if min(chromosomes[a], chromosomes[b]) >= 0:
        return chromosomes[a] == chromosomes[b]
    return products[a, b] ** 2 > LINKED * products[a, a] * products[b, b]


@kernel
def sample(
    genome: Genome, most: int, chains: int, schedule: Schedule, rng: np.random.Generator
) -> np.ndarray:
    """Each chain's arc frequencies, under a posterior proportional to exp(−BIC / 2).

    A step draws an ordered pair x, y. It deletes x→y, or adds it in place of any y→x: a symmetric
    proposal. Burn-in cools from a flat posterior, or the first arcs would fix the directions.
    """
    count, (samples, discarded, thinning) = len(genome.scanned), schedule
    frequencies = np.zeros((chains, count, count))
    slots = 64
    while slots < min(4.0 * count ** min(most + 1.0, 4), MOST_CACHED):
        slots *= 2
    cache = np.zeros((slots, 2))  # a family's key and its BIC
    codes = np.empty((2, count), np.int64)
    for y in range(count):
        codes[0, y], codes[1, y] = rng.random() * 2**53, rng.random() * 2**53
    for frequency in frequencies:
        parents, sizes = np.empty((count, most + 1), np.int64), np.zeros(count, np.int64)
        starts = np.arange(0, parents.size + 1, most + 1)
        walk = new_walk(starts, parents.reshape(parents.size), np.zeros(parents.size, np.bool_))
        chain = Chain(parents, sizes, np.empty(count), codes[0].copy(), codes[1], walk)
        for y in range(count):
            chain.bics[y] = _bic(genome, chain, cache, y)
        for draw in range(discarded):
            heat = max(genome.n / 10, 1) ** (1 - draw / discarded)
            _advance(genome, chain, cache, COOLING * thinning, heat, rng)
        for _ in range(samples - discarded):
            _advance(genome, chain, cache, thinning, 1.0, rng)
            for y in range(count):
                for i in range(chain.sizes[y]):
                    frequency[chain.parents[y, i], y] += 1
    return frequencies / (samples - discarded)


@lean_kernel
def _advance(
    genome: Genome,
    chain: Chain,
    cache: np.ndarray,
    steps: int,
    heat: float,
    rng: np.random.Generator,
) -> None:
    sizes, bics = chain.sizes, chain.bics
    count, most = len(sizes), chain.parents.shape[1] - 1
    for _ in range(steps if most else 0):
        draw = rng.random() * count
        y = int(draw)
        x = int((draw - y) * (count - 1))
        x += x >= y
        adding = _place(chain, x, y) == sizes[y]
        if adding and sizes[y] == most:
            continue
        reversing = _place(chain, y, x) < sizes[x]
        _toggle(chain, x, y)
        if reversing:
            _toggle(chain, y, x)
        of_x = _bic(genome, chain, cache, x) if reversing else bics[x]
        of_y = _bic(genome, chain, cache, y)
        change = of_x + of_y - bics[x] - bics[y]
        accepted = change <= 0 or rng.random() < math.exp(-change / (2 * heat))
        if accepted and not (adding and leads_to(chain.walk, x, y)):
            bics[x], bics[y] = of_x, of_y
        else:
            _toggle(chain, x, y)
            if reversing:
                _toggle(chain, y, x)


@lean_kernel
def _bic(genome: Genome, chain: Chain, cache: np.ndarray, y: int) -> float:
    key = chain.keys[y]
    slot = key & (len(cache) - 1)
    if cache[slot, 0] != key:
        cache[slot, 0], cache[slot, 1] = key, _refit(genome, y, chain.parents[y, : chain.sizes[y]])
    return cache[slot, 1]


@inner_kernel
def _refit(genome: Genome, y: int, parents: np.ndarray) -> float:
    """The BIC alone, since a lean kernel cannot free the peaks."""
    return fit_family(genome, y, parents)[0]


@inline_kernel
def _place(chain: Chain, x: int, y: int) -> int:
    """Where x stands among y's parents; their number if it is not one."""
    i = 0
    while i < chain.sizes[y] and chain.parents[y, i] != x:
        i += 1
    return i


@lean_kernel
def _toggle(chain: Chain, x: int, y: int) -> None:
    i, size = _place(chain, x, y), chain.sizes[y]
    chain.parents[y, i] = x if i == size else chain.parents[y, size - 1]
    chain.sizes[y] += 1 if i == size else -1
    chain.walk.present[chain.walk.starts[y] + min(size, chain.sizes[y])] = i == size
    chain.keys[y] ^= chain.codes[x]
