"""Run a paper's items, as `conf/paper` lists them, into one folder with one report."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from harness.errors import listing
from harness.files.folders import claimed
from harness.files.output import write_csv
from harness.plugins.catalog import read_conf
from harness.plugins.sources import BuiltIn
from harness.report.closing import print_problems
from harness.report.design import design_paragraph
from harness.report.page import Page
from harness.report.references import add_references, used_by
from harness.report.style import house_style
from harness.results.folder import Results
from harness.sweep.execution.executors import Executor
from harness.sweep.execution.parallel import parallel_map
from harness.sweep.planning.plan import Plan
from harness.terminal import warn
from harness.tracking.tracker import tracked
from harness.workflows.run import run_plan
from harness.workflows.study import Claim, Study


@dataclass
class Reproduction:
    executor: Executor
    command: str
    quick: bool
    seed: int
    added: Sequence[str]
    overrides: Mapping[str, str]
    timeout: float | None
    tracking: bool
    report: bool
    retry_failed: bool = False

    def run(self, paper: str, items: Sequence[str], folder: Path) -> Study:
        conf = read_conf("paper", paper)

        def execute(name: str, plan: Plan, timeout: float | None) -> Results:
            plan.experiment = replace(plan.experiment, name=f"{paper}/{name}")
            timeout = timeout if self.timeout is None else self.timeout
            results = run_plan(
                plan,
                folder / "sweeps" / name,
                self.executor,
                timeout=timeout,
                retry_failed=self.retry_failed,
            )
            print_problems(plan, results, skipped=False)
            return results

        with claimed(folder, "reproduce"), house_style(), tracked(folder, self.tracking):
            page = Page(folder, conf["summary"], conf["citation"], self.report)
            workers = parallel_map(self.executor.slots, paper)
            study = Study(page, workers, execute, self.quick, self.seed, self.added, self.overrides)
            omitted: dict[str, list[str]] = {}  # the items to which each sentence applies
            for item in items:
                page.heading(conf["items"][item]["summary"])
                BuiltIn(conf["items"][item]["_target_"]).load()(study)
                for omission in study.finish_item():
                    page.warning(omission)
                    omitted.setdefault(omission, []).append(item)
            for omission, where in omitted.items():
                warn(f"{paper} {', '.join(where)}: {omission}")
            self._finish(study, conf.get("caveat"))
        return study

    def _finish(self, study: Study, caveat: str | None) -> None:
        """The claims lead the page, though they are known last."""
        page, claims = study.page, pd.DataFrame(study.claims, columns=Claim._fields)
        write_csv(claims, page.folder / "claims.csv")
        items, page.blocks = page.blocks, []
        if self.quick:
            page.warning("A quick run, smaller than the sizes stated here: its verdicts are rough.")
        if caveat:
            page.warning(caveat)
        for name, results in study.sweeps.items():
            if results.failed:
                methods = results.problems.query("status != 'skipped'")["method"].unique()
                page.warning(
                    f"In sweeps/{name}, {results.failed:,} runs of {listing(methods)} failed. "
                    "Means leave them out, unless a caption says otherwise."
                )
        if study.claims:
            page.heading("Claims")
            page.table(claims, "claims", CAPTION)
        page.blocks += items
        if study.sweeps:
            page.heading("Design")
        for name, results in study.sweeps.items():
            page.text(f"The sweep in sweeps/{name}. {design_paragraph(results)}")
        page.heading("Repeat this")
        page.command(self.command)
        add_references(page, (used for sweep in study.sweeps.values() for used in used_by(sweep)))
        if self.report:
            page.write()


CAPTION = (
    "Each published claim beside our measurement and its Monte Carlo standard error. A verdict is "
    "illustrative where simulated data or a reconstructed method stand in for the paper's, and "
    "undecided where the measurement is too noisy to tell."
)
