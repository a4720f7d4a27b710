"""Trans hotspots: loci whose variants move a group of genes.

In a cross, many genes lie at one locus. The locus and its targets can then be certain when no one
gene is likely enough to be called their regulator.
"""

from typing import Any, NamedTuple

import numpy as np

from harness.model import Dataset
from harness.model.names import pick

from .attribution import activity_correlations, hotspot_evidence
from .calls import CALLED
from .chain import unit
from .sampler import Draws
from .study import LINKED
from .tables import NAMED
from .totals import Profiles

DECISIVE = np.log(100)  # a log Bayes factor
LEAST_DOUBT = 0.1  # with less, the regulator's edges are called
COLUMNS = "variant", "targets", "best_targets", "candidates", "r2"


class Hotspot(NamedTuple):
    variant: str
    r2: float  # of the variant with the activity, given the other hidden causes
    calls: np.ndarray  # the variant's column
    activity: np.ndarray  # given the factors
    targets: tuple[str, ...]  # the closest first

    def is_part_of(self, other: "Hotspot") -> bool:
        """Blocks of genes that share an activity may each choose another of its locus's markers."""
        alike = min(abs(self.calls @ other.calls), abs(self.activity @ other.activity)) > LINKED
        return bool(alike) or self.variant == other.variant


def hotspots_of(data: Dataset, draws: Draws) -> list[Hotspot]:
    """The activities of one chain that some variant clearly moves, and whose gene is in doubt."""
    chain, study = draws.chain, draws.chain.study
    if not len(chain.activities) or not len(study.variants):
        return []
    triples, with_variants = activity_correlations(chain)
    evidence = hotspot_evidence(chain, with_variants, chain.links.n - len(chain.activities) + 1)
    found = []
    unsettled = draws.attribution.regulators.max(axis=1) < 1 - LEAST_DOUBT
    for place in np.flatnonzero(unsettled & (evidence > DECISIVE)):
        node, best = chain.activities[place], abs(with_variants[place]).argmax()
        targets = np.flatnonzero(draws.belief[: len(study.genes), node] > CALLED)
        targets = targets[np.argsort(-abs(triples.cause_level[place, targets]), kind="stable")]
        if len(targets):
            hotspot = Hotspot(
                data.variant_names[study.variants[best]],
                float(with_variants[place, best] ** 2),
                chain.columns[best - len(study.variants)].copy(),
                unit(chain.adjusted(chain.columns[node])),
                pick(data.phenotype_names, study.genes[targets]),
            )
            found.append(hotspot)
    return found


def hotspot_table(
    hotspots: list[Hotspot], profiles: Profiles, genes: tuple[str, ...], may_regulate: np.ndarray
) -> dict[str, Any]:
    """A row for each locus. The candidates are the genes whose cis variants are linked to it."""
    loci: list[list[Hotspot]] = []
    for hotspot in sorted(hotspots, key=lambda own: -own.r2):
        if locus := next((groups for groups in loci if hotspot.is_part_of(groups[0])), None):
            locus.append(hotspot)
        else:
            loci.append([hotspot])
    rows = []
    for groups in loci:
        hotspot, targets = groups[0], [*{gene: 0 for own in groups for gene in own.targets}]
        near = np.flatnonzero(may_regulate & (abs(profiles.predicted @ hotspot.calls) > LINKED))
        near = near[np.argsort(-abs(profiles.sources[near] @ hotspot.activity), kind="stable")]
        names = ", ".join(targets[:NAMED]), ", ".join(pick(genes, near[:NAMED]))
        rows.append((hotspot.variant, len(targets), *names, hotspot.r2))
    return {name: [row[i] for row in rows] for i, name in enumerate(COLUMNS)}
