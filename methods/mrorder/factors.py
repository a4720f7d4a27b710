"""Find hidden causes among the residuals, and tell the broad ones from those with few targets."""

from typing import NamedTuple

import numpy as np

MARGIN = 1.05  # over the largest eigenvalue that noise alone gives (Marchenko and Pastur)
LEAST_NOISE = 0.02  # as a share of a node's variance
STARTS, STEPS = 6, 12  # of the search for sparse causes; the starts are for each component
SHARES = 0.03, 0.1, 0.3, 0.5  # of the genes, that a sparse cause may reach
BROAD = 0.3  # a cause that is not clearly sparse is a factor if it reaches this share of the genes
WITHIN_ONE, MEDIAN_SQUARE = 0.683, 0.455  # of standard normal values
ENOUGH_GENES = 300  # to measure how much their correlations vary


class Components(NamedTuple):
    scores: np.ndarray  # orthonormal rows over the samples
    eigenvalues: np.ndarray  # in units of the noise
    loadings: np.ndarray  # [component, gene], as z-scores


class Causes(NamedTuple):
    """Combinations of the components. They may be correlated, as a regulator and its target are."""

    mixing: np.ndarray  # [cause, component]
    loadings: np.ndarray  # [cause, gene], as z-scores
    broad: np.ndarray  # whether each is a factor, and not an activity


def components(residuals: np.ndarray, noise: np.ndarray, heeded: float, n: int) -> Components:
    """The principal components that would stand out from the genes' noise in `heeded` samples."""
    white = residuals / np.sqrt(noise)[:, None].astype(np.float32)
    genes, samples = white.shape
    values, vectors = np.linalg.eigh(white @ white.T if genes <= samples else white.T @ white)
    count = min((values > MARGIN * (1 + np.sqrt(genes / heeded)) ** 2).sum(), min(genes, n) // 4)
    values, scores = values[::-1][:count], vectors.T[::-1][:count]
    if genes <= samples:
        scores = scores @ white / np.sqrt(values)[:, None]
    return Components(scores, values, np.sqrt(heeded) * scores @ white.T)


def inflation(residuals: np.ndarray, n: int) -> float:
    """How much more the genes' correlations vary than they would in n independent samples.

    This is genomic control's estimate, less two of its standard errors, and at least 1.
    """
    rows = residuals[:: 1 + len(residuals) // ENOUGH_GENES]
    rows = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9)
    squares = (rows @ rows.T)[np.tri(len(rows), k=-1, dtype=bool)] ** 2
    error = 2.33 / np.sqrt(len(squares))
    return max(1.0, float(np.median(squares) * n / MEDIAN_SQUARE * (1 - 2 * error)))


def reach(loadings: np.ndarray) -> np.ndarray:
    """The share of the genes that each cause reaches, from how many z-scores are near zero."""
    return np.asarray(np.maximum(1 - (abs(loadings) < 1).mean(axis=1) / WITHIN_ONE, 0))


def separate_causes(found: Components, rng: np.random.Generator) -> Causes:
    """Pick out the causes that have few targets, and take the principal axes of the rest.

    A direction is a combination of the components' loadings, once these have length 1.
    """
    count, lengths = len(found.scores), np.linalg.norm(found.loadings, axis=1)
    if not count:
        return Causes(np.zeros((0, 0)), found.loadings, np.zeros(0, bool))
    weights = _sparse_directions(found.loadings / lengths[:, None], lengths, rng) / lengths
    picked = len(weights)
    rest = np.linalg.svd(np.vstack([weights * lengths, np.zeros(count)]))[2][picked:] / lengths
    weights = np.vstack([weights, np.linalg.svd(rest, full_matrices=False)[2]])
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)
    loadings = weights @ found.loadings
    broad = (reach(loadings) > BROAD) & (np.arange(count) >= picked)
    return Causes(np.linalg.inv(weights).T, loadings, broad)


def _sparse_directions(
    axes: np.ndarray, lengths: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Distinct directions in which most loadings vanish, each climbed to from some gene's own."""
    (count, genes), leverage = axes.shape, (axes**2).sum(axis=0)
    axes, lengths = axes.astype(np.float32), lengths.astype(np.float32)

    def z_scores(directions: np.ndarray) -> np.ndarray:
        return np.asarray(directions @ axes / np.linalg.norm(directions / lengths, axis=1)[:, None])

    starts = np.argsort(-leverage / rng.exponential(size=genes))
    directions = axes.T[starts[: min(STARTS * count, np.count_nonzero(leverage))]]
    products = (axes[:, None] * axes).reshape(-1, genes).T
    for _ in range(STEPS):  # reweighted least squares, in which large loadings count little
        scatter = (1 / (2 + z_scores(directions) ** 2) @ products).reshape(-1, count, count)
        directions = np.linalg.solve(scatter, directions[..., None])[..., 0]
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)

    gains, rest, chosen = _sparsity(z_scores(directions)), directions.astype(float), []
    for _ in range(count):
        novelty = np.maximum(np.vecdot(rest, rest), 1e-9)
        merits = gains + genes / 2 * np.log(novelty)  # the likelihood of independent components
        if merits[best := merits.argmax()] < count:  # less the price of choosing a direction
            break
        chosen.append(best)
        rest -= np.outer(rest @ rest[best], rest[best]) / novelty[best]
    return np.asarray(directions[chosen])


def _sparsity(loadings: np.ndarray) -> np.ndarray:
    """How much better each row of z-scores fits if only some genes are targets, as a log."""
    squares, shares = loadings**2, np.array(SHARES, np.float32)[:, None, None]
    variance = np.maximum(squares.mean(axis=1, keepdims=True), 1)
    spread = 1 + (variance - 1) / shares
    ratios = shares / np.sqrt(spread) + (1 - shares) * np.exp(squares * (1 / spread - 1) / 2)
    gains = np.log(ratios) + (np.log(variance) + squares * (1 / variance - 1 / spread)) / 2
    return np.asarray(gains.sum(axis=2).max(axis=0))
