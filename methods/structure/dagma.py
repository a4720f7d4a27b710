"""Linear DAGMA (Bello, Aragam & Ravikumar 2022): least squares, with a barrier against cycles.

Which local optimum is reached depends on the path, so this takes the authors' Adam steps. Those
are tiny and smooth, so the two matrix operations of the gradient are repeated only now and then.
"""

import math
from typing import NamedTuple

import numpy as np

from harness.association.correlation import correlation_of
from harness.model import Correlations, Dataset, Network
from harness.stats.jit import vector_kernel

from ..knowledge import acyclic_rules
from .inputs import require_few_genes, with_strong_variants

STAGES = 5
RATE, FIRST_DECAY, SECOND_DECAY, EPSILON = 3e-4, 0.99, 0.999, 1e-8
MOST_STEPS, LOOK_EVERY, TOLERANCE = 30_000, 1000, 1e-6  # the last stage may take twice the steps
PRODUCT_EVERY, INVERSE_EVERY = 10, 20
single = np.float32


class Problem(NamedTuple):
    """Weights have a row for each variant and gene, and a column for each gene."""

    correlation: np.ndarray
    free: np.ndarray  # 1 for a weight that may change, else 0
    penalties: np.ndarray  # of each weight's size


class Adam(NamedTuple):
    weights: np.ndarray
    first: np.ndarray  # the gradient's running moments
    second: np.ndarray
    pull: np.ndarray  # the fit's gradient less the weight itself, at the last product
    trend: np.ndarray  # its change since the product before, which is extrapolated
    barrier: np.ndarray  # the barrier's gradient over the weight
    free: np.ndarray
    penalties: np.ndarray


def dagma(
    data: Dataset, *, l1: float, threshold: float, variants: bool, least_f: float, most_genes: int
) -> Network:
    require_few_genes("dagma", data, most_genes)
    data = with_strong_variants(data, least_f) if variants else data.select(data.phenotype_names)
    count, first = len(data.names), len(data.variant_names)
    allowed, required = (matrix[:, first:] for matrix in acyclic_rules(data))
    problem = Problem(correlation_of(data), allowed.astype(single), single(l1) * ~required)
    weights, rate = np.zeros(allowed.shape, single), RATE
    for stage in range(STAGES):
        bound, steps = 1 - stage / 10, MOST_STEPS * (1 + (stage == STAGES - 1))
        while (reached := _minimise(problem, weights, 0.1**stage, bound, rate, steps)) is None:
            rate, bound = rate / 2, bound + 0.1
        weights, rate = reached, RATE
    square = np.zeros((count, count))
    square[:, first:] = weights
    spreads = np.ones(count) if isinstance(data, Correlations) else data.columns.std(axis=1)
    effects = square * spreads / np.where(spreads > 0, spreads, np.nan)[:, None]
    calls = abs(square) >= threshold
    return Network(data.names, calls, abs(square), first, details={"effect": effects})


def _minimise(
    problem: Problem, start: np.ndarray, mu: float, bound: float, rate: float, steps: int
) -> np.ndarray | None:
    """One stage, in which the fit weighs `mu`. None if the weights leave the barrier's domain."""
    genes = start.shape[1]
    zeros = np.zeros((5, *start.shape), single)
    adam = Adam._make([start.copy(), *zeros, problem.free, problem.penalties])
    others, room = problem.correlation.astype(single), bound * np.eye(genes)
    np.fill_diagonal(others, 0)
    flat, previous = Adam(*(matrix.ravel() for matrix in adam)), math.inf
    for step in range(0, steps, PRODUCT_EVERY):
        if step % INVERSE_EVERY == 0:
            inverse = np.linalg.inv(room - adam.weights[-genes:] ** 2)
            if inverse.min() < -1e-12:
                return None
            adam.barrier[-genes:] = 2 * inverse.T
        pull = others @ adam.weights - others[:, -genes:]
        if step:
            np.subtract(pull, adam.pull, out=adam.trend)
        adam.pull[:] = pull
        _advance(flat, single(mu), rate, step)
        if (step + PRODUCT_EVERY) % LOOK_EVERY == 0:
            objective = _objective(problem, adam.weights.astype(float), mu, room)
            if abs(previous - objective) <= TOLERANCE * abs(objective):
                break
            previous = objective
    return adam.weights


def _objective(problem: Problem, weights: np.ndarray, mu: float, room: np.ndarray) -> float:
    genes = len(room)
    errors = np.eye(len(weights), genes, genes - len(weights)) - weights
    fit = np.vdot(errors, problem.correlation @ errors) / 2
    cycles = genes * math.log(room[0, 0]) - np.linalg.slogdet(room - weights[-genes:] ** 2)[1]
    return mu * (fit + np.vdot(problem.penalties, abs(weights))) + cycles


@vector_kernel
def _advance(adam: Adam, mu: np.float32, rate: float, done: int) -> None:
    """The steps up to the next product, on flattened matrices."""
    weights, first, second, pull, trend, barrier, free, penalties = adam
    for step in range(PRODUCT_EVERY):
        size = single(rate / (1 - FIRST_DECAY ** (done + step + 1)))
        correction = single(1 / (1 - SECOND_DECAY ** (done + step + 1)))
        ahead = single(step / PRODUCT_EVERY)
        for i in range(len(weights)):
            weight = weights[i]
            shrink = penalties[i] * (single(weight > 0) - single(weight < 0))
            slope = mu * (pull[i] + ahead * trend[i] + weight + shrink) + weight * barrier[i]
            slope *= free[i]
            mean = single(FIRST_DECAY) * first[i] + single(1 - FIRST_DECAY) * slope
            square = single(SECOND_DECAY) * second[i] + single(1 - SECOND_DECAY) * slope * slope
            first[i], second[i] = mean, square
            weights[i] = weight - size * mean / (np.sqrt(correction * square) + single(EPSILON))
