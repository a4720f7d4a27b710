"""The command line. Each command's module declares its arguments and imports the rest on use."""

import argparse
import atexit
import gc
import os
import re
import shlex
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from harness.errors import InputError, MethodFailed, unknown
from harness.terminal import say, warn

# A command's module has `declare(parser)` and `execute(arguments) -> exit status`.
COMMANDS = {
    "run": "simulate data, run methods on it and compare them",
    "reproduce": "rerun a paper's study and check its claims",
    "power": "find the sample size that a study needs",
    "simulate": "write one simulated data set to files",
    "infer": "run a method on your own files",
    "compare": "find out which method to trust on your own files",
    "score": "score a prediction against a truth",
    "report": "redraw the figures and report of results folders",
    "plot": "draw any metric of a results folder against its settings",
    "list": "show the methods, topologies, generators, experiments and metrics",
    "check": "test that a method behaves well",
    "ui": "browse the tracked sweeps in MLflow",
}
WITHOUT_DATA = ("list", "report", "plot", "ui")
WITHOUT_NAMES = ("score", "report", "plot", "ui")  # of methods, generators or experiments
DONE, SOME_FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def program() -> int:
    """`main` in a process of its own, which then spends less time on collecting garbage."""
    gc.set_threshold(100_000)  # importing makes many objects, and they all stay
    atexit.register(gc.freeze)
    # After Ctrl-C, loky's tracker clears up for the workers, and would call that a leak.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    return main()


def main(argv: Sequence[str] | None = None) -> int:
    try:
        return _dispatch(sys.argv[1:] if argv is None else argv)
    except InputError as error:
        warn(f"mendelbench: {error}")
    except MethodFailed as failure:
        warn(f"mendelbench: {failure}")
        return SOME_FAILED
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        warn(f"mendelbench: {where}{error.strerror or error}")
    except MemoryError as error:
        warn(f"mendelbench: The job ran out of memory. {error}".rstrip())
    except KeyboardInterrupt:
        from harness.interrupts import exit_if_still_working

        warn("Interrupted. The same command resumes a sweep.")
        exit_if_still_working(INTERRUPTED)
        return INTERRUPTED
    except SystemExit as stop:  # argparse, after --help
        if stop.code:
            raise
        return DONE
    return BAD_INPUT


def _dispatch(argv: Sequence[str]) -> int:
    if not argv or argv[0] in ("-h", "--help", "help"):
        say(_overview())
        return DONE
    if argv[0] == "--version":
        say(f"mendelbench {import_module('importlib.metadata').version('mendelbench')}")
        return DONE
    if argv[0] not in COMMANDS:
        raise unknown("command", argv[0], COMMANDS)
    command = import_module(f"harness.cli.{argv[0]}")
    parser = Parser(
        prog=f"mendelbench {argv[0]}",
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    command.declare(parser)
    if argv[0] not in WITHOUT_DATA:
        meaning = "the most memory to use, such as 16G (default: what the machine or job has)"
        parser.add_argument("--memory", metavar="SIZE", help=meaning)
    if argv[0] not in WITHOUT_NAMES:
        meaning = (
            "a folder of your own configuration files, such as method/NAME.yaml (./conf is read "
            "without this flag)"
        )
        spellings = "--config-dir", "-cd", "--config-path", "-cp"
        parser.add_argument(*spellings, action="append", default=[], metavar="DIR", help=meaning)
    arguments, unknowns = parser.parse_known_intermixed_args(argv[1:])
    if flags := [word.partition("=")[0] for word in unknowns if word.startswith("-")]:
        raise unknown("flag", flags[0], re.findall(r"--[\w-]+", parser.format_usage()))
    if unknowns:
        parser.error(f"unexpected argument '{unknowns[0]}'")
    if getattr(arguments, "memory", None) is not None:
        import_module("harness.limits").set_memory_limit(arguments.memory)
    arguments.command_line = shlex.join(["mendelbench", *argv])

    from harness.plugins.conf_files import config_folder

    with config_folder(*getattr(arguments, "config_dir", ())):
        status: int = command.execute(arguments)
    return status


def _overview() -> str:
    commands = "\n".join(f"  {name:<10} {summary}" for name, summary in COMMANDS.items())
    return (
        "usage: mendelbench COMMAND [ARGUMENTS]\n\n"
        "Simulate genetic data with a known causal structure, run causal-inference methods on it,\n"
        f"and see which to trust.\n\ncommands:\n{commands}\n\n"
        "`mendelbench run` gives a tour. `mendelbench COMMAND --help` explains a command."
    )
