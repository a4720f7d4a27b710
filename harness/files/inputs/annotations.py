"""The files about genes and variants, with their names spelled as the data spell them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from harness.errors import InputError, listing
from harness.files.inputs.flags import Inputs
from harness.files.instruments import read_instruments
from harness.files.loci import joined, read_positions
from harness.files.pairs import read_groups, read_interactome
from harness.model import Dataset, Positions
from harness.model.chromosomes import distinct_labels
from harness.model.names import Distinct, among, pick, repeats, respelled

Groups = Mapping[str, tuple[str, ...]]


class Annotations:
    def __init__(self, inputs: Inputs, notes: list[str]) -> None:
        self.inputs, self.notes = inputs, notes
        self.positions = [read_positions(file) for file in inputs.positions]
        self.instruments: Groups = {}
        if inputs.instruments:
            self.instruments = read_instruments(inputs.instruments, notes)

    @property
    def names(self) -> list[str]:
        return [*names_in(self.instruments), *(n for part in self.positions for n in part.names)]

    def of(
        self, genes: Sequence[str], variants: Sequence[str], own: list[Positions]
    ) -> dict[str, Any]:
        """As a Dataset takes them. `own` are the positions that the data's files brought."""
        inputs, fields = self.inputs, dict[str, Any]()
        if gene := inputs.knockout:
            fields["knockout"] = respelled([gene], genes).get(gene, gene)
        if self.instruments:
            fields["instruments"] = self._instruments(genes, variants)
        if own or self.positions:
            fields["positions"] = self._positions(genes, variants, own)
        if inputs.interactome:
            pairs = read_interactome(inputs.interactome)
            ours = respelled((name for pair in pairs for name in pair), genes)
            fields["interactome"] = [(ours.get(a, a), ours.get(b, b)) for a, b in pairs]
        if inputs.modules:
            modules = read_groups(inputs.modules, "module", "gene")
            ours = shared_names(members_of(modules), genes, inputs.modules, "gene")
            kept = {name: tuple(ours[g] for g in own if g in ours) for name, own in modules.items()}
            fields["modules"] = {name: own for name, own in kept.items() if own}
        return fields

    def note_unplaced(self, data: Dataset) -> None:
        """Name the genes that can have no cis variant, because of where the files put them."""
        positions, genes = data.positions, data.phenotype_names
        if positions is None or data.instruments or not (genes and data.variant_names):
            return
        of_genes, of_variants = (
            positions.of(own).chromosomes for own in (genes, data.variant_names)
        )
        wanted, covered = (distinct_labels(own) - {""} for own in (of_genes, of_variants))
        if self.positions and covered and not wanted:
            self.notes.append("--positions places none of the genes, so none has a cis variant.")
        if not (wanted and covered):
            return
        if lost := listing(pick(genes, np.flatnonzero(of_genes == ""))):
            self.notes.append(f"These genes have no position, and so no cis variant: {lost}.")
        if bare := sorted(wanted - covered):
            self.notes.append(
                f"These chromosomes have genes but no variants: {listing(bare)}. The variants "
                f"lie on {listing(sorted(covered, key=lambda name: (len(name), name)), 30)}."
            )

    def _instruments(self, genes: Sequence[str], variants: Sequence[str]) -> Groups:
        path, listed = self.inputs.instruments, self.instruments
        our_gene = shared_names(list(listed), genes, path, "gene")
        our_variant = shared_names(members_of(listed), variants, path, "variant")
        kept = {
            our_gene[gene]: tuple(our_variant[name] for name in own if name in our_variant)
            for gene, own in listed.items()
            if gene in our_gene
        }
        kept = {gene: own for gene, own in kept.items() if own}
        note = f"{path} gives instruments for {len(kept):,} of {len(genes):,} genes."
        wanted = [name for gene in listed if gene in our_gene for name in listed[gene]]
        if absent := [name for name in wanted if name not in our_variant]:
            note += f" It also lists variants that are not among those used: {listing(absent, 3)}."
        self.notes.append(note)
        return kept

    def _positions(
        self, genes: Sequence[str], variants: Sequence[str], own: list[Positions]
    ) -> Positions:
        given = self.positions
        if given:
            listed = [name for part in given for name in part.names]
            if isinstance(variants, Distinct) and len(variants) > 2 * len(listed):
                # The genome brings its positions, and a short list names few of its variants.
                variants = pick(variants, np.flatnonzero(among(variants, listed)))
            known, what = (*genes, *variants), "gene or variant"
            file = self.inputs.positions[0]
            ours = shared_names(listed, known, file, what)
            given = [replace(p, names=tuple(ours.get(n, n) for n in p.names)) for p in given]
        parts = self._on_one_scale([*own, *given], bool(genes))
        tables = [part for part in parts if not isinstance(part.names, Distinct)]
        repeated = {name for part in tables for name in repeats(part.names)}
        kinds = (genes, variants) if repeated else ()
        if names := [
            kind[k] for kind in kinds for k in np.flatnonzero(among(kind, repeated)).tolist()
        ]:
            self.notes.append(
                f"These names have more than one position: {listing(names)}. A variant counts as "
                "cis to a gene if it lies near any of the gene's positions."
            )
        return joined(parts)

    def _on_one_scale(self, parts: list[Positions], genes: bool) -> list[Positions]:
        """Centimorgans cannot be turned into bases, so a genetic map gives way to a physical."""
        physical = [part for part in parts if not part.genetic]
        if not physical and len(parts) > 1:
            self.notes.append("All positions are in cM, so a window of 1 Mb stands for 1 cM.")
        if not physical or len(physical) == len(parts):
            return parts
        placed = {name for part in physical for name in part.names}
        for part in parts:
            if part.genetic and genes and not self.instruments and placed.isdisjoint(part.names):
                problem = (
                    f"The positions of {listing(part.names, 3)} are in cM, and cannot be compared "
                    "with the others, which are in bases. To find cis variants, give all "
                    "positions in bases or Mb with --positions, or list the cis variants with "
                    "--instruments."
                )
                if self.positions:
                    raise InputError(problem)
                self.notes.append(problem)
        return physical


def members_of(groups: Groups) -> list[str]:
    return [name for members in groups.values() for name in members]


def names_in(groups: Groups) -> list[str]:
    return [*groups, *members_of(groups)]


def shared_names(
    names: Sequence[str], ours: Sequence[str], path: object, what: str
) -> dict[str, str]:
    if not (spelling := respelled(names, ours)):
        raise InputError(
            f"{path} and the data share no {what}: it has {listing(names, 3)}; "
            f"the data have {listing(ours, 3) or 'none'}."
        )
    return spelling
