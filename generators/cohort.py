"""`data=cohort`: a case-control cohort in which four linked SNPs cause a rare disease."""

from __future__ import annotations

import math
from functools import lru_cache, partial

import numpy as np
from scipy.special import expit

from harness.errors import InputError
from harness.limits import require_memory
from harness.model import Dataset, PackedGenotypes, Positions
from harness.model.markers import MarkerTruth
from harness.model.names import numbered, pick
from harness.model.packed import pack
from harness.stats.jit import kernel

from .haplotypes import genotype_chunks, linked_genotypes

LOCUS = 40  # the first SNPs form one block, and the next is a perfect proxy
CAUSES, PROXIED = np.array([5, 15, 25, 35]), 15
CAUSE_FREQUENCIES, LOG_ODDS = np.array([0.25, 0.3, 0.35, 0.4]), np.array([1.1, 0.8, 0.65, 0.55])
INTERCEPT, SECOND_INTERCEPT, SECOND_EFFECT = -5.39, -4.88, 0.6  # each gives 1% prevalence
SECOND_SIZE = np.array([1146, 1078]) / 2044  # cases and controls, per sample of the first cohort
BLOCK_LENGTH = 20
CHROMOSOMES, SPACING = 22, 6000
ALLELES = np.array([["A", "G"], ["G", "A"], ["C", "T"], ["T", "C"], ["A", "C"], ["T", "G"]], object)

# Kinds of SNP, and the share of calls that each loses outside and inside the hidden batch.
CLEAN, BATCHED, PATCHY, UNCALLED, RARE, INBRED = range(6)
LOSSES = np.array([[0, 0], [0.002, 0.03], [0.002, 0.002], [0.1, 0.1], [0, 0], [0, 0]])
BATCHED_SHARE, PATCHY_SHARE = 0.035, 0.655
IN_BATCH = np.array([0.03, 0.95])  # of controls and of cases
RARE_FREQUENCY, INBREEDING = 0.003, 0.5


def cohort(
    rng: np.random.Generator,
    *,
    n: int,
    case_share: float,
    snps: int,
    effect: float,
    missingness: bool,
    decoys: float,
    held_out: int,
) -> tuple[Dataset, MarkerTruth]:
    population = Population(rng, snps, missingness, decoys)
    seeds = rng.integers(2**63, size=3).tolist()
    data = population.sample(seeds[0], "S", *_split(n, case_share), INTERCEPT, effect)
    cohorts = {"second_cohort": partial(population.second_cohort, seeds[2], n, effect)}
    if held_out:
        sizes = _split(held_out, case_share)
        cohorts["held_out"] = partial(population.sample, seeds[1], "H", *sizes, INTERCEPT, effect)
    boundaries = (CAUSES, np.where(CAUSES == PROXIED, LOCUS, CAUSES)) if effect else ()
    sets = [pick(data.variant_names, np.sort(rows)) for rows in boundaries]
    return data, MarkerTruth(sets=sets, training=data, cohorts=cohorts)


def check(*, n: int, case_share: float, snps: int, held_out: int) -> None:
    require_memory((n + held_out) * snps / 4, f"data.n={n:,} with {snps:,} SNPs")
    for key, size in (("n", n), ("held_out", held_out)):
        if size and min(_split(size, case_share)) < 2:
            raise InputError(
                f"data.{key}={size} with data.case_share={case_share} gives fewer than two "
                "cases or controls."
            )


class Population:
    """The SNPs, as every cohort shares them."""

    def __init__(self, rng: np.random.Generator, snps: int, missing: bool, decoys: float) -> None:
        others = np.array([BATCHED_SHARE, PATCHY_SHARE]) * missing * (1 - decoys)
        shares = [max(1 - others.sum() - decoys, 0), *others, *[decoys / 3] * 3]
        self.kinds = rng.choice(len(shares), snps, p=shares)
        self.kinds[: LOCUS + 1] = CLEAN
        self.frequencies = rng.uniform(0.05, 0.5, snps)
        self.frequencies[CAUSES] = CAUSE_FREQUENCIES
        self.frequencies[self.kinds == RARE] = RARE_FREQUENCY
        self.starts = rng.random(snps) < 1 / BLOCK_LENGTH
        self.starts[: LOCUS + 1] = False
        self.alleles = ALLELES[rng.integers(len(ALLELES), size=snps)]
        self.positions = _positions(snps)

    def sample(
        self,
        seed: int,
        prefix: str,
        cases: int,
        controls: int,
        intercept: float,
        effect: float,
        batch: bool = True,
    ) -> Dataset:
        rng, n = np.random.default_rng(seed), cases + controls
        group = rng.permutation(n) < cases
        codes = np.empty((len(self.kinds), (n + 3) // 4), np.uint8)
        codes[:LOCUS] = pack(self._locus(rng, group, intercept, effect))
        codes[LOCUS] = codes[PROXIED]
        first = LOCUS + 1
        for calls in genotype_chunks(rng, n, self.frequencies[first:], self.starts[first:]):
            for row in np.flatnonzero(self.kinds[first : first + len(calls)] == INBRED):
                homozygous = 2 * (rng.random(n) < self.frequencies[first + row])
                calls[row] = np.where(rng.random(n) < INBREEDING, homozygous, calls[row])
            codes[first : first + len(calls)] = pack(calls)
            first += len(calls)
        in_batch = (rng.random(n) < IN_BATCH[group.astype(int)]) & batch
        for losses, samples in zip(LOSSES.T, (~in_batch, in_batch)):
            _lose_calls(rng, codes, losses[self.kinds], np.flatnonzero(samples))
        for array in (group, self.alleles):
            array.setflags(write=False)
        return Dataset.from_columns(
            np.empty((0, n)),
            self.positions.names,
            (),
            packed=PackedGenotypes.whole(codes, n),
            sample_names=numbered(prefix, n),
            group=group,
            alleles=self.alleles,
            positions=self.positions,
        )

    def second_cohort(self, seed: int, n: int, effect: float) -> Dataset:
        """Weaker effects, no proxy and no batch. Every other SNP counts its other allele."""
        cases, controls = np.maximum(SECOND_SIZE * n, 2).round().astype(int).tolist()
        effect *= SECOND_EFFECT
        data = self.sample(seed, "E", cases, controls, SECOND_INTERCEPT, effect, batch=False)
        assert data.packed is not None
        codes, alleles = data.packed.codes.copy(), self.alleles.copy()
        swapped = codes[1::2]
        swapped ^= 3 * (~(swapped ^ swapped >> 1) & 0x55)  # the homozygotes are 00 and 11
        swapped[:, -1] &= 0xFF >> 2 * (-data.n % 4)
        alleles[1::2] = self.alleles[1::2, ::-1]
        data = data.replace(packed=PackedGenotypes.whole(codes, data.n), alleles=alleles)
        return data.select(data.variant_names[:LOCUS] + data.variant_names[LOCUS + 1 :])

    def _locus(
        self, rng: np.random.Generator, group: np.ndarray, intercept: float, effect: float
    ) -> np.ndarray:
        """Draw people from the population until there are enough cases and controls."""
        calls = np.empty((LOCUS, len(group)), np.uint8)
        vacant = [np.flatnonzero(~group), np.flatnonzero(group)]
        while any(map(len, vacant)):
            people = linked_genotypes(rng, 8192, self.frequencies[:LOCUS], self.starts[:LOCUS])
            excess = people[CAUSES] - 2 * CAUSE_FREQUENCIES[:, None]
            ill = rng.random(people.shape[1]) < expit(intercept + effect * LOG_ODDS @ excess)
            for kind, places in enumerate(vacant):
                found = np.flatnonzero(ill == kind)[: len(places)]
                calls[:, places[: len(found)]] = people[:, found]
                vacant[kind] = places[len(found) :]
        return calls


def _split(n: int, case_share: float) -> tuple[int, int]:
    cases = round(n * case_share)
    return cases, n - cases


@lru_cache(maxsize=1)
def _positions(snps: int) -> Positions:
    length = max(math.ceil(snps / CHROMOSOMES), LOCUS + 1)
    chromosomes, places = np.divmod(np.arange(snps), length)
    bases = (places + 1) * SPACING
    labels = np.array(numbered("", CHROMOSOMES))
    return Positions(numbered("snp", snps), labels[chromosomes], bases, bases)


@kernel
def _lose_calls(
    rng: np.random.Generator, codes: np.ndarray, rates: np.ndarray, samples: np.ndarray
) -> None:
    """Each of these samples loses each SNP's call at that SNP's rate."""
    for row in range(len(codes)):
        if rates[row] > 0:
            scale = -1 / math.log1p(-rates[row])  # of the gaps between losses
            place = int(rng.standard_exponential() * scale)
            while place < len(samples):
                byte, shift = samples[place] // 4, 2 * (samples[place] % 4)
                codes[row, byte] = codes[row, byte] & ~(3 << shift) | 1 << shift
                place += 1 + int(rng.standard_exponential() * scale)
