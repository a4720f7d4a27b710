"""The links that may point at a gene, each a column of one correlation matrix.

A regulator's inherited part is the fit of its expression on its own variants. It reaches a target
in at most one of three ways, and a variant may also reach a target directly:

    plain       the target follows the regulator
    split       the target follows the regulator and, with a slope of its own, the inherited part
    confounded  the target follows only what is not inherited: this is no edge

Links are numbered in that order, the variants last. The anchored genes come first, and then the
others with instruments, so a link's regulator is its place within its kind.
"""

import math
from typing import NamedTuple

import numpy as np

from harness.limits import require_memory
from harness.model import Dataset
from harness.stats.correlation import standardised
from harness.stats.imputation import mean_filled
from harness.stats.jit import inline_kernel, vector_kernel
from harness.stats.ranks import normal_scores
from harness.stats.vectors import dot

ALIASED = 1e-4  # a column with less of its variance left repeats the others
MOST_CIS = 8  # variants in an inherited part
ANCHORED = 6.0  # the strength at which an inherited part is taken to be real
VARIANTS_PER_GENE, SPARE_VARIANTS = 3, 50  # past these, only the most telling variants are kept


class Links(NamedTuple):
    correlation: np.ndarray  # a split link's column is the inherited part
    n: int
    genes: int
    splits: int  # the genes with instruments, which have split links
    anchors: int  # the genes with a real inherited part, which have confounded links
    cis: np.ndarray  # gene by variant
    cis_listed: int  # how many such pairs there were before any variant was left out
    variants_listed: int
    shared: np.ndarray  # [target, regulator]: the inherited part uses one of the target's variants
    strength: np.ndarray  # of each gene's inherited part: its z², net of selection
    fits: np.ndarray  # each gene's correlation with its inherited part


class Source(NamedTuple):
    """Where the links' genes and variants lie in the data set."""

    genes: np.ndarray
    variants: np.ndarray


@inline_kernel
def regulator(links: Links, link: int) -> int:
    """The gene that a link starts from, or -1 for a variant."""
    past = link - links.genes - links.splits
    if past >= 0:
        return past if past < links.anchors else -1
    return link - links.genes if link >= links.genes else link


@inline_kernel
def is_split(links: Links, link: int) -> bool:
    return links.genes <= link < links.genes + links.splits


def links_of(data: Dataset) -> tuple[Links, Source]:
    """Columns are sorted by their values alone, so the data set's order cannot matter."""
    count, n = len(data.variant_names), data.effective_n
    width = len(data.phenotype_names) + data.n
    require_memory(16 * count * width, f"mrorder on {count:,} variants")
    genes = standardised(normal_scores(data.columns[count:]))
    variants = standardised(mean_filled(data.columns[:count]))
    association = ((genes @ variants.T) ** 2).round(12)  # so that repeated columns tie
    strongest = association.max(axis=0)
    if data.instruments:
        cis = _listed(data)
        candidates, choices = cis, cis.sum(axis=1)
    else:  # a variant can belong only to the gene that it explains best
        cis = np.zeros(association.shape, bool)
        candidates, choices = association == strongest, np.full(len(genes), count)
    inherited, used, strength = _inherited_parts(genes, variants, candidates, choices, n)
    anchored = strength > ANCHORED
    split = (used & cis).any(axis=1)

    ranked = np.lexsort((_signature(genes), ~split, ~anchored))
    chosen = used.any(axis=0)
    most = max(chosen.sum(), VARIANTS_PER_GENE * len(genes) + SPARE_VARIANTS)
    kept = np.lexsort((_signature(variants), -strongest, ~chosen))[:most]
    splits, anchors = ranked[: split.sum()], ranked[: anchored.sum()]
    size = len(genes) + len(splits) + len(anchors) + len(kept)
    require_memory(4 * size * (size + 4 * len(genes)), f"mrorder on {len(genes):,} genes")
    fits = np.einsum("ij,ij->i", genes, inherited)
    rest = standardised(genes[anchors] - fits[anchors, None] * inherited[anchors])
    parts = genes[ranked], inherited[splits], rest, variants[kept]
    columns = np.concatenate(parts, dtype=np.float32)
    kept_cis = cis[ranked][:, kept]
    shared = kept_cis.astype(np.float32) @ used[ranked][:, kept].T.astype(np.float32) > 0
    links = Links(
        columns @ columns.T,
        n,
        len(genes),
        len(splits),
        len(anchors),
        np.ascontiguousarray(kept_cis),
        int(cis.sum()),
        count,
        shared,
        strength[ranked],
        fits[ranked],
    )
    return links, Source(ranked, kept)


def _listed(data: Dataset) -> np.ndarray:
    assert data.instruments is not None
    column = {name: index for index, name in enumerate(data.variant_names)}
    cis = np.zeros((len(data.phenotype_names), len(column)), bool)
    for gene, name in enumerate(data.phenotype_names):
        for variant in data.instruments.get(name, ()):
            cis[gene, column[variant]] = True
    return cis


@vector_kernel
def _signature(units: np.ndarray) -> np.ndarray:
    """A number per row that neither its name, its unit nor its sign can change."""
    signature = np.empty(len(units))
    for row in range(len(units)):
        total = 0.0
        for i in range(units.shape[1]):
            total += units[row, i] * math.sqrt(i)
        signature[row] = abs(total)
    return signature


@vector_kernel
def _inherited_parts(
    genes: np.ndarray, variants: np.ndarray, candidates: np.ndarray, choices: np.ndarray, n: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Forward selection: each gene's fit at length 1, the variants used, and their net z².

    The best candidate is always used, since it may change what the gene does and not its level.
    """
    samples = genes.shape[1]
    inherited, strength = np.zeros(genes.shape), np.zeros(len(genes))
    used = np.zeros(candidates.shape, np.bool_)
    basis = np.empty((MOST_CIS, samples))
    pool = np.empty(len(variants), np.int64)
    covariance, variance = np.empty(len(variants)), np.empty(len(variants))
    for gene in range(len(genes)):
        size = 0
        for variant in range(len(variants)):
            if candidates[gene, variant]:
                pool[size], variance[size] = variant, 1.0
                covariance[size] = dot(variants[variant], genes[gene])
                size += 1
        left, price = 1.0, 2 * math.log(max(choices[gene], 1))
        for step in range(MOST_CIS):
            best, gain = -1, 0.0
            for i in range(size):
                if variance[i] > ALIASED and covariance[i] ** 2 > gain * variance[i]:
                    best, gain = i, covariance[i] ** 2 / variance[i]
            net = (n - 2 - step) * gain / max(left - gain, ALIASED) - price
            if best < 0 or (step > 0 and net <= 0):
                break
            used[gene, pool[best]] = True
            strength[gene] += net
            left -= gain
            direction, scale = basis[step], 1 / math.sqrt(variance[best])
            for i in range(samples):
                direction[i] = variants[pool[best], i] * scale
            for earlier in range(step):
                overlap = dot(direction, basis[earlier])
                for i in range(samples):
                    direction[i] -= overlap * basis[earlier, i]
            slope = covariance[best] * scale
            for i in range(samples):
                inherited[gene, i] += slope * direction[i]
            for i in range(size):
                overlap = dot(direction, variants[pool[i]])
                covariance[i] -= slope * overlap
                variance[i] -= overlap * overlap
        length = math.sqrt(dot(inherited[gene], inherited[gene]))
        for i in range(samples if length else 0):
            inherited[gene, i] /= length
    return inherited, used, strength
