import subprocess
import sys

import pytest

from harness.cli import COMMANDS
from harness.plugins.catalog import built_in, names
from harness.sweep.planning.experiment import read_experiment
from harness.sweep.planning.plan import make_plan


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_explains_itself(cli, command):
    status, output, _ = cli(command, "--help")
    assert (status, f"usage: mendelbench {command}" in output) == (0, True)


def test_list_shows_names_and_options(cli):
    assert "scale_free" in cli("list")[1]
    assert "mrpc.control" in cli("list", "methods", "mrpc")[1]
    assert "data.maf" in cli("list", "linear")[1]
    assert "Did you mean auroc" in cli("list", "metrics", "auorc")[2]
    assert "Did you mean --jobs" in cli("run", "--job", "2")[2]


@pytest.mark.parametrize("words", ["--help", "list", "run data.n=2", "infer --help"])
def test_quick_answers_import_nothing_heavy(words):
    code = f"import sys, harness.cli; harness.cli.main({words.split()}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "harness.cli" in loaded.split()
    assert not {"numba", "pandas", "matplotlib", "mlflow", "scipy"} & set(loaded.split())


@pytest.mark.parametrize("group", ["method", "topology", "data"])
def test_every_default_is_within_its_own_bounds(group):
    for plugin in (built_in(group, name) for name in names(group)):
        for key, option in plugin.options.items():
            assert option.required or option.checked(key, option.default) == option.default


@pytest.mark.parametrize("name", names("experiment"))
def test_every_built_in_experiment_plans(name):
    assert make_plan(read_experiment([name])).units
