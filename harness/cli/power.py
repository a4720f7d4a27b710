"""Find the sample size at which a method finds an edge in the right direction.

  mendelbench power topology=m1 data.signal=0.3 method=mrpc
  mendelbench power topology=network/edges.csv data.confounders=2 --edge OVOL1,AP5B1 --target 0.9

Settings are those of `run`, but for data.n, which is searched.
"""

from argparse import ArgumentParser, Namespace

from harness.cli import DONE, SOME_FAILED
from harness.cli.inputs import filled
from harness.cli.run import declare_sweep_flags


def declare(parser: ArgumentParser) -> None:
    flag = parser.add_argument
    flag("settings", nargs="*", metavar="key=value", help="topology, data and methods")
    flag("--edge", action="append", default=[], metavar="A,B", help="default: each edge, or three")
    flag("--target", type=float, default=0.8, metavar="POWER", help="the power wanted (0.8)")
    flag("--max-n", type=int, metavar="N", help="the largest n (20,000; in a large network, 5,000)")
    flag(
        "--simulate",
        choices=("auto", "whole", "nearby"),
        default="auto",
        help="the whole network, or the genes near each edge (auto: those, for a slow method)",
    )
    declare_sweep_flags(parser)


def execute(arguments: Namespace) -> int:
    from harness.plugins.options import split_names
    from harness.power.scope import Question
    from harness.workflows.power import Request, find_sample_sizes

    question = filled(Question, arguments, pairs=[split_names(edge) for edge in arguments.edge])
    return SOME_FAILED if find_sample_sizes(filled(Request, arguments, question=question)) else DONE
