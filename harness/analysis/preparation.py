"""Decide which steps of preparation a method's data need."""

from __future__ import annotations

from dataclasses import dataclass

from harness.errors import InputError
from harness.model import Correlations, Dataset
from harness.plugins.plugin import Plugin
from harness.plugins.suitability import is_packed_cohort
from harness.preparation import steps


@dataclass(frozen=True)
class Preparation:
    inverse_normal: bool = False
    cis_window: int = steps.CIS_WINDOW
    all_variants: bool = False

    def apply(self, data: Dataset, method: Plugin) -> tuple[Dataset, list[str]]:
        """The data for this method, and a sentence on each thing done to them."""
        if isinstance(data, Correlations):
            return data, []
        traits, notes = method.traits, list[str]()
        inputs = inputs_of(method)
        genotypes = bool(data.variant_names) and ("genotypes" in inputs or not method.built_in)
        data = steps.complete_covariates(data, notes)
        if self.inverse_normal:
            data = steps.inverse_normal(data, notes)
        selects = "positions" in inputs or traits.get("task", "network") != "network"
        thinned = genotypes and not (selects or self.all_variants)
        if thinned and steps.has_loci(data):
            data = steps.lead_variants(data, notes, self.cis_window)
        elif thinned and data.instruments and len(data.variant_names) > max(data.n, 1000):
            data = steps.instruments_alone(data, notes)
        else:
            thinned = False
        tolerated = {*traits.get("tolerates", ())}
        if (
            genotypes
            and tolerated.isdisjoint(("missing", "missing_genotypes"))
            and not is_packed_cohort(data)
        ):
            data = steps.fill_genotypes(data, notes)
        if thinned and tolerated.isdisjoint(("duplicate", "duplicate_genotypes")):
            data = steps.merge_twins(data, notes)
        if data.covariates is not None and "covariates" not in inputs:
            if not data.phenotype_names or traits.get("task") == "markers":
                raise InputError(f"{method.name} cannot adjust for covariates.")
            discrete = traits.get("discrete_genotypes", False)
            data = steps.regress_out(data, notes, genotypes and not discrete)
        return data, notes


def inputs_of(method: Plugin) -> set[str]:
    """The fields of a Dataset that it declares."""
    return {*method.traits.get("uses", ()), *"|".join(method.traits.get("needs", ())).split("|")}
