"""Markers in a cross, in an outbred population or from a real cohort."""

from typing import NamedTuple

import numpy as np

from harness.model import Positions
from harness.model.names import numbered

from ..genotypes import common_stretches
from ..haplotypes import linked_genotypes
from .design import Design

LOCUS = 5  # neighbouring markers. A gene lies in the middle of a locus, and so do its variants.
MARKER_GAP, GENE_LENGTH = 5_000, 1_500
# Budding yeast has 16 chromosomes, 12 Mb in all, and about 45 crossovers in each segregant.
CROSS_CHROMOSOMES, CROSS_LOCI, CROSSOVERS_A_BASE = 16, 480, 45 / 12e6
AUTOSOMES, LOCUS_GAP = 22, 3_000_000
FREQUENCIES = 0.1, 0.5


class Genome(NamedTuple):
    calls: np.ndarray  # a row per marker, locus by locus
    markers: Positions
    ancestry: np.ndarray  # each individual's population

    def homes(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """The middle markers of random loci. Genes that share a locus share their cis variants."""
        return rng.integers(len(self.calls) // LOCUS, size=count) * LOCUS + LOCUS // 2

    def positions(self, genes: tuple[str, ...], homes: np.ndarray) -> Positions:
        markers = self.markers
        return Positions(
            markers.names + genes,
            np.concatenate([markers.chromosomes, markers.chromosomes[homes]]),
            np.concatenate([markers.starts, markers.starts[homes]]),
            np.concatenate([markers.ends, markers.starts[homes] + GENE_LENGTH]),
        )


def draw_genome(rng: np.random.Generator, design: Design, n: int, genes: int) -> Genome | None:
    one_population = np.zeros(n, np.int64)
    if design.genotypes:
        calls, names = common_stretches(design.genotypes, rng, n, genes, LOCUS)
        return Genome(calls, _spaced(names, AUTOSOMES, LOCUS_GAP), one_population)
    if design.population == "cross":
        names = numbered("M", CROSS_LOCI * LOCUS)
        markers = _spaced(names, CROSS_CHROMOSOMES, LOCUS * MARKER_GAP)
        return Genome(_segregants(rng, n, markers), markers, one_population)
    if design.population == "outbred":
        markers = _spaced(numbered("snp", genes * LOCUS), AUTOSOMES, LOCUS_GAP)
        ancestry = np.arange(n) * design.ancestries // n
        return Genome(_outbred(rng, ancestry, genes, design.stratification), markers, ancestry)
    return None


def _spaced(names: tuple[str, ...], chromosomes: int, locus_gap: int) -> Positions:
    """Loci at even distances, filling one chromosome after another."""
    locus, within = np.divmod(np.arange(len(names)), LOCUS)
    chromosome, slot = np.divmod(locus, -(-len(names) // (LOCUS * chromosomes)))
    places = slot * locus_gap + (within + 1) * MARKER_GAP
    return Positions(names, (chromosome + 1).astype(str), places, places)


def _segregants(rng: np.random.Generator, n: int, markers: Positions) -> np.ndarray:
    """Haploid offspring of two parents, coded 0 and 1, with Haldane's rate of recombination."""
    switch = np.full(len(markers.names), (1 - np.exp(-2 * CROSSOVERS_A_BASE * MARKER_GAP)) / 2)
    switch[markers.chromosomes != np.roll(markers.chromosomes, 1)] = 0.5
    switches = rng.random((len(switch), n), np.float32) < switch[:, None]
    return np.logical_xor.accumulate(switches).astype(np.uint8)


def _outbred(rng: np.random.Generator, ancestry: np.ndarray, loci: int, fst: float) -> np.ndarray:
    """Each locus is a short block of linkage. Populations differ as in Balding and Nichols."""
    shared = rng.uniform(*FREQUENCIES, loci * LOCUS)
    starts = np.arange(len(shared)) % LOCUS == 0
    populations = []
    for size in np.unique_counts(ancestry).counts:
        own = rng.beta(shared * (1 / fst - 1), (1 - shared) * (1 / fst - 1)) if fst else shared
        populations.append(linked_genotypes(rng, size, own, starts))
    return np.hstack(populations)
