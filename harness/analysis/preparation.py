"""Decide which steps of preparation a method's data need."""

from __future__ import annotations

from dataclasses import dataclass

from harness.errors import InputError
from harness.model import Dataset
from harness.model import preparation as steps
from harness.plugins.plugin import Plugin


@dataclass(frozen=True)
class Preparation:
    inverse_normal: bool = False
    cis_window: int = steps.CIS_WINDOW
    all_variants: bool = False

    def apply(self, data: Dataset, method: Plugin) -> tuple[Dataset, list[str]]:
        """The data for this method, and a sentence on each thing done to them."""
        traits, notes = method.traits, list[str]()
        inputs = inputs_of(method)
        genotypes = bool(data.variant_names) and ("genotypes" in inputs or not method.built_in)
        data = steps.complete_covariates(data, notes)
        if self.inverse_normal:
            data = steps.inverse_normal(data, notes)
        selects = "positions" in inputs or traits.get("task", "network") != "network"
        if genotypes and not (selects or self.all_variants) and _has_loci(data):
            data = steps.lead_variants(data, notes, self.cis_window)
        tolerant = {"missing", "missing_genotypes"} & {*traits.get("tolerates", ())}
        if genotypes and not tolerant:
            data = steps.fill_genotypes(data, notes)
        if data.covariates is not None and "covariates" not in inputs:
            if not data.phenotype_names or traits.get("task") == "markers":
                raise InputError(f"{method.name} cannot adjust for covariates.")
            discrete = traits.get("discrete_genotypes", False)
            data = steps.regress_out(data, notes, genotypes and not discrete)
        return data, notes


def inputs_of(method: Plugin) -> set[str]:
    """The fields of a Dataset that it declares."""
    return {*method.traits.get("uses", ()), *"|".join(method.traits.get("needs", ())).split("|")}


def _has_loci(data: Dataset) -> bool:
    """Whether cis variants are to be found: not given, and both genes and variants are placed."""
    if data.instruments or data.positions is None or not data.phenotype_names:
        return False
    kinds = (data.phenotype_names, data.variant_names)
    return all((data.positions.of(names).chromosomes != "").any() for names in kinds)
