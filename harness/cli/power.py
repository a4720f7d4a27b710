"""Find the sample size at which a method finds an edge in the right direction.

  mendelbench power topology=m1 data.signal=0.3 method=mrpc
  mendelbench power topology=network/edges.csv data.confounders=2 --edge OVOL1,AP5B1 --target 0.9

Settings are those of `run`, but for data.n, which is searched.
"""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

from harness.cli import DONE, SOME_FAILED
from harness.cli.run import declare_sweep_flags
from harness.errors import InputError

MOST_SETTINGS = 100


def declare(parser: ArgumentParser) -> None:
    flag = parser.add_argument
    flag("settings", nargs="*", metavar="key=value", help="topology, data and methods")
    flag("--edge", action="append", default=[], metavar="A,B", help="default: each edge")
    flag("--target", type=float, default=0.8, metavar="POWER", help="the power wanted (0.8)")
    flag("--max-n", type=int, default=20_000, metavar="N", help="the largest n to try (20,000)")
    declare_sweep_flags(parser)


def execute(arguments: Namespace) -> int:
    from harness.plugins.options import split_names
    from harness.sweep.planning.experiment import read_experiment
    from harness.sweep.planning.plan import make_plan

    if not 0 < arguments.target < 1:
        raise InputError(f"--target must lie between 0 and 1, not {arguments.target:g}.")
    if arguments.max_n < 20:
        raise InputError(f"--max-n must be at least 20, not {arguments.max_n}.")
    experiment = read_experiment(arguments.settings, added=arguments.add)
    if any("data.n" in grid for grid in experiment.grids):
        raise InputError("power searches over data.n. To bound the search, give --max-n.")
    defaults = {} if any("method" in grid for grid in experiment.grids) else {"method": "mrpc"}
    experiment = read_experiment(arguments.settings, defaults, arguments.add)
    plan = make_plan(experiment, check_cells=False)  # a search checks the graph that it will use
    for cell in plan.cells:  # a generator's own network changes, and power needs one that stays
        if not cell.topology and (topology := cell.data.plugin.about.topology):
            defaults["topology"] = topology
            plan = make_plan(read_experiment(arguments.settings, defaults, arguments.add), False)
    if len(plan.cells) > MOST_SETTINGS:
        raise InputError(f"These are {len(plan.cells):,} cells; power takes {MOST_SETTINGS}.")

    from harness.files.folders import claimed, replaced, require_ours
    from harness.power.search import Execute, Search
    from harness.sweep.execution.executors import open_executor
    from harness.sweep.storage.record import default_folder
    from harness.workflows.run import run_plan

    pairs = [split_names(edge) for edge in arguments.edge]
    searches = [Search(plan, cell, pairs, arguments.target, arguments.max_n) for cell in plan.cells]
    usual = default_folder(plan)
    folder = arguments.out or usual.with_name(usual.name.replace("sweep", "power"))
    require_ours(folder, "power")
    answers = []
    with ExitStack() as stack:
        executor = stack.enter_context(closing(open_executor(arguments.jobs, arguments.scheduler)))
        sweeps = [folder / "sweeps" / str(number + 1) for number in range(len(searches))]
        if arguments.dry_run:
            from harness.workflows.preview import print_preview

            print("The search starts with this sweep, and then follows what it finds.")
            first = searches[0].plan_of(searches[0].wanted())
            print_preview(first, sweeps[0], executor, arguments.timeout)
            return DONE
        stack.enter_context(claimed(folder, "power"))
        if arguments.tracking:
            from harness.tracking.tracker import Tracker

            tracker = stack.enter_context(closing(Tracker()))
        options: dict[str, Any] = {"timeout": arguments.timeout, "command": arguments.command_line}
        for search, sweep in zip(searches, sweeps):
            run: Execute = partial(run_plan, folder=sweep, executor=executor, **options)
            answers += search.run(run)
            run(search.plan_of(search.requests))  # gathers every step into the folder's tables
            if arguments.tracking:
                tracker.log(sweep)

    from harness.report.power import print_power, write_power

    problems = {method: why for search in searches for method, why in search.problems.items()}
    notes = [*dict.fromkeys(note for search in searches for note in search.notes)]
    notes += [
        f"{method} failed at times, which counts as a miss: {why}"
        for method, why in problems.items()
    ]
    with replaced(folder, "power") as stage:
        write_power(answers, notes, stage, arguments.command_line, arguments.report)
    print_power(answers, notes)
    print(f"Report: {folder / 'report.html'}" if arguments.report else f"Results: {folder}")
    return SOME_FAILED if problems else DONE
