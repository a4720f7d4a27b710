"""limma's moderated t-test (Smyth 2004) of the knock-outs against the wild type."""

import math

import numpy as np
from scipy.special import digamma, zeta

from harness.model import Dataset, Targets
from harness.stats.multiple import adjust
from harness.stats.tails import log_t_tails

from .groups import (
    constant,
    knocked_out_samples,
    moments,
    reasons,
    split_genes,
    untested_note,
    without,
)

FLOOR = 1e-5  # of a variance that enters the prior, as a share of the median


@np.errstate(divide="ignore", invalid="ignore")
def limma(data: Dataset, *, fdr: float) -> Targets:
    """As in R, every gene informs the prior, and a constant one counts as a test with p = 1."""
    group = knocked_out_samples(data)
    wild, mutant = (moments(data.phenotypes.T, np.zeros(data.n), side) for side in (~group, group))
    change, squares = mutant.x - wild.x, wild.xx + mutant.xx
    df = wild.n + mutant.n - np.sign(wild.n) - np.sign(mutant.n) - data.adjusted_for
    df = np.maximum(df, 0)
    prior_df, prior = variance_prior((squares / df)[df > 0], df[df > 0])
    variance = prior + (squares - df * prior) / (df + prior_df)
    t = change / np.sqrt(variance * data.group_inflation * (1 / wild.n + 1 / mutant.n))
    log_p = log_t_tails(t, np.minimum(df + prior_df, df.sum()))

    faults = {"constant": constant(wild, mutant), "too few samples": np.isnan(log_p)}
    reason, untested = reasons(faults)
    genes, vectors = data.phenotype_names, [change, t, log_p, reason, untested]
    if data.knockout is not None:
        column, genes = split_genes(data)
        vectors = [without(vector, column) for vector in vectors]
    change, t, log_p, reason, untested = vectors
    p = np.exp(log_p)
    q = adjust(p, "fdr")
    return Targets(
        genes,
        (q <= fdr) & ~untested,
        np.where(untested, np.nan, -log_p / math.log(10)),
        details={"log_fold_change": change, "t": t, "p_value": p, "q_value": q, "reason": reason},
        extras={"prior": {"df": [prior_df], "variance": [prior]}},
        notes=untested_note(genes, reason, untested),
    )


def variance_prior(variances: np.ndarray, df: np.ndarray) -> tuple[float, float]:
    """The prior's degrees of freedom and variance, from the moments of the log variances."""
    if len(variances) < 2:
        return 0.0, 0.0
    variances = np.maximum(variances, FLOOR * (np.median(variances) or 1))
    counts = np.bincount(df.astype(np.int64))
    halves = np.maximum(np.arange(len(counts)), 1) / 2
    logs = np.log(variances) - (digamma(halves) - np.log(halves))[df.astype(np.int64)]
    excess = logs.var(ddof=1) - counts @ zeta(2, halves) / len(df)
    if excess <= 0:
        return math.inf, float(variances.mean())
    half = _inverse_trigamma(excess)
    return 2 * half, math.exp(logs.mean() + digamma(half) - math.log(half))


def _inverse_trigamma(value: float) -> float:
    """By Newton's method on 1/ψ′, which is nearly a straight line."""
    root = 0.5 + 1 / value
    for _ in range(50):
        trigamma, slope = zeta(2, root), -2 * zeta(3, root)
        step = trigamma * (1 - trigamma / value) / slope
        root += step
        if abs(step) < 1e-10 * root:
            break
    return float(root)
