from contextlib import closing
from pathlib import Path

import pytest

from harness.sweep.execution.executors import open_executor
from harness.sweep.planning.experiment import read_experiment
from harness.sweep.planning.plan import make_plan
from harness.workflows.run import run_plan


@pytest.fixture(scope="module")
def workers():
    with closing(open_executor(2)) as executor:
        yield executor


@pytest.fixture
def sweep(workers):
    """Run a command line's settings on workers that are already warm."""

    def run(words, out="out", executor=workers, **flags):
        return run_plan(make_plan(read_experiment(words.split())), Path(out), executor, **flags)

    return run


@pytest.fixture
def rows():
    """A sweep's rows, timings aside."""
    return lambda results: results.replicates.drop(columns="seconds")
