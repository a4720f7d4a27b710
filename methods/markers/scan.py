"""What every search for markers starts with: quality control and a test of each variable."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from harness.association.classifier import Classifier
from harness.association.discrete import Variables
from harness.association.quality import EQUILIBRIUM, KEPT, STEPS, failed_steps
from harness.errors import Unsuitable, listing
from harness.model import Dataset, Markers
from harness.model.names import pick
from harness.stats.g_test import Tests

NOT_SNPS = "If the variables are not SNPs of an outbred population, set qc=false."


class Scan:
    def __init__(self, data: Dataset, *, qc: bool, **thresholds: Any) -> None:
        group = data.group
        assert group is not None
        sizes = (int((~group).sum()), int(group.sum()))
        if not min(sizes):
            raise Unsuitable(f"The samples are all {'controls' if sizes[0] else 'cases'}.")
        self.data, self.snps = data, qc and data.snps
        self.variables = variables = Variables.of(data, self.snps)
        self.outcome = variables.classes(~group, group)
        self.tables = variables.tables(self.outcome)
        self.notes = []
        if data.variant_names and data.phenotype_names:
            self.notes.append(f"Only variants were searched, not {listing(data.phenotype_names)}.")
        if variables.rounded:
            self.notes.append("Dosages were rounded to the nearest call.")
        if not self.snps:
            self.kept = np.ones(len(variables.names), bool)
            return
        if variables.recoded:
            raise Unsuitable(f"Not coded 0, 1 and 2: {listing(variables.recoded)}. {NOT_SNPS}")
        self.steps = failed_steps(self.tables, sizes, data, **thresholds)
        self.kept = self.steps == KEPT
        if np.count_nonzero(self.steps == EQUILIBRIUM) > len(self.steps) / 2:
            raise Unsuitable(f"Most variables fail the Hardy-Weinberg test. {NOT_SNPS}")
        if not self.kept.any():
            removed = self._counts()["removed"][1:]
            losses = ", ".join(f"{step} {count:,}" for step, count in zip(STEPS, removed))
            raise Unsuitable(f"Quality control removed every SNP: {losses}.")

    def markers(
        self, sets: Sequence[Sequence[int]], tests: Tests, notes: Iterable[str] = ()
    ) -> Markers:
        """The result for these sets of rows. Their members outscore every other variable."""
        names = self.variables.names
        evidence = np.where(self.kept & tests.reliable, tests.log_p / -math.log(10) + 0.0, np.nan)
        scores = evidence.copy()
        if members := list({row for rows in sets for row in rows}):
            scores[members] += np.nanmax(evidence)
        return Markers(
            [pick(names, np.sort(rows)) for rows in sets],
            names,
            scores,
            {"chi_square": tests.statistic, "df": tests.df, "minus_log10_p": evidence},
            Classifier(self.data, sorted(sets[0]) if sets else ()),
            extras={"qc": self._counts, "removed": self._removed} if self.snps else {},
            notes=(*self.notes, *notes),
        )

    def _counts(self) -> dict[str, Any]:
        removed = np.bincount(self.steps[~self.kept] + 1, minlength=len(STEPS) + 1)
        remaining = len(self.steps) - removed.cumsum()
        return {"step": ("read", *STEPS), "removed": removed, "remaining": remaining}

    def _removed(self) -> dict[str, Any]:
        rows = np.flatnonzero(~self.kept)
        return {"variant": pick(self.variables.names, rows), "step": pick(STEPS, self.steps[rows])}


def ranked(tests: Tests, rows: np.ndarray) -> np.ndarray:
    """These rows by rising p, then falling statistic. Equals up to rounding keep their order."""
    return rows[np.lexsort((-_rounded(tests.statistic[rows]), _rounded(tests.log_p[rows])))]


def _rounded(values: np.ndarray) -> np.ndarray:
    """To about ten significant digits."""
    fractions, exponents = np.frexp(values)
    return np.ldexp(fractions.round(10), exponents)
