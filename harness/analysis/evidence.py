"""How far to trust a network on real data, for any method, from Python or as `infer` flags."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from harness.analysis.bootstrap import check_resamples, with_support
from harness.analysis.confounders import Components, with_confounder_check
from harness.analysis.edges import marks_of
from harness.analysis.inference import run_method
from harness.analysis.preparation import Preparation
from harness.analysis.replication import check_cohorts, with_replication
from harness.analysis.sets import Run, SetResults
from harness.errors import InputError
from harness.files.inputs import Inputs, read_inputs
from harness.model import Dataset, Network
from harness.model.names import VARIANT_SUFFIX
from harness.plugins.catalog import Spec, find
from harness.plugins.method import Map, serial_map
from harness.plugins.plugin import Plugin
from harness.sweep.execution.executors import job_count
from harness.sweep.execution.parallel import parallel_map

if TYPE_CHECKING:
    from harness.analysis.job import Job

FEWEST_RUNS_IN_PARALLEL = 20_000  # on small sets, fewer take less time than workers take to start


def assess(
    method: Spec,
    data: Dataset,
    /,
    *,
    bootstrap: int | None = None,
    confounders: Any = None,
    replicate: Dataset | None = None,
    seed: int = 0,
    jobs: int | None = 1,
    **options: Any,
) -> Network:
    """As `infer`, with further columns in `edges` and further `tables`.

    `bootstrap` is a number of resamples. `confounders` is the whole expression matrix, with
    samples in rows, whose principal components are tried. `replicate` is a second cohort.
    """
    if not isinstance(data, Dataset):
        raise InputError("assess takes a harness.Dataset(phenotypes=..., genotypes=...).")
    configured = find("method", method).configure(options)
    plugin, run = configured.plugin, partial(run_method, configured)
    if bootstrap is not None:
        check_resamples(bootstrap)
    if replicate is not None:
        check_cohorts(data, replicate)
    data, notes = Preparation().apply(data, plugin)
    rng, map = np.random.default_rng(seed), parallel_map(job_count(jobs), plugin.name)
    network = run(data, rng, map)
    evidence = Evidence(run, plugin, bootstrap)
    if confounders is not None:
        expression = confounders if isinstance(confounders, Dataset) else Dataset(confounders)
        evidence.components = Components.of(expression, data)
    if replicate is not None:
        evidence.second = Preparation(all_variants=True).apply(replicate, plugin)[0]
    return evidence.add((replace(network, notes=(*notes, *network.notes)), data, rng), map)


@dataclass
class Evidence:
    run: Run
    method: Plugin
    resamples: int | None
    components: Components | None = None
    second: Dataset | None = None

    def add(
        self, found: tuple[Network, Dataset, np.random.Generator], map: Map = serial_map
    ) -> Network:
        network, data, rng = found
        marks_of(network)  # refuses any other result
        streams = rng.spawn(3)  # so that no check changes another's
        if self.components:
            network = with_confounder_check(
                network, self.run, data, self.components, self.method, streams[0], map
            )
        if self.resamples:
            network = with_support(network, self.run, data, self.resamples, streams[1], map)
        if self.second:
            direct = not self.method.traits.get("paths")
            network = with_replication(
                network, self.run, data, self.second, direct, streams[2], map
            )
        return network


def assess_job(job: Job) -> None:
    """Add what the flags ask for to the job's network, or to each set's."""
    given, result = job.arguments, job.result
    evidence = Evidence(job.run, job.configured.plugin, given.bootstrap)
    if given.confounders:
        file = given.phenotypes if given.confounders is True else given.confounders
        inputs = Inputs(phenotypes=file, samples_in=given.samples_in)
        evidence.components = Components.of(read_inputs(inputs, genes=job.data.names)[0], job.data)
    if given.replicate:
        evidence.second = _second_cohort(job)
    if isinstance(result, SetResults):
        sets = zip(result.networks.items(), job.rng.spawn(len(result.networks)))
        tasks = [(network, _set_data(job, name, network), rng) for (name, network), rng in sets]
        many = len(tasks) * (given.bootstrap or 1) >= FEWEST_RUNS_IN_PARALLEL
        networks = list((job.map if many else serial_map)(evidence.add, tasks))
        for name, network, (earlier, *_) in zip(result.networks, networks, tasks):
            job.notes += [f"Set {name}: {note}" for note in network.notes[len(earlier.notes) :]]
        result.networks = dict(zip(result.networks, networks))
    else:
        job.result = evidence.add((cast(Network, result), job.data, job.rng), job.map)
        networks = [job.result]
    job.notes += _summary(evidence, networks)


def _set_data(job: Job, variant: str, network: Network) -> Dataset:
    column = variant if variant in job.data.variant_names else variant + VARIANT_SUFFIX
    own = job.data.select((column, *network.genes))
    return replace(job.preparation, all_variants=True).apply(own, job.configured.plugin)[0]


def _second_cohort(job: Job) -> Dataset:
    """The first cohort's columns, where it has them, prepared in the same way."""
    given, data = job.arguments, job.data
    ungrouped = given.samples and not given.replicate_samples  # only a rerun could use the groups
    inputs = Inputs(
        given.replicate,
        given.replicate_genotypes,
        given.replicate_covariates,
        given.replicate_samples,
        group=None if ungrouped else given.group,
        samples_in=given.samples_in,
    )
    columns = dict.fromkeys((name.removesuffix(VARIANT_SUFFIX) for name in data.variant_names), ())
    second, notes = read_inputs(inputs, columns, data.names)
    check_cohorts(data, second)
    second, steps = replace(job.preparation, all_variants=True).apply(second, job.configured.plugin)
    if given.covariates and not given.replicate_covariates:
        steps.append("Not adjusted for covariates, unlike the first: see --replicate-covariates.")
    if given.group and ungrouped:
        steps.append("Its groups are unknown, unlike the first's: see --replicate-samples.")
    job.notes += [f"Second cohort: {note}" for note in notes + steps]
    return second


def _summary(evidence: Evidence, networks: list[Network]) -> list[str]:
    notes = []
    if evidence.components:
        tried, changed = (
            sum(len(cast(Any, network.extras[name])[column]) > 0 for network in networks)
            for name, column in (("confounders", "column"), ("confounder_changes", "change"))
        )
        notes.append(
            f"Principal components correlate with {tried:,} of {len(networks):,} networks. "
            f"Allowing for them changes {changed:,}."
        )
    if evidence.second:
        tables = (cast(Any, network.extras["replication"]) for network in networks)
        verdicts = Counter(verdict for table in tables for verdict in table["replication"])
        counts = ", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.most_common())
        notes.append(f"Edges in the second cohort: {counts or 'none to test'}.")
    return notes
