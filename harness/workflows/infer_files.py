"""One method on a user's files: read, analyse, score, write and report."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from harness.analysis.analyse import Analysis, Steps, analyse
from harness.analysis.clusters import annotated, cluster_tables, find_clusters, regulators
from harness.analysis.output import Extent, write_analysis, write_settings
from harness.analysis.sets import SetResults
from harness.errors import InputError
from harness.files.correlations import read_correlations
from harness.files.folders import replaced
from harness.files.gene_sets import read_gene_sets
from harness.files.genotypes import is_genotype_file
from harness.files.inputs import Groups, Inputs, read_inputs
from harness.files.pairs import read_groups, read_names
from harness.mapping import Map
from harness.model import Dataset, Network
from harness.model.names import VARIANT_SUFFIX, locate, respelled
from harness.plugins.plugin import Configured
from harness.plugins.task import score
from harness.preparation.pipeline import Preparation
from harness.report.terminal import print_outcome
from harness.terminal import say
from harness.text import counted
from harness.workflows.score import read_truth, truth_for

if TYPE_CHECKING:
    from harness.analysis.evidence import Evidence
    from harness.analysis.markers import Evaluation


@dataclass(frozen=True, kw_only=True)
class Request:
    """What `infer` is asked for, under the names of its flags."""

    inputs: Inputs
    preparation: Preparation
    seed: int
    sets: Path | None
    truth: Path | None
    correlation: Path | None
    n: int | None
    bootstrap: int | None
    confounders: Path | bool | None  # true for the phenotypes' own file
    replicate: Path | None
    replicate_genotypes: Path | None
    replicate_covariates: Path | None
    replicate_samples: Path | None
    splits: int | None
    holdout: float | None
    second_cohort: Path | None
    known: Path | None
    region: Sequence[str] | None
    gene: Sequence[str]
    gene_sets: Path | None
    cluster_size: int
    hub_degree: int

    @property
    def wants_evidence(self) -> bool:
        return self.bootstrap is not None or bool(self.confounders or self.replicate)

    @property
    def marker_flags(self) -> list[str]:
        keys = ("splits", "holdout", "second_cohort", "known", "region")
        return [f"--{key.replace('_', '-')}" for key in keys if getattr(self, key) is not None]

    def check(self, method: Configured) -> None:
        """Refuse flags that do not go together, before any file is read."""
        inputs, name, task = self.inputs, method.plugin.name, method.plugin.about.task
        networks, markers = task in (None, "network"), self.marker_flags
        companions = self.replicate_genotypes, self.replicate_covariates, self.replicate_samples
        if min(self.seed, self.cluster_size, self.hub_degree) < 0:
            raise InputError("--seed, --cluster-size and --hub-degree cannot be negative.")
        if self.sets and inputs.only:
            raise InputError("Give either --sets or --only, but not both.")
        if (self.gene or self.gene_sets) and (self.sets or not networks):
            flag = "--gene" if self.gene else "--gene-sets"
            raise InputError(
                f"{flag} needs a single network. Use a method that finds a network, and leave out "
                "--sets."
            )
        if (self.correlation is None) != (self.n is None):
            raise InputError(
                "Give --correlation FILE together with --n N, the number of samples that the "
                "matrix was computed from."
            )
        if self.correlation and (any(inputs.files) or self.preparation.inverse_normal):
            raise InputError(
                "--correlation takes the place of the samples' data, so the only other inputs "
                "that it can be combined with are --variants, --only, --sets and --truth."
            )
        if any(companions) and not self.replicate:
            raise InputError("A second cohort needs its phenotypes too: --replicate FILE.")
        if self.wants_evidence and not (networks and inputs.phenotypes and not markers):
            raise InputError(
                "--bootstrap, --confounders and --replicate need --phenotypes, and a method "
                "that finds a network."
            )
        if self.replicate and inputs.genotypes and not self.replicate_genotypes:
            raise InputError("Give the second cohort's variants too: --replicate-genotypes FILE.")
        if markers and task not in (None, "markers"):
            raise InputError(f"{markers[0]} evaluates markers, which {name} does not find.")
        if self.sets and (markers or task == "markers"):
            raise InputError("--sets is for networks. To search among some variants, use --only.")


def analyse_files(method: Configured, request: Request, map: Map) -> Analysis:
    request.check(method)
    task, notes, chosen = method.plugin.about.task, list[str](), bool(request.inputs.only)
    sets = read_groups(request.sets, "variant", "gene") if request.sets else {}
    gene_sets = read_gene_sets(request.gene_sets) if request.gene_sets else None
    evaluation = _evaluation(request) if task == "markers" or request.marker_flags else None
    # The task of a user's method shows only in its result, so its truth has to wait.
    truth = read_truth(task, request.truth) if request.truth and task else None
    data = _read_data(request, sets, truth.graph.genes if truth else (), notes)
    truth = truth and truth_for(data, truth, chosen, notes)
    spelling = respelled(request.gene, data.phenotype_names)
    genes = [spelling.get(name, name) for name in request.gene]
    locate(genes, data.phenotype_names, "gene for --gene")
    if gene_sets:
        annotated(data.phenotype_names, gene_sets)  # refuses other names than the data's
    evidence = _evidence(request, data) if request.wants_evidence else None
    second = _read_second_cohort(request, data, notes)

    steps = Steps(request.preparation, sets, evidence, evaluation, second, request.seed)
    analysis = analyse(method, data, steps, map)
    result, notes = analysis.result, notes + analysis.notes

    if isinstance(result, Network) and result.calls is not None:
        clusters = find_clusters(result, request.cluster_size, request.seed)
        tables = cluster_tables(clusters, gene_sets, request.hub_degree, notes)
        if "regulators" not in result.extras:  # the method's own table says more
            tables["regulators"] = regulators(result)
        analysis = replace(analysis, clusters=clusters, tables=tables)
    elif gene_sets:
        notes.append("There are no edges to test for gene sets.")
    if request.truth:
        truth = truth or truth_for(data, read_truth(result.task, request.truth), chosen, notes)
        metrics = score(result.merged() if isinstance(result, SetResults) else result, truth)
        analysis = replace(analysis, truth=truth, metrics=metrics)
    return replace(analysis, notes=notes, genes=genes)


def deliver(analysis: Analysis, out: Path, command: str, extent: Extent) -> None:
    """Write the folder, draw its report, and print the outcome."""
    table = analysis.result.table
    with replaced(out, "infer") as folder:
        notes = write_analysis(analysis, table, folder, extent)
        write_settings(analysis, len(table), command, notes, folder)
        if extent.report:
            from harness.report.inference import write_report

            write_report(analysis, table, notes, command, folder)
    print_outcome(notes, analysis.findings, table, analysis.metrics)
    say(f"\n{counted(len(table), 'row')} in {out / analysis.result.file_name}")
    if extent.report:
        say(f"Report: {out / 'report.html'}")


def _read_data(request: Request, sets: Groups, genes: Sequence[str], notes: list[str]) -> Dataset:
    inputs = request.inputs
    if request.correlation and request.n is not None:
        matrix = read_correlations(
            request.correlation, request.n, inputs.variants, inputs.only, sets
        )
        notes.append(f"{request.correlation}: {len(matrix.names):,} variables used.")
        return matrix
    data, said = read_inputs(inputs, sets, genes)
    notes += said
    return data


def _read_second_cohort(request: Request, first: Dataset, notes: list[str]) -> Dataset | None:
    """The first cohort's columns, where it has them: for --replicate and for --second-cohort."""
    given, genotypes = request.inputs, request.second_cohort or request.replicate_genotypes
    if not (request.replicate or genotypes):
        return None
    # --second-cohort shares the first's sample sheet. Without one, a .fam file has its own status.
    sheet = given.samples if request.second_cohort else request.replicate_samples
    own_status = request.second_cohort and is_genotype_file(request.second_cohort)
    inputs = Inputs(
        request.replicate,
        genotypes,
        request.replicate_covariates,
        sheet,
        group=given.group if sheet or not (given.samples or own_status) else None,
        samples_in=given.samples_in,
        use_status=bool(own_status),
    )
    variants = dict.fromkeys(
        (name.removesuffix(VARIANT_SUFFIX) for name in first.variant_names), ()
    )
    second, said = read_inputs(inputs, variants, first.names)
    if given.covariates and not inputs.covariates:
        said.append(
            "It was not adjusted for covariates, although the first cohort was. Give its "
            "covariates with --replicate-covariates."
        )
    if request.replicate and given.group and not inputs.group:
        said.append(
            "Its samples have no groups, although those of the first cohort do. Give its sample "
            "sheet with --replicate-samples."
        )
    notes += [f"Second cohort: {note}" for note in said]
    return second


def _evidence(request: Request, data: Dataset) -> Evidence:
    from harness.analysis.evidence import Evidence

    given, expression = request.inputs, None
    if file := given.phenotypes if request.confounders is True else request.confounders:
        scale = given.scale if file == given.phenotypes else "auto"
        inputs = Inputs(phenotypes=file, samples_in=given.samples_in, scale=scale)
        expression = read_inputs(inputs, genes=data.names)[0]
    return Evidence(request.bootstrap, expression)


def _evaluation(request: Request) -> Evaluation:
    from harness.analysis.markers import Evaluation

    return Evaluation(
        Evaluation.splits if request.splits is None else request.splits,
        Evaluation.holdout if request.holdout is None else request.holdout,
        read_names(request.known, "variant") if request.known else (),
        request.region or (),
    )
