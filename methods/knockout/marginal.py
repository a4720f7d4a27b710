"""Marginal causality (Monneret et al. 2017) in closed form, with a test that controls errors."""

import math

import numpy as np

from harness.errors import Unsuitable
from harness.model import Dataset, Targets
from harness.stats.correlation import ALIASED
from harness.stats.jit import kernel
from harness.stats.multiple import adjust
from harness.stats.tails import log_beta_cdf

from .groups import (
    FEWEST_WILD_TYPES,
    Moments,
    constant,
    knocked_out_samples,
    moments,
    reasons,
    split_genes,
    untested_note,
    without,
)
from .moderation import moderated_t

MEAN_SHARE = 0.75  # of the error rate goes to the test of means, and the rest to that of variances
SLACK = 0.25  # the variance may fall to this share of what the wild type's regression leaves


@np.errstate(divide="ignore", invalid="ignore")
def marginal_ko(
    data: Dataset, *, fdr: float, cut: float | None, share_variance: bool, functional: bool
) -> Targets:
    group = knocked_out_samples(data)
    column, genes = split_genes(data)
    values = data.phenotypes.T
    level = np.where(group & functional, 0.0, values[column])
    measured = ~np.isnan(level)
    wild, mutant = (moments(values, level, side & measured) for side in (~group, group))
    gene = str(data.knockout)
    _require_variation(gene, wild, mutant, column)

    log_b, effect, effect_se = _fit(wild, mutant, data.adjusted_for, data.group_inflation)
    informing = (wild.xx + mutant.xx > 0) & share_variance
    informing[column] = False
    p = _p_values(data, wild, mutant, informing)
    notes = (
        _zero_notes(gene, wild, column)
        if functional
        else _level_notes(gene, wild, mutant, p, column)
    )
    too_few = (wild.n < FEWEST_WILD_TYPES) | (mutant.n < 1) | (wild.gg == 0)
    faults = {
        "too few samples": too_few | (wild.n + mutant.n - 2 <= data.adjusted_for),
        "constant": constant(wild, mutant),
        "constant within each group": wild.xx + mutant.xx == 0,
    }
    reason, untested = (without(vector, column) for vector in reasons(faults))
    log10_b, effect, effect_se, p = (
        np.where(untested, np.nan, without(vector, column))
        for vector in (log_b / math.log(10), effect, effect_se, p)
    )
    q = adjust(p, "fdr")
    details = {"effect_se": effect_se, "log10_bayes_factor": log10_b, "p_value": p, "q_value": q}
    return Targets(
        genes,
        q <= fdr if cut is None else log10_b < cut,
        -log10_b,
        effect,
        details | {"reason": reason},
        notes=notes + untested_note(genes, reason, untested),
    )


def _fit(
    wild: Moments, mutant: Moments, covariates: int, inflation: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """ln B, and the slope of each gene on the knocked-out one with its standard error."""
    total = wild.n + mutant.n
    weight, shift_x, shift_g = wild.n * mutant.n / total, mutant.x - wild.x, mutant.g - wild.g
    xx = wild.xx + mutant.xx + weight * shift_x * shift_x
    xg = wild.xg + mutant.xg + weight * shift_x * shift_g
    gg = wild.gg + mutant.gg + weight * shift_g * shift_g
    share = _unexplained(xx, xg, gg)
    log_b = (total * np.log(share) - wild.n * np.log(_unexplained(wild.xx, wild.xg, wild.gg))) / 2
    widening = 1 + (inflation - 1) * weight * shift_g * shift_g / gg
    return log_b, xg / gg, np.sqrt(widening * share * xx / gg / (total - 2 - covariates))


def _unexplained(xx: np.ndarray, xg: np.ndarray, gg: np.ndarray) -> np.ndarray:
    """1 − r², which is 1 for a constant and never quite 0."""
    return np.where(xx > 0, np.maximum(1 - (xg / xx) * (xg / gg), ALIASED), 1.0)


def _p_values(data: Dataset, wild: Moments, mutant: Moments, informing: np.ndarray) -> np.ndarray:
    """A gene that is not downstream has one distribution in both groups, however correlated.

    A knock-out moves a downstream gene's mean, or takes away some of its variance. The two tests
    are joined by Šidák's rule, with weights.
    """
    covariates, test = data.adjusted_for, moderated_t(data, informing)
    means = np.log1p(-np.exp(test.log_p))  # this and `variances` are ln(1 − p)
    share = _unexplained(wild.xx, wild.xg, wild.gg)
    mutant = _at_wild_type_depth(data, wild, mutant)
    variances = np.log1p(-np.exp(_variance_test(wild, mutant, share, covariates)))
    joined = np.maximum(means / MEAN_SHARE, variances / (1 - MEAN_SHARE))
    return -np.expm1(np.where(mutant.n > 1 + covariates, joined, means))


def _at_wild_type_depth(data: Dataset, wild: Moments, mutant: Moments) -> Moments:
    """Knock-outs that were sequenced more deeply get back the Poisson noise that they lack."""
    if data.measured_scale != "counts" or data.ranked:
        return mutant
    assert data.library_sizes is not None and data.group is not None
    inverses = 1e6 / data.library_sizes
    lacking = max(inverses[~data.group].mean() - inverses[data.group].mean(), 0)
    squares = mutant.xx + (mutant.n - 1) * lacking / np.exp2(wild.x) / math.log(2) ** 2
    growth = np.where(mutant.xx > 0, squares / mutant.xx, 1)
    return mutant._replace(xx=squares, xxxx=mutant.xxxx * growth**2)


@kernel
def _variance_test(
    wild: Moments, mutant: Moments, share: np.ndarray, covariates: int
) -> np.ndarray:
    """ln p of the F test for a smaller variance in the knock-outs, made safe for heavy tails.

    As Box and Andersen (1955) proposed, the degrees of freedom shrink as the kurtosis grows. And
    a fall far beyond what the knocked-out gene explains, as to a detection limit, earns no more.
    Covariates are charged to the knock-outs, since they may have taken variance from those alone.
    """
    tails = np.zeros(len(share))
    for gene in range(len(share)):
        n, m, before, after = wild.n[gene], mutant.n[gene], wild.xx[gene], mutant.xx[gene]
        if n > 1 and m > 1 + covariates and before > 0:
            kurtosis = (n + m + 2) * (wild.xxxx[gene] + mutant.xxxx[gene]) / (before + after) ** 2
            kept = min(2 / (kurtosis - 1), 1) / 2
            after = max(after, SLACK * share[gene] * before * (m - 1 - covariates) / (n - 1))
            x, y = after / (before + after), before / (before + after)
            tails[gene] = log_beta_cdf(x, y, kept * (m - 1 - covariates), kept * (n - 1))
    return tails


def _require_variation(gene: str, wild: Moments, mutant: Moments, column: int) -> None:
    if wild.n[column] < FEWEST_WILD_TYPES:
        raise Unsuitable(
            f"The knocked-out gene {gene} has a value in {wild.n[column]:.0f} wild-type samples; "
            f"at least {FEWEST_WILD_TYPES} are needed."
        )
    if wild.xx[column] == 0:
        raise Unsuitable(
            f"The knocked-out gene {gene} is constant in the wild-type samples. "
            "Check which level of the group marks the knock-outs."
        )
    if np.isnan(mutant.g).all():
        raise Unsuitable(
            f"The knocked-out gene {gene} has no value in any knock-out sample. "
            "To take it as zero there, set functional=true."
        )


def _level_notes(
    gene: str, wild: Moments, mutant: Moments, p: np.ndarray, row: int
) -> tuple[str, ...]:
    """Whether the knocked-out gene itself looks knocked out."""
    means = f"its mean is {mutant.x[row]:.3g} there, and {wild.x[row]:.3g} in the wild type"
    if p[row] > 0.05:
        return (
            f"{gene} is not clearly different in the knock-outs: {means}. If it is expressed but "
            "cannot work, the Bayes factors and effects need functional=true.",
        )
    if mutant.x[row] > abs(wild.x[row]):
        return (f"{gene} is higher in the knock-outs: {means}. Is the group the right way round?",)
    return ()


def _zero_notes(gene: str, wild: Moments, row: int) -> tuple[str, ...]:
    """Whether zero lies clear below the wild type's values, as a functional knock-out supposes."""
    sd = math.sqrt(wild.xx[row] / (wild.n[row] - 1))
    if wild.x[row] > 2 * sd:
        return ()
    return (
        f"functional=true takes {gene} as 0 in the knock-outs, but its wild-type mean is "
        f"{wild.x[row]:.3g} (SD {sd:.3g}). Zero must mean no expression, so the Bayes factors and "
        "effects are wrong if the values are centred, ranked or ratios.",
    )
