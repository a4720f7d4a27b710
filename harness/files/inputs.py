"""A user's files as one Dataset."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from harness.errors import InputError, listing, unknown
from harness.files.codings import (
    genotypes_of,
    group_of,
    lettered_columns,
    look_for_variants,
)
from harness.files.covariates import covariates_of
from harness.files.genotypes import Genotypes, is_genotype_file, read_genotypes
from harness.files.loci import joined, read_positions
from harness.files.matching import keyed, match_samples, orient, respelled, sample_names
from harness.files.matrices import Matrix, read_matrix
from harness.files.pairs import read_groups, read_interactome
from harness.model import Dataset, Positions
from harness.model.alleles import NO_ALLELE
from harness.model.names import locate, pick, unique_names
from harness.terminal import warn

TABLES = ("phenotypes", "genotypes", "covariates", "samples")
Groups = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Inputs:
    """The INPUTS of `infer`, under their flags' names."""

    phenotypes: Path | None = None
    genotypes: Path | None = None
    covariates: Path | None = None  # or the names of columns, with commas between them
    samples: Path | None = None
    instruments: Path | None = None
    interactome: Path | None = None
    modules: Path | None = None
    positions: Sequence[Path] = ()
    variants: Sequence[str] = ()
    only: Sequence[str] = ()
    group: str | None = None
    knockout: str | None = None
    samples_in: str | None = None  # rows or columns
    scale: str = "auto"  # of the phenotypes
    use_status: bool = False  # a .fam file's status is the group, unless `group` is given

    @property
    def files(self) -> Iterator[Path]:
        given = vars(self) | ({"covariates": None} if self.covariate_columns else {})
        yield from (value for value in given.values() if isinstance(value, Path))
        yield from self.positions

    @property
    def covariate_columns(self) -> list[str]:
        """The columns that `covariates` names, if it is not a file."""
        if self.covariates is None or self.covariates.is_file():
            return []
        return [name.strip() for name in str(self.covariates).split(",") if name.strip()]


def read_inputs(
    inputs: Inputs, sets: Groups | None = None, genes: Collection[str] = ()
) -> tuple[Dataset, list[str]]:
    """The data, and a sentence on each thing done to read them.

    With `sets`, only their columns are used. `genes` are names that may settle an orientation.
    """
    if not (inputs.phenotypes or inputs.genotypes):
        raise InputError("Give the data: --phenotypes FILE, --genotypes FILE or both.")
    if inputs.samples and not (inputs.group or inputs.covariate_columns):
        raise InputError(
            "--samples needs --group COLUMN or --covariates COLUMN,COLUMN, to say which of its "
            "columns to use."
        )
    return _Reader(inputs, sets or {}).read(genes)


def read_data(**inputs: Any) -> Dataset:
    """Files named as the flags of `infer` name them. What was done to read them is printed."""
    for key, value in inputs.items():
        if key == "positions":
            inputs[key] = [*map(Path, [value] if isinstance(value, str | Path) else value)]
        elif key == "covariates" and isinstance(value, list | tuple):
            inputs[key] = Path(",".join(value))
        elif key in (*TABLES, "instruments", "interactome", "modules") and value is not None:
            inputs[key] = Path(value)
    inputs.setdefault("use_status", not inputs.get("phenotypes"))
    data, notes = read_inputs(Inputs(**inputs))
    warn("\n".join(notes))
    return data


class _Reader:
    def __init__(self, inputs: Inputs, sets: Groups) -> None:
        self.inputs, self.sets = inputs, sets
        self.notes: list[str] = []
        self.tables: dict[str, Matrix] = {}  # with samples in rows, once oriented
        self.cohort: Dataset | None = None  # genotypes in a format of their own
        self.status: np.ndarray | None = None  # from a .fam file
        self.all_genes: Dataset | None = None  # where only some are chosen
        self.positions = [read_positions(file) for file in inputs.positions]
        self.instruments: Groups = {}
        if inputs.instruments:
            self.instruments = read_groups(inputs.instruments, "gene", "variant")

    def read(self, genes: Collection[str]) -> tuple[Dataset, list[str]]:
        self._open(genes)
        fields: dict[str, Any] = {"sample_names": self._align()}
        group = self._group() if self.inputs.group else None
        if group is None and self.inputs.use_status:
            group = self.status
        if self.inputs.covariates:
            fields["covariates"] = self._covariates()
        traits, calls = self._columns()
        if traits:
            advice = " Name a column of groups with --group, or choose the columns with --only."
            fields |= {"phenotypes": traits.numbers(advice), "phenotype_names": traits.columns}
        if calls:
            fields |= {"genotypes": calls.values, "variant_names": calls.columns}
            if calls.alleles:
                fields["alleles"] = [
                    calls.alleles.get(name, (NO_ALLELE,) * 2) for name in calls.columns
                ]
        elif cohort := self.cohort:
            fields |= {"genotypes": cohort.packed or cohort.genotypes, "alleles": cohort.alleles}
            fields |= {"variant_names": cohort.variant_names, "sex": cohort.sex}
        if group is not None:
            fields["group"] = group == 1
        names = fields.get("phenotype_names", ()), fields.get("variant_names", ())
        data = Dataset(**fields, **self._annotations(*names), scale=self.inputs.scale)
        data.all_genes = self.all_genes
        if group is not None and (unknowns := np.isnan(group)).any():
            self.notes.append(f"Left out {unknowns.sum():,} samples that are in neither group.")
            data = data.take(~unknowns)
        return data, self.notes

    def _open(self, genes: Collection[str]) -> None:
        inputs = self.inputs
        paths = {key: path for key in TABLES if (path := getattr(inputs, key))}
        if inputs.covariate_columns:
            del paths["covariates"]
        own_format = None
        if inputs.genotypes and is_genotype_file(inputs.genotypes):
            own_format = read_genotypes(paths.pop("genotypes"))
        read = keyed({path: read_matrix(path) for path in dict.fromkeys(paths.values())})
        mentioned = {*inputs.variants, *inputs.only, *genes, *_names(self.sets)}
        mentioned |= {*_names(self.instruments), *(n for p in self.positions for n in p.names)}
        mentioned |= {inputs.knockout or "", inputs.group or "", self._group_column[0]}
        mentioned |= {*inputs.covariate_columns}
        self.tables = orient(
            {key: read[path] for key, path in paths.items()},
            mentioned,
            (*own_format.samples, *(own_format.aliases or ())) if own_format else (),
            None if inputs.samples_in is None else inputs.samples_in == "rows",
        )
        for table in self.tables.values():
            way = "rows" if table.columns is read[table.path].columns else "columns"
            count, width = table.values.shape
            variables = f"{width:,} variable{'s' * (width != 1)}"
            self.notes.append(f"{table.path}: {count:,} samples in {way}, {variables}.")
            self.notes += table.notes
        if own_format:
            self._adopt(own_format)
        own = [source.positions for source in (self.cohort, *self.tables.values()) if source]
        self.positions[:0] = filter(None, own)

    def _adopt(self, file: Genotypes) -> None:
        """Its samples go by IID or by FID_IID, whichever the other files use."""
        others = [name for table in self.tables.values() for name in table.rows or ()]
        spellings = (file.samples, file.aliases or file.samples)
        self.cohort = Dataset(
            genotypes=file.values,
            variant_names=file.variants,
            sample_names=max(spellings, key=lambda names: len(respelled(names, others))),
            alleles=file.alleles,
            positions=file.positions,
            sex=file.sex,
        )
        self.status = file.outcome
        shape = f"{len(file.samples):,} samples, {len(file.variants):,} variants"
        self.notes.append(f"{self.inputs.genotypes}: {shape}.")

    def _align(self) -> tuple[str, ...] | None:
        tables = self.tables.values()
        named = {name for table in tables if not table.counted for name in table.rows or ()}
        named.update(self.cohort.sample_names if self.cohort else ())
        files = [(table.path, sample_names(table, named), len(table.values)) for table in tables]
        if self.cohort and self.inputs.genotypes:
            files.append((self.inputs.genotypes, self.cohort.sample_names, self.cohort.n))
        names, rows = match_samples(files, self.notes)
        self.tables = {key: t.take(own) for (key, t), own in zip(self.tables.items(), rows)}
        if self.cohort and tables:
            self.cohort = self.cohort.take(rows[-1])
            self.status = None if self.status is None else self.status[rows[-1]]
        return names

    @property
    def _group_column(self) -> tuple[str, str | None]:
        column, _, level = (self.inputs.group or "").partition("=")
        return column, level or None

    @property
    def _headings(self) -> list[str]:
        return [name for table in self.tables.values() for name in (*table.traits, *table.columns)]

    def _claim(self, column: str) -> list[str] | None:
        """A column's labels. It is then no measurement, in whichever files have it."""
        column, labels = respelled([column], self._headings).get(column, column), None
        for key, table in self.tables.items():  # a sample sheet comes last, and wins
            if column in table.columns:
                labels = table.text(table.columns.index(column))
                self.tables[key] = table.select(np.flatnonzero(np.array(table.columns) != column))
            elif column in table.traits:
                labels = table.traits.pop(column)
        return labels

    def _group(self) -> np.ndarray:
        column, level = self._group_column
        labels = self._claim(column)
        if labels is None and self.status is not None and column == "PHENOTYPE" and not level:
            return self.status
        if labels is None:
            known = self.tables["samples"].columns if self.inputs.samples else self._headings
            raise unknown("column for --group", column, known)
        return group_of(labels, column, level, self.notes)

    def _covariates(self) -> Any:
        if table := self.tables.get("covariates"):
            columns = table.traits | {name: table.text(c) for c, name in enumerate(table.columns)}
            return covariates_of(columns, table.path, self.notes, chosen=False)
        columns = {}
        for name in self.inputs.covariate_columns:
            known = self.tables["samples"].columns if self.inputs.samples else self._headings
            if (labels := self._claim(name)) is None:
                raise unknown("file or column for --covariates", name, known)
            columns[name] = labels
        return covariates_of(columns, "--covariates", self.notes, chosen=True)

    def _columns(self) -> tuple[Matrix | None, Matrix | None]:
        """The phenotypes and the genotypes that are to be used."""
        inputs = self.inputs
        traits, calls = self.tables.get("phenotypes"), self.tables.get("genotypes")
        variants = {*inputs.variants}
        if inputs.variants and (inputs.genotypes or not traits):
            raise InputError(
                "--variants names columns of the phenotype file. With --genotypes, use --only."
            )
        if traits and not inputs.genotypes:
            locate(inputs.variants, traits.columns, "column for --variants")
            variants |= {*self.sets, *(v for found in self.instruments.values() for v in found)}
            if lettered := lettered_columns(traits):  # a study in one table: variants, and facts
                variants |= {*lettered}
                labels = [
                    n for n in pick(traits.columns, traits.wordy.nonzero()[0]) if n not in variants
                ]
                self.notes += [f"Text, so left out: {listing(labels, 8)}."] * bool(labels)
                traits = traits.select(np.flatnonzero([n not in labels for n in traits.columns]))
            calls = _among(traits, variants)
            traits = _among(traits, variants, inside=False)
        genes = traits.columns if traits else ()
        markers = calls.columns if calls else self.cohort.variant_names if self.cohort else ()
        if inputs.only:
            locate(inputs.only, genes + markers, "column for --only")
        # A kind of which no column is named stays whole.
        wanted = {*inputs.only, *_names(self.sets)}
        if traits and not wanted.isdisjoint(genes):
            numeric = traits.select(np.flatnonzero(~traits.wordy))
            self.all_genes = Dataset.from_columns(numeric.values.T, (), numeric.columns)
            traits = _among(traits, wanted | {inputs.knockout or ""})
        chosen = bool(wanted) and not wanted.isdisjoint(markers)
        if inputs.only and self.instruments and not chosen:
            wanted = {variant for gene in inputs.only for variant in self.instruments.get(gene, ())}
            chosen = not wanted.isdisjoint(markers)
        if chosen and calls:
            calls = _among(calls, wanted)
        elif chosen and self.cohort:
            self.cohort = self.cohort.select(name for name in markers if name in wanted)
        for table in filter(None, (traits, calls)):
            unique_names(table.columns, f"gene or variant (in {table.path})")
        if traits and not self.cohort:
            look_for_variants(traits, calls, self.notes)
        if calls:
            calls = genotypes_of(calls, self.notes, chosen or not inputs.genotypes)
        return traits if traits and traits.columns else None, calls

    def _annotations(self, genes: Sequence[str], variants: Sequence[str]) -> dict[str, Any]:
        inputs, fields = self.inputs, dict[str, Any]()
        if inputs.knockout:
            fields["knockout"] = respelled([inputs.knockout], genes).get(
                inputs.knockout, inputs.knockout
            )
        if self.instruments:
            fields["instruments"] = self._instruments(genes, variants)
        if self.positions:
            fields["positions"] = self._positions(genes, variants)
        if inputs.interactome:
            pairs = read_interactome(inputs.interactome)
            ours = respelled((name for pair in pairs for name in pair), genes)
            fields["interactome"] = [(ours.get(a, a), ours.get(b, b)) for a, b in pairs]
        if inputs.modules:
            modules = read_groups(inputs.modules, "module", "gene")
            ours = _shared(_members(modules), genes, inputs.modules, "gene")
            kept = {name: tuple(ours[g] for g in own if g in ours) for name, own in modules.items()}
            fields["modules"] = {name: own for name, own in kept.items() if own}
        return fields

    def _instruments(self, genes: Sequence[str], variants: Sequence[str]) -> Groups:
        path, listed = self.inputs.instruments, self.instruments
        our_gene = _shared(list(listed), genes, path, "gene")
        our_variant = _shared(_members(listed), variants, path, "variant")
        kept = {
            our_gene[gene]: tuple(our_variant[name] for name in own if name in our_variant)
            for gene, own in listed.items()
            if gene in our_gene
        }
        kept = {gene: own for gene, own in kept.items() if own}
        absent = [name for gene in listed if gene in our_gene for name in listed[gene]]
        absent = [name for name in absent if name not in our_variant]
        self.notes.append(
            f"{path}: instruments for {len(kept):,} of {len(genes):,} genes."
            + f" Not among the variants used: {listing(absent, 3)}." * bool(absent)
        )
        return kept

    def _positions(self, genes: Sequence[str], variants: Sequence[str]) -> Positions:
        positions = joined(self.positions)
        if not self.inputs.positions:
            return positions
        names = (*genes, *variants)
        ours = _shared(positions.names, names, self.inputs.positions[0], "gene or variant")
        return replace(positions, names=tuple(ours.get(name, name) for name in positions.names))


def _among(table: Matrix, names: Collection[str], inside: bool = True) -> Matrix | None:
    columns = np.flatnonzero([(name in names) == inside for name in table.columns])
    return table.select(columns) if len(columns) else None


def _members(groups: Groups) -> list[str]:
    return [name for members in groups.values() for name in members]


def _names(groups: Groups) -> list[str]:
    return [*groups, *_members(groups)]


def _shared(names: Sequence[str], ours: Sequence[str], path: object, what: str) -> dict[str, str]:
    if not (spelling := respelled(names, ours)):
        raise InputError(
            f"{path} and the data share no {what}: it has {listing(names, 3)}; "
            f"the data have {listing(ours, 3) or 'none'}."
        )
    return spelling
