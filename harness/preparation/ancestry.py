"""Principal components of ancestry as covariates."""

from __future__ import annotations

import numpy as np

from harness.association.sex import HAPLOID, on_chromosomes
from harness.errors import InputError, Unsuitable, listing
from harness.model import Dataset
from harness.model.chromosomes import label_ranks
from harness.model.names import numbered, pick
from harness.model.packed import CALL_VALUES
from harness.preparation.columns import with_covariates
from harness.preparation.relatives import unrelated, without_dependence
from harness.stats.imputation import centred_in
from harness.stats.kinship import close_pairs
from harness.stats.structure import FEWEST_VARIANTS, Components, components, pruned, spread_out
from harness.text import counted

MOST_VARIANTS = 30_000  # evenly spaced; a denser panel adds mostly linked variants
MOST_SAMPLES = 4_000  # that define the components; the others are projected onto them
MOST_ASKED = 100
SURVEYED = 1_000  # samples in which to judge each variant's frequency
CALL_RATE, LEAST_VARIANCE = 0.9, 0.045  # the latter is an allele frequency of 2.3% in a diploid
KINSHIP_VARIANTS = 4_000
KNOWN = 0.99  # the share of a component that the covariates explain, if it is among them already
BLOCK = 1_000


def component_count(setting: str | int | None) -> int | None:
    """The number of components that `--ancestry` asks for, or None for the significant ones."""
    text = str(setting).lower()
    if text not in ("auto", "none") and not (text.isdecimal() and int(text) <= MOST_ASKED):
        raise InputError(
            f"--ancestry must be auto, none or a number of components up to {MOST_ASKED}, "
            f"not {setting!r}."
        )
    return None if text == "auto" else 0 if text == "none" else int(text)


def with_ancestry(data: Dataset, notes: list[str], count: int | None) -> Dataset:
    """Add `count` components to the covariates, or else as many as are significant."""
    if data.ancestry_components or (data.ancestry_components == 0 and not count):
        return data
    genome = data.genome.replace(positions=data.positions, snps=data.snps) if data.genome else data
    data = data.replace(genome=None, ancestry_components=0)
    if count == 0:
        return data
    panel = Panel(genome)
    if (found := int(panel.unlinked.sum())) < max(FEWEST_VARIANTS, 2 * (count or 0)):
        if count:
            raise Unsuitable(
                f"--ancestry {count} needs {max(FEWEST_VARIANTS, 2 * count)} or more common, "
                f"unlinked variants from across the genome. These data have {found}."
            )
        return data
    unlinked = panel.rows[panel.unlinked]
    pairs = close_pairs(_values(genome, unlinked[spread_out(found, KINSHIP_VARIANTS)]))
    reference = unrelated(data.n, pairs)
    reference = reference[spread_out(len(reference), MOST_SAMPLES)]
    if count and 2 * count > len(reference):
        raise Unsuitable(
            f"--ancestry {count} is too many for {len(reference):,} unrelated samples."
        )
    scores, used = panel.scores(reference, count)
    data, kept = without_dependence(data, pairs, notes)
    scores = scores[kept]
    if not scores.shape[1]:
        return data
    return _with_covariates(data, (scores - scores.mean(axis=0)) / scores.std(axis=0), used, notes)


class Panel:
    """Common, well-called autosomal variants from across the genome, in its order."""

    def __init__(self, genome: Dataset) -> None:
        self.genome = genome
        self.rows, self.unlinked = np.empty(0, np.int64), np.empty(0, bool)
        if len(genome.variant_names) < FEWEST_VARIANTS or not genome.snps or genome.n < 10:
            return
        rows = np.flatnonzero(~on_chromosomes(genome, HAPLOID))
        if genome.positions is not None:
            loci = genome.positions.of(genome.variant_names)
            rows = rows[np.lexsort((loci.starts[rows], label_ranks(loci.chromosomes)[rows]))]
        if not len(rows):
            return
        samples = spread_out(genome.n, SURVEYED)
        share = _usable(_values(genome, rows[spread_out(len(rows), BLOCK)], samples)).mean()
        rows = rows[spread_out(len(rows), round(MOST_VARIANTS / max(share, 0.05)))]
        parts = []
        for part in _blocks(rows):
            values = _values(genome, part, samples)
            usable = _usable(values)
            parts.append((part[usable], _standardised(values[usable], slice(None))))
        self.rows, surveyed = map(np.concatenate, zip(*parts))
        self.unlinked = pruned(surveyed)

    def scores(self, reference: np.ndarray, count: int | None) -> tuple[np.ndarray, int]:
        """Every sample's scores on the reference samples' components, and the variants used."""
        if len(reference) < 10:
            return np.empty((self.genome.n, 0)), int(self.unlinked.sum())
        genotypes = np.empty((len(self.rows), len(reference)), np.float32)
        for part, block in zip(_blocks(self.rows), _blocks(genotypes)):
            block[:] = _standardised(_values(self.genome, part, reference), slice(None))
        found = components(genotypes, self.unlinked, count)
        return self._projected(found, reference), len(found.variants)

    def _projected(self, found: Components, reference: np.ndarray) -> np.ndarray:
        scores = np.zeros((self.genome.n, found.scores.shape[1]))
        if scores.size and len(reference) < len(scores):
            for part, weights in zip(_blocks(self.rows[found.variants]), _blocks(found.weights)):
                scores += _standardised(_values(self.genome, part), reference).T @ weights
        scores[reference] = found.scores
        return scores


def _blocks(array: np.ndarray) -> list[np.ndarray]:
    return [array[first : first + BLOCK] for first in range(0, len(array), BLOCK)]


def _values(genome: Dataset, rows: np.ndarray, samples: np.ndarray | None = None) -> np.ndarray:
    """A row for each of these variants, in single precision. `samples` are in ascending order."""
    chosen = slice(None) if samples is None or len(samples) == genome.n else samples
    if genome.packed is None:
        return np.ascontiguousarray(genome.columns[rows][:, chosen], np.float32)
    return CALL_VALUES.astype(np.float32).take(genome.packed.take(chosen, rows).calls())


def _variances(centred: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", centred, centred) / centred.shape[1]


def _standardised(values: np.ndarray, reference: np.ndarray | slice) -> np.ndarray:
    centred = centred_in(values, reference)
    centred /= np.sqrt(np.maximum(_variances(centred[:, reference]), LEAST_VARIANCE))[:, None]
    return centred


def _usable(values: np.ndarray) -> np.ndarray:
    """Where most calls are missing everywhere, the better half of the variants has to do."""
    called = 1 - np.isnan(values).mean(axis=1)
    common = _variances(centred_in(values, slice(None))) >= LEAST_VARIANCE
    return common & (called >= min(CALL_RATE, np.median(called)))


def _with_covariates(data: Dataset, scores: np.ndarray, used: int, notes: list[str]) -> Dataset:
    given = np.empty((data.n, 0)) if data.covariates is None else data.covariates
    design = np.column_stack([np.ones(data.n), given])
    new = np.var(scores - design @ np.linalg.lstsq(design, scores)[0], axis=0) > 1 - KNOWN
    found = f"{counted(scores.shape[1], 'principal component')} of ancestry"
    if not new.any():
        notes.append(
            f"The genotypes show {found}, but your covariates already account for that, so "
            "nothing was added."
        )
        return data
    names = pick(numbered("ancestry", scores.shape[1]), np.flatnonzero(new))
    notes.append(
        f"Found {found} in {used:,} unlinked variants, and added {listing(names)} to the "
        "covariates. To change this, give --ancestry none or a number."
    )
    return with_covariates(data, scores[:, new], names).replace(ancestry_components=len(names))
