"""findr's posteriors: a local FDR from each regulator's histogram of likelihood ratios."""

import numpy as np
from scipy.special import betainc, betaincinv

from harness.stats.jit import inner_kernel, vector_kernel

FEWEST_GENES = 56  # for five bins
MOST_BINS = 100
TILT = 1e-4  # in place of findr's smoothing: where the curve is flat, the ratios still rank


def to_posteriors(
    shares: np.ndarray,
    largest_shares: np.ndarray,
    regulators: np.ndarray,
    a: np.ndarray,
    b: np.ndarray,
) -> None:
    """Replace each share, by test, regulator and gene, with the probability of the alternative.

    Under the null it is Beta(a, b), by test and regulator. A test's bins end at its largest share.
    """
    bins = min(MOST_BINS, int(shares.shape[2] ** 0.4))
    for ratios, top, test_a, test_b in zip(shares, -0.5 * np.log1p(-largest_shares), a, b):
        np.log1p(np.negative(ratios, out=ratios), out=ratios)
        ratios *= -0.5  # the log-likelihood ratio per sample
        largest = max(float(top), 1e-6)
        for null_a, null_b in set(zip(test_a.tolist(), test_b.tolist())):
            edges, null = _bins(bins, largest, null_a, null_b)
            _convert(ratios, np.flatnonzero(test_b == null_b), regulators, edges, null)


def _bins(count: int, largest: float, a: float, b: float) -> tuple[np.ndarray, np.ndarray]:
    """Edges from 0 to `largest`, and each bin's mass under the null.

    Widths blend from equal null mass on the left to equal width on the right.
    """
    mass = betainc(a, b, -np.expm1(-2 * largest))
    quantiles = -0.5 * np.log1p(-betaincinv(a, b, mass * np.arange(count) / count))
    blend = np.linspace(0, 1, count)
    widths = np.diff(quantiles, append=largest) ** (1 - blend) * (largest / count) ** blend
    edges = np.concatenate([[0], widths.cumsum() * largest / widths.sum()])
    return edges.astype(np.float32), -np.diff(betainc(b, a, np.exp(-2 * edges)))


@vector_kernel
def _convert(
    ratios: np.ndarray,
    rows: np.ndarray,
    regulators: np.ndarray,
    edges: np.ndarray,
    null: np.ndarray,
) -> None:
    """Counting and interpolating pass over a row once for each bin, which SIMD makes the faster."""
    genes, bins = ratios.shape[1], len(null)
    centres = np.empty(bins, np.float32)
    for j in range(bins):
        centres[j] = (edges[j] + edges[j + 1]) / 2
    counts, curve, values = np.empty(bins), np.empty(bins), np.empty(genes, np.float32)
    for row in rows:
        out = ratios[row]
        for i in range(genes):
            values[i] = out[i]
        values[regulators[row]] = -1
        above = genes - 1.0
        for j in range(bins):
            edge, beyond = edges[j + 1], np.float32(0)
            for i in range(genes if j < bins - 1 and above else 0):
                beyond += np.float32(1) if values[i] >= edge else np.float32(0)
            counts[j], above = above - beyond, beyond
        _alternative(counts, edges, null, curve)
        for i in range(genes):
            out[i] = curve[0]
        for j in range(bins - 1):
            low, high = centres[j], centres[j + 1]
            slope = np.float32((curve[j + 1] - curve[j]) / (high - low))
            for i in range(genes):
                out[i] += slope * (min(max(values[i], low), high) - low)
        for i in range(genes):
            out[i] = min(out[i], np.float32(1))


@inner_kernel
def _alternative(
    counts: np.ndarray, edges: np.ndarray, null: np.ndarray, curve: np.ndarray
) -> None:
    """Each bin's probability for the alternative, made non-decreasing. `counts` is used up."""
    density, least, lowest = 0.0, np.inf, 0
    for j in range(len(counts)):
        width = edges[j + 1] - edges[j]
        density = counts[j] / width if counts[j] else density  # an empty bin borrows
        counts[j] = density * width / max(null[j], 1e-300)  # observed over expected
        if 0 < counts[j] < least:
            least, lowest = counts[j], j
    highest = 0.0
    for j in range(len(counts)):
        counts[j] = 1 - least / counts[j] if j > lowest else 0.0
        highest = max(highest, counts[j])
        curve[j] = highest
    for j in range(len(counts) - 1, -1, -1):
        highest = min(highest, counts[j])
        curve[j] = (1 - TILT) * (curve[j] + highest) / 2 + TILT * j / len(counts)
