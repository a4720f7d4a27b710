"""Which gene, if any, is the regulator behind a group of genes that vary together?

The group is the targets of a hidden activity, or a gene with its own targets. A regulator differs
from a target in two ways. Its cis variants move the whole group, and its level tends to follow
the group's cause more closely than a target's does.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, ndtr

from harness.stats.least_squares import TINY

from .chain import Chain, unit
from .factors import reach
from .priors import FORBIDDEN
from .stars import SLIGHT, Star, star_of

ACTS = 0.5  # the chance that a gene's instruments act at all
# Where a regulator's variants then act: on its level, which sets its activity; on the activity,
# which its level measures; on a true level, which sets the activity and is measured with error; on
# both; on the activity alone, as a coding variant does; or on an activity that has nothing to do
# with the level.
ON_LEVEL, ON_ACTIVITY, ON_TRUE_LEVEL, ON_BOTH, CODING, UNRELATED = 0.25, 0.25, 0.2, 0.15, 0.1, 0.05
UPSTREAM = 0.1  # the odds that another gene's variant moves a regulator's activity
LOG_SPREAD = (0.5, 4.0)  # the standard deviation of the targets' log effects, and its weight
OUTLYING = 0.02  # the share of targets whose effects are not like the others'
# A group's cause is a gene's measured level (exact), the hidden activity of a measured gene, an
# unmeasured regulator that a variant moves (a hotspot), or another unmeasured one. Their shares are
# learnt, from these guesses and their weights in groups.
KINDS = 4
EXACT = (0.5, 1.0)
MEASURED = (1 / 3, 6.0)  # among the groups that are not exact; a firm guess, as they look alike
HOTSPOT = (1 / 3, 2.0)  # among the unmeasured
WIDE = 0.45  # an activity that reaches this share of the genes is as likely mixed with a factor
RELIABILITIES = np.linspace(0.025, 0.975, 20)  # shares of a level's variance that are activity


class Attribution(NamedTuple):
    regulators: np.ndarray  # [activity, gene]: the probability that it is this gene's
    causal: np.ndarray  # of each gene: the probability that it causes the genes that it links to
    exact: float  # the share of groups that one gene's measured level explains


class Weighing(NamedTuple):
    """What one sweep says of the activities."""

    # Both are log Bayes factors against an unmeasured regulator that no variant moves.
    evidence: np.ndarray  # [activity, gene]: that it is this gene's
    hotspot: np.ndarray  # that it is unmeasured, and some variant moves it
    reach: np.ndarray  # as a share of the genes


class Triples(NamedTuple):
    """Correlations between a group's cause, a candidate's level and its cis prediction."""

    cause_level: np.ndarray
    cause_cis: np.ndarray
    level_cis: np.ndarray

    @property
    def partial(self) -> np.ndarray:
        """Of the cause and the level, given the cis prediction."""
        scale = np.sqrt(np.maximum((1 - self.cause_cis**2) * (1 - self.level_cis**2), 1e-6))
        return np.asarray((self.cause_level - self.cause_cis * self.level_cis) / scale)


def attribute(chain: Chain, belief: np.ndarray, weighings: list[Weighing]) -> Attribution:
    links, genes = chain.links, chain.links.genes
    evidence, hotspots, reaches = np.zeros((0, genes)), np.zeros(0), np.zeros(0)
    if chain.study.few_genes:
        return Attribution(evidence, np.ones(genes), 1.0)
    if weighings:
        evidence, hotspots, reaches = (np.mean(part, axis=0) for part in zip(*weighings))
    centres, of_genes, of_centres = _weigh_genes(chain)
    confounded = round(belief[:, links.nodes + links.splits :][:, : links.anchors].sum())
    of_hidden = np.zeros((len(evidence) + confounded, KINDS))
    of_hidden[:, 0] = of_hidden[len(evidence) :, 1] = -np.inf
    of_hidden[: len(evidence), 1:3] = np.column_stack([_log_sum(evidence), hotspots])
    groups = np.vstack([of_genes, of_hidden])
    pure = 1 / (1 + (reaches / WIDE) ** 6)
    weights = np.concatenate([np.ones(len(centres)), pure, np.ones(confounded)])
    overall, shares = _shares_of_kinds(groups, weights)
    log_odds = np.log(shares) - _log_sum(groups + np.log(shares))[:, None]

    regulators = np.exp(evidence + log_odds[len(centres) :][: len(evidence), 1:2])
    regulators = _one_activity_each(regulators) * pure[:, None]
    causal = np.ones(genes)
    if links.ordered:  # without an order, each link already rests on its source's variants
        causal *= overall[0]
        causal[: links.anchors] += overall[1]
        causal[centres] = np.exp(of_centres + log_odds[: len(centres), :2]).sum(axis=1)
    return Attribution(regulators, causal, overall[0])


def _one_activity_each(regulators: np.ndarray) -> np.ndarray:
    """Activities compete for a gene. The second is usually a hotspot that is linked to it."""
    odds = regulators / np.maximum(1 - regulators, 1e-6)
    return np.asarray(odds / (1 + odds.sum(axis=0)))


def weigh_activities(chain: Chain) -> Weighing:
    genes, activities = chain.links.genes, chain.activities
    candidates, dilution = chain.links.candidates, chain.links.dilution
    n = chain.links.n - len(activities) + 1
    triples, with_variants = activity_correlations(chain)
    belief = chain.state.belief
    members = np.minimum(belief[:genes, activities].T + belief[activities, :genes], 1)
    share = (members.sum(axis=1, keepdims=True) + 1) / (genes * dilution + 2)
    typical = _typical_of_targets(triples.partial, members)
    hotspot = hotspot_evidence(chain, with_variants, n)[:, None]
    evidence = _as_regulator(triples, n, hotspot) - _as_target(triples, n, share, typical)
    evidence = np.where(
        candidates, evidence - np.log(max(candidates.sum(), 1) * dilution), FORBIDDEN
    )
    return Weighing(evidence, hotspot[:, 0], reach(triples.cause_level * np.sqrt(n)))


def activity_correlations(chain: Chain) -> tuple[Triples, np.ndarray]:
    """Each activity's triple with every gene, and its correlation with every variant.

    All are taken given the other activities, or one upstream would pass for the regulator.
    """
    genes, activities = chain.links.genes, chain.activities
    basis, triangle = np.linalg.qr(chain.adjusted(chain.columns[activities]).T)
    causes = unit(np.linalg.solve(triangle, basis.T))
    rows = chain.adjusted(np.stack([chain.columns[:genes], chain.study.predicted]))
    level_on, cis_on = causes @ rows.mT
    level, cis = rows - rows @ basis @ basis.T
    level_size = np.sqrt(np.vecdot(level, level) + level_on**2 + 1e-9)
    cis_size = np.sqrt(np.vecdot(cis, cis) + cis_on**2 + 1e-9)
    level_cis = (np.vecdot(level, cis) + level_on * cis_on) / level_size / cis_size
    variants, variances = _variants(chain)
    variants_on = causes @ variants.T
    variances = variances - np.sum((variants @ basis) ** 2, axis=1) + variants_on**2
    triples = Triples(level_on / level_size, cis_on / cis_size, level_cis)
    return triples, variants_on / np.sqrt(np.maximum(variances, 1e-6))


def _variants(chain: Chain) -> tuple[np.ndarray, np.ndarray]:
    """Their columns, and their variances given the factors."""
    links = chain.links
    first = links.nodes + links.splits + links.anchors
    return chain.columns[first:], np.maximum(links.covariance.diagonal()[first:], 1e-6)


def _weigh_genes(chain: Chain) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The genes with targets, and two sets of log Bayes factors against an unmeasured cause.

    The first are for each kind of cause of the gene's group. The second are for the gene itself,
    as an exact level and through a hidden activity.
    """
    genes, n, equations = chain.links.genes, chain.links.n, chain.fit().equations
    slopes, predicted = equations.slopes[:genes, :genes], chain.study.predicted
    predicted = unit(chain.adjusted(predicted))
    centres = np.flatnonzero(slopes.any(axis=0))
    if not len(centres):
        return centres, np.zeros((0, KINDS)), np.zeros((0, 2))
    groups = [np.flatnonzero(slopes[:, centre]) for centre in centres]
    stars = [
        star_of(chain, equations, centre, group, centre)
        for centre, group in zip(centres.tolist(), groups)
    ]
    shared, levels = np.array([s.shared for s in stars]), np.array([s.centre for s in stars])
    variants, variances = _variants(chain)
    hotspot = hotspot_evidence(chain, shared @ variants.T / np.sqrt(variances), n)
    own = _triples(shared, levels, predicted[centres])
    as_centre = np.column_stack([_as_regulator(own, n, hotspot, exact) for exact in (True, False)])
    as_centre += [_closeness(star) for star in stars] - _as_target(own, n, 1.0, 0.0)[:, None]

    sizes = np.array([len(group) for group in groups])
    members = np.vstack([star.members for star in stars])
    others = _triples(levels.repeat(sizes, axis=0), members, predicted[np.concatenate(groups)])
    as_member = _as_regulator(others, n, 0.0) - _as_target(others, n, 1.0, 0.0)
    eligible, starts = chain.links.candidates[np.concatenate(groups)], sizes.cumsum() - sizes
    as_member = np.where(eligible, np.minimum(as_member, 0), FORBIDDEN)
    as_member = np.logaddexp.reduceat(as_member, starts)
    as_member += _mixed(hotspot, UPSTREAM)
    scale = np.log(np.add.reduceat(eligible, starts, dtype=int) + 1)[:, None]
    either = np.logaddexp(as_centre, as_member[:, None])
    as_centre[sizes == 1] = either[sizes == 1]  # in a pair, the sampler weighs the direction
    # Without a cis effect, nothing shows that an activity behind a pair belongs to either gene.
    as_centre[(sizes == 1) & (centres >= chain.links.anchors), 1] = -np.inf
    measured = np.column_stack([as_centre[:, 0], either[:, 1]]) - scale
    return centres, np.column_stack([measured, hotspot, 0 * hotspot]), as_centre - scale


def _shares_of_kinds(evidence: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The shares of the kinds of cause, by EM from each group's log likelihoods.

    They are given for all groups, and for each as learnt from the others, so that no group
    vouches for itself.
    """
    likelihoods = np.exp(evidence - evidence.max(axis=1, keepdims=True))
    counts = np.zeros(evidence.shape)
    for _ in range(30):
        shares = _shares(counts.sum(axis=0) - counts)
        counts = shares * likelihoods * (weights / np.vecdot(shares, likelihoods))[:, None]
    return _shares(counts.sum(axis=0)), shares


def _shares(counts: np.ndarray) -> np.ndarray:
    """Each kind in turn takes its share of the groups that the earlier kinds have left."""
    guesses, weights = np.transpose([EXACT, MEASURED, HOTSPOT, (1, 1)])
    remaining = np.cumsum(counts[..., ::-1], axis=-1)[..., ::-1]
    taken = (guesses * weights + counts) / (weights + remaining)
    taken[..., 1:] *= np.cumprod(1 - taken[..., :-1], axis=-1)
    return np.asarray(taken)


def _triples(causes: np.ndarray, levels: np.ndarray, predicted: np.ndarray) -> Triples:
    pairs = (causes, levels), (causes, predicted), (levels, predicted)
    return Triples(*(np.vecdot(a, b).astype(float) for a, b in pairs))


def log_bayes_factor(correlation: np.ndarray, n: float) -> np.ndarray:
    """Of one slope, against none, if the correlation is uniform a priori."""
    squared = np.minimum(np.asarray(correlation, float) ** 2, 0.999)
    return np.asarray(-(n - 2) / 2 * np.log1p(-squared) - np.log(2 * n / np.pi) / 2)


def _as_regulator(
    triples: Triples, n: int, hotspot: np.ndarray | float, exact: bool = False
) -> np.ndarray:
    """The log likelihood of a triple whose gene is the regulator, against independence.

    The cause is the gene's level itself if `exact`, and otherwise its hidden activity.
    """
    level, moved, cis = (log_bayes_factor(r, n) for r in triples)
    both = moved + log_bayes_factor(triples.partial, n)
    own = cis + level
    if not exact:
        own = _log_mixture(
            (ON_LEVEL, own),
            (ON_ACTIVITY, moved + level),
            (ON_TRUE_LEVEL, own + _measured_with_error(triples, n)),
            (ON_BOTH, cis + both),
            (CODING, both),
            (UNRELATED, moved + _mixed(cis, 1)),
        )
    acts, other_variant = _acts(triples), hotspot - np.maximum(moved, 0)
    return _log_mixture(
        (1 - acts, level + _mixed(hotspot, UPSTREAM)), (acts, own + _mixed(other_variant, UPSTREAM))
    )


def _measured_with_error(triples: Triples, n: int) -> np.ndarray:
    """The log Bayes factor that the level is measured with error, against none.

    The cause then still follows the variants, given the level. That partial correlation has a known
    sign, and is taken as uniform up to the most that the other two correlations allow.
    """
    with_cause, with_cis = triples.cause_level, triples.level_cis
    left = Triples(triples.cause_cis, with_cause, with_cis).partial * np.sign(with_cause * with_cis)
    first, second = (_log_effect(np.clip(abs(r), 0.01, 0.999)) for r in (with_cause, with_cis))
    most, left = np.exp(-abs(first - second)), left.astype(float)
    within = ndtr((most - left) * np.sqrt(n)) - ndtr(-left * np.sqrt(n))
    return np.asarray(log_bayes_factor(left, n) + np.log(2 / most * np.maximum(within, TINY)))


def _as_target(
    triples: Triples, n: int, share: np.ndarray | float, typical: np.ndarray | float
) -> np.ndarray:
    """The same for a gene that is a target with chance `share`, and otherwise unrelated."""
    level, cis = log_bayes_factor(triples.cause_level, n), log_bayes_factor(triples.level_cis, n)
    acts = _acts(triples)
    return _log_mixture(
        ((1 - share) * (1 - acts), 0.0),
        ((1 - share) * acts, cis),
        (share * (1 - acts), level + typical),
        (share * acts, cis + log_bayes_factor(triples.partial, n) + typical),
    )


def _acts(triples: Triples) -> np.ndarray:
    return np.where(triples.level_cis != 0, ACTS, 0)


def hotspot_evidence(chain: Chain, correlations: np.ndarray, n: int) -> np.ndarray:
    """The log Bayes factor that some variant (column), anywhere, moves each cause (row)."""
    causes, variants = correlations.shape
    if not variants:
        return np.zeros(causes)
    each = log_bayes_factor(correlations, n)
    return np.asarray(_log_sum(each) + np.log(chain.study.coverage / variants))


def _typical_of_targets(correlations: np.ndarray, members: np.ndarray) -> np.ndarray:
    """How much likelier each correlation is for a target than for the regulator, as a log.

    The regulator's is uniform. The targets' effects are log-normal, as learnt from the others.
    """
    correlations = np.clip(abs(correlations), 0.01, 0.999)
    sizes = _log_effect(correlations)
    count, total, squares = (
        (part := members * sizes**power).sum(axis=1, keepdims=True) - part for power in range(3)
    )
    count = np.maximum(count, 1)
    mean = total / count
    sizes = np.maximum(sizes, mean)  # a weak target may have gone unnoticed
    student = _log_student(sizes - mean, np.maximum(squares - total * mean, 0), count)
    return _mixed(student - sizes + 1.5 * np.log1p(np.exp(2 * sizes)), 1 / OUTLYING)


def _log_student(gap: np.ndarray, scatter: np.ndarray, count: np.ndarray | int) -> np.ndarray:
    """The log density of one more target's log effect, this far from the mean of `count` others.

    `scatter` is their sum of squares about that mean.
    """
    freedom = count - 1 + LOG_SPREAD[1]
    spread = (scatter + LOG_SPREAD[1] * LOG_SPREAD[0] ** 2) * (1 + 1 / count)
    constant = gammaln((freedom + 1) / 2) - gammaln(freedom / 2) - np.log(np.pi * spread) / 2
    return np.asarray(constant - (freedom + 1) / 2 * np.log1p(gap**2 / spread))


def _closeness(star: Star) -> tuple[float, float]:
    """Log Bayes factors that the centre is the group's cause, and that it follows that cause as a
    regulator's level would. Both are against its following the cause as the other members do."""
    if len(star.correlations) < 2:
        return 0.0, 0.0
    fit = -(((star.excess - (1 / np.append(RELIABILITIES, 1) - 1)) / star.error) ** 2) / 2
    loadings = np.minimum(abs(star.correlations) / np.sqrt(RELIABILITIES)[:, None], 0.99)
    sizes, count = _log_effect(loadings + 1e-6), loadings.shape[1]
    own = _log_effect(np.sqrt(RELIABILITIES))
    prior = _log_student(own - sizes.mean(axis=1), count * sizes.var(axis=1), count)
    prior -= np.log(RELIABILITIES * (1 - RELIABILITIES))
    as_target = _log_sum(fit[:-1] + prior) - _log_sum(prior)
    noisy = _log_sum(fit[:-1]) - np.log(len(prior))
    exact = max(fit[-1], min(-star.advantage, 0)) if star.excess > 0 else fit[-1]
    if star.excess < SLIGHT:
        exact = max(exact, fit[-2])
    return float(exact - as_target), float(noisy - as_target)


def _log_effect(correlations: np.ndarray) -> np.ndarray:
    """The log of a slope in standard deviations of the noise."""
    return np.asarray(np.log(correlations / np.sqrt(1 - correlations**2)))


def _mixed(evidence: np.ndarray | float, odds: float) -> np.ndarray:
    """The log Bayes factor of a model that holds this effect only with these odds."""
    return np.asarray(np.logaddexp(0, evidence + np.log(odds)) - np.log1p(odds))


def _log_mixture(*parts: tuple[np.ndarray | float, np.ndarray | float]) -> np.ndarray:
    with np.errstate(divide="ignore"):
        terms = np.broadcast_arrays(*(np.log(weight) + evidence for weight, evidence in parts))
    return _log_sum(np.stack(terms), axis=0)


def _log_sum(terms: np.ndarray, axis: int = -1) -> np.ndarray:
    top = terms.max(axis=axis, keepdims=True)
    return np.asarray(np.log(np.exp(terms - top).sum(axis=axis)) + top.squeeze(axis))
