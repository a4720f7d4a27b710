"""The posterior as a `Network`, in the data set's own order."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from harness.model import Dataset, Network
from harness.model.names import pick

from .calls import CALLED, DIRECTED, gene_calls, variant_support
from .hotspots import hotspot_table, hotspots_of
from .posterior import Posterior
from .tables import confounded_table, factor_table, regulator_table
from .totals import (
    Profiles,
    likely_steps,
    pair_log_odds,
    profiles_of,
    total_scores,
    with_overlooked,
)


class Deferred:
    """A matrix that is worked out only if a table or a metric asks for it."""

    def __init__(self, compute: Callable[[], np.ndarray]) -> None:
        self.compute = compute

    def __getitem__(self, pairs: Any) -> np.ndarray:
        return self.matrix[pairs]

    @cached_property
    def matrix(self) -> np.ndarray:
        return self.compute()


def network_of(data: Dataset, posterior: Posterior, fdr: float) -> Network:
    study = posterior.first.chain.study
    links, variants = study.links, len(study.variants)
    columns = np.concatenate([study.variants, len(data.variant_names) + study.genes])
    spread = partial(_spread, columns.argsort().argsort())
    expression = data.phenotypes.T[study.genes]
    if study.few_genes:
        fdr = 1.0
    support, backed = variant_support(posterior)
    between_genes, from_variants = (
        gene_calls(posterior, backed, fdr),
        posterior.from_variants > CALLED,
    )
    profiles = partial(profiles_of, expression, study.predicted, links.n)
    log_odds = Deferred(partial(_log_odds, profiles))
    edges = posterior.edges.astype(float)
    if links.ordered and not study.few_genes:
        edges = with_overlooked(edges, log_odds.matrix, posterior.hidden)
        np.fill_diagonal(edges, 0)
    scores = spread(posterior.from_variants, edges, 0.0)
    tested = None
    if not links.ordered:
        has_instruments = np.arange(links.genes)[:, None] < links.splits
        tested = spread(True, has_instruments.repeat(links.genes, axis=1), True)
        between_genes &= has_instruments
    backed_pairs = (
        backed | (backed & between_genes & between_genes.T).T if links.ordered else backed
    )
    details = {
        "probability": np.minimum(scores + scores.T, 1) if links.ordered else scores,
        "evidence": Deferred(partial(_evidence, spread, backed_pairs)),
        "effect": Deferred(partial(_effects, spread, posterior, from_variants, between_genes)),
        "standardised": np.broadcast_to(True, scores.shape),
        "total_score": Deferred(partial(_totals, spread, posterior.edges, log_odds)),
    }
    genes = pick(data.phenotype_names, study.genes)
    return Network(
        pick(data.names, np.sort(columns)),
        spread(from_variants, between_genes, False),
        scores,
        variants,
        tested,
        reciprocal=not links.ordered,
        details=details,
        extras={
            "regulators": partial(regulator_table, posterior, between_genes, support, genes, fdr),
            "hotspots": partial(_hotspots, data, posterior, profiles),
            "factors": partial(
                factor_table, posterior.first, genes, pick(data.variant_names, study.variants)
            ),
            "confounded": partial(confounded_table, posterior, genes),
        },
    )


def _spread(nodes: np.ndarray, from_variants: Any, between: np.ndarray, other: Any) -> np.ndarray:
    """One matrix over the network's `nodes`, given for the variants and then the genes."""
    matrix = np.full((len(nodes), len(nodes)), other, between.dtype)
    variants, genes = np.split(nodes, [len(nodes) - len(between)])
    matrix[variants[:, None], genes], matrix[genes[:, None], genes] = from_variants, between
    return matrix


def _evidence(spread: Callable[..., np.ndarray], backed: np.ndarray) -> np.ndarray:
    return np.array(["correlation", "variant"], object)[spread(True, backed, False).view(np.uint8)]


def _log_odds(profiles: Callable[[], Profiles]) -> np.ndarray:
    return pair_log_odds(profiles())


def _hotspots(
    data: Dataset, posterior: Posterior, profiles: Callable[[], Profiles]
) -> dict[str, Any]:
    study = posterior.first.chain.study
    genes, found = pick(data.phenotype_names, study.genes), hotspots_of(data, posterior.first)
    return hotspot_table(found, profiles(), genes, study.links.candidates)


def _totals(spread: Callable[..., np.ndarray], edges: np.ndarray, log_odds: Deferred) -> np.ndarray:
    return spread(np.nan, total_scores(edges, likely_steps(edges), log_odds.matrix), np.nan)


def _effects(
    spread: Callable[..., np.ndarray],
    posterior: Posterior,
    from_variants: np.ndarray,
    between_genes: np.ndarray,
) -> np.ndarray:
    """Standardised slopes of the called edges."""
    of_variants, of_genes = (
        np.full(from_variants.shape, np.nan),
        np.full(between_genes.shape, np.nan),
    )
    first_variant = len(posterior.first.chain.columns) - len(from_variants)
    for variant, target in np.argwhere(from_variants):
        of_variants[variant, target] = _slope(posterior, first_variant + variant, target)
    for source, target in np.argwhere(between_genes):
        of_genes[source, target] = _slope(posterior, source, target)
    return spread(of_variants, of_genes, np.nan)


def _slope(posterior: Posterior, source: int, target: int) -> float:
    """Given the hidden causes and the target's other parents.

    A split link's is the slope on the cis prediction, which confounding does not bias.
    """
    draws, links = posterior.first, posterior.first.chain.links
    covariance, activities = links.covariance, draws.chain.activities
    unmeasured = activities[draws.attribution.regulators.sum(axis=1) < DIRECTED]
    likely = [
        (0, posterior.edges[:, target]),
        (links.nodes, posterior.splits[:, target]),
        (links.nodes + links.splits, posterior.confounded[:, target : target + 1].sum(axis=1)),
        (len(covariance) - len(posterior.from_variants), posterior.from_variants[:, target]),
    ]
    parents = {first + link for first, own in likely for link in np.flatnonzero(own > DIRECTED)}
    parents |= {*unmeasured[draws.belief[target, unmeasured] > DIRECTED]}
    split = source < links.splits and (
        2 * posterior.splits[source, target] > posterior.edges[source, target]
    )
    own = [source, links.nodes + source] if split else [source]
    columns = np.array([*own, *sorted(parents - {*own})])
    block = covariance[np.ix_(columns, columns)].astype(float)
    slopes = np.linalg.lstsq(block, covariance[columns, target], rcond=1e-5)[0]
    if split and source < links.anchors:
        return float(slopes[0] + slopes[1] * block[1, 1] / block[0, 1])
    return float(slopes[0])
