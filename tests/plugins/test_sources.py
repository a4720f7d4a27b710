import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import harness
from harness.plugins.catalog import find, names
from harness.plugins.descriptions import MethodDescription, validated
from harness.plugins.r import RError

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
RSCRIPT = shutil.which(os.environ.get("MENDELBENCH_RSCRIPT") or "Rscript")
needs_r = pytest.mark.skipif(not RSCRIPT, reason="R is not installed")
ODD_NAMES = ['a "b"', "é; system('x')", "=1"]
ODD = harness.Dataset(np.random.default_rng(0).normal(size=(20, 3)), phenotype_names=ODD_NAMES)


@needs_r
def test_the_documented_examples_reach_a_leaderboard(cli):
    if subprocess.run([RSCRIPT, "-e", "library(bnlearn)"], capture_output=True).returncode:
        pytest.skip("the R package bnlearn is not installed")
    program = (
        f"command:'{sys.executable}' '{EXAMPLES}/nearest.py' {{phenotypes}} {{out}} {{cut=0.2}}"
    )
    own = [f"{EXAMPLES}/causal_learn.py:learn_pc", f"{EXAMPLES}/bnlearn.R:hill_climb", program]
    words = "run topology=star data.n=2000 method=random nearest.cut=0.2,0.99 replicates=4"
    added = [word for method in own for word in ("--add", method)]
    assert cli(*words.split(), *added, "--out", "out", "--no-tracking", "--jobs", 1)[0] == 0
    board = pd.read_csv("out/tables/leaderboard.csv", index_col="method")
    assert board["directed_f1"]["hill_climb"] > 0.9
    assert board["directed_f1"]["learn_pc"] > 0.4
    assert board["recall"][["nearest(cut=0.2)", "nearest(cut=0.99)"]].tolist() == [0.5, 0]
    assert board["inputs"]["learn_pc"] == "genotypes, phenotypes"
    assert board["inputs"]["nearest(cut=0.2)"] == "phenotypes"
    assert "learn_pc against the others" in Path("out/report.html").read_text()


@needs_r
def test_r_gets_names_options_and_a_seed_in_one_process_that_is_replaced_if_it_dies():
    Path("lib.R").write_text("last <- function(x) x[length(x)]\n")
    Path("m.R").write_text(
        'source("lib.R")\n'
        'my.method <- function(data, lambda = 1e-1, how = "fine", max.k = c(1, 2), n = data$n) {\n'
        '  cat("chatter without a line end")\n'
        '  if (how == "stop") stop("no luck")\n'
        '  if (how == "quit") quit(status = 3)\n'
        "  genes <- colnames(data$phenotypes)\n"
        "  data.frame(from = genes[1:2], to = last(genes),\n"
        "             score = c(Sys.getpid(), runif(1) + lambda + sum(max.k)))\n"
        "}\n"
    )
    method = find("method", "m.R:my.method")
    defaults = {name: option.default for name, option in method.options.items()}
    assert defaults == {"lambda": 0.1, "how": "fine", "max.k": [1, 2], "effects": "direct"}
    first = harness.infer(method, ODD).edges
    assert (first["source"].tolist(), first["target"][0]) == (ODD_NAMES[:2], "=1")
    changed = harness.infer(method, ODD, **{"lambda": 1.1, "max.k": [5, 5]}).edges
    assert (changed["score"] - first["score"]).tolist() == pytest.approx([0, 8])
    for how, message in {"stop": "no luck", "quit": "status 3"}.items():
        with pytest.raises(RError, match=message):
            harness.infer(method, ODD, how=how)
    assert harness.infer(method, ODD).edges["score"][1] == first["score"][1]
    Path("lib.R").write_text('last <- function(x) stop("edited")\n')
    with pytest.raises(RError, match="edited"):
        harness.infer(method, ODD)


# Stand-ins for pcalg's classes, coded as its page `amatType` says. Each holds A → B.
PCALG = """
cpdag <- matrix(c(0, 1, 0, 0, 0, 0, 0, 0, 0), 3)
pag <- matrix(c(0, 3, 0, 2, 0, 2, 0, 2, 0), 3)  # and B <-> C, which is no edge
setClass("pcAlgo", representation(coded = "matrix"))
setAs("pcAlgo", "matrix", function(from) from@coded)
setClass("fciAlgo", representation(amat = "matrix"))
setClass("other", representation(coded = "matrix"))
setAs("other", "matrix", function(from) from@coded)
f <- function(data, form = "") switch(form,
  amat = structure(cpdag, class = "amat", type = "cpdag"),
  pag = structure(pag, class = "amat", type = "pag"),
  pc = new("pcAlgo", coded = cpdag),
  fci = new("fciAlgo", amat = pag),
  numbers = t(cpdag),
  zeros = 0 * cpdag,
  estimates = data.frame(source = "A", target = "B", effect = 2, se = NA, p = 0.01, note = "x"),
  s4 = new("other", coded = cpdag),
  s3 = structure(cpdag, class = "other")
)
"""


@needs_r
def test_r_reads_each_class_by_its_own_convention_and_refuses_any_other():
    Path("m.R").write_text(PCALG, encoding="utf-8")
    data = harness.Dataset(ODD.phenotypes, phenotype_names="ABC")
    for form in ("amat", "pag", "pc", "fci", "numbers", "estimates"):
        edges = harness.infer("m.R:f", data, form=form).edges
        assert edges[["source", "target", "directed"]].to_numpy().tolist() == [["A", "B", True]]
    assert edges.loc[0, ["effect", "p", "note"]].tolist() == [2, 0.01, "x"]
    assert np.isnan(edges["se"][0])
    assert harness.infer("m.R:f", data, form="zeros").calls is None
    for form in ("s3", "s4"):
        with pytest.raises(RError, match="which way the edges of an object of class other"):
            harness.infer("m.R:f", data, form=form)


def test_without_r_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setenv("MENDELBENCH_RSCRIPT", "no-such-program")
    Path("m.R").write_text("f <- function(data) 1")
    with pytest.raises(harness.InputError, match="Install R"):
        find("method", "m.R:f")


def test_a_programs_arguments_never_meet_a_shell():
    Path("echo.py").write_text("import sys\nsys.exit(repr(sys.argv[2:]))\n")
    method = f"command:'{sys.executable}' echo.py {{out}} '$HOME; ls' --x={{word=a}}"
    with pytest.raises(Exception, match="status 1") as failure:
        harness.infer(method, ODD, word="b c `d`")
    assert "['$HOME; ls', '--x=b c `d`']" in str(failure.value)


def test_an_installed_package_offers_a_method_by_its_entry_point(monkeypatch, cli):
    Path("site/lab-1.0.dist-info").mkdir(parents=True)
    Path("site/lab-1.0.dist-info/METADATA").write_text("Name: lab\nVersion: 1.0\n")
    Path("site/lab-1.0.dist-info/entry_points.txt").write_text(
        "[mendelbench.methods]\nfull = lab:f"
    )
    Path("site/lab.py").write_text("def f(data, fill=1):\n    return [[fill] * 3] * 3\n")
    monkeypatch.syspath_prepend("site")
    assert len(harness.infer("full", ODD).edges) == 3
    assert "full.fill" in cli("list", "methods", "full")[1]


def test_a_function_object_and_its_closure_reach_the_workers():
    cut = 0.3

    def mine(data, shift=0.0):
        return abs(np.corrcoef(data.phenotypes, rowvar=False)) > cut + shift

    results = harness.run("mine.shift=0,1", methods=[mine], replicates=3, jobs=1)
    assert results.methods == ["mine(shift=0)", "mine(shift=1)"]
    assert results.means("recall")["recall"].tolist() == [0.5, 0]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def mine(data:", "does not import: SyntaxError"),
        ("import no_such_package", "No module named 'no_such_package'"),
        ("def mien(data): pass", "Did you mean mien"),
        ("def mine(data, needed): pass", "needs a value for mine.needed"),
        ("def mine(data): pass", "mine returned nothing"),
    ],
)
def test_a_broken_plug_in_stops_the_sweep_before_it_is_under_way(cli, code, message):
    Path("methods.py").write_text(code)
    status, _, error = cli("run", "--add", "methods.py:mine", "--no-tracking", "--jobs", 1)
    assert status == 2
    assert message in error
    assert not list(Path().glob("results/*/chunks"))


@pytest.mark.parametrize("init", [True, False])
@pytest.mark.parametrize("package", ["methods", "code"])  # the second is a library's name too
def test_a_file_may_use_relative_imports(package, init):
    Path(package, "inner").mkdir(parents=True)
    for folder in (package, f"{package}/inner") if init else ():
        Path(folder, "__init__.py").touch()
    Path(package, "inner/mine.py").write_text(
        "from .. import helper\ndef f(data): return helper.CALLS"
    )
    data = harness.Dataset([[1, 2], [2, 1], [3, 5], [4, 4]])
    for calls, source in (("[[0, 1], [0, 0]]", "T1"), ("[[0, 0], [True, 0]]", "T2")):
        Path(package, "helper.py").write_text(f"CALLS = {calls}")
        assert harness.infer(f"./{package}/inner/mine.py:f", data).edges["source"][0] == source


def test_a_project_may_have_modules_named_like_our_folders():
    Path("experiments").mkdir()
    Path("methods.py").write_text("def mine(data): return [[0, 1], [0, 0]]")
    Path("generators.py").write_text("SIZE = 40")
    Path("experiments/run1.py").write_text(
        "import harness\nfrom generators import SIZE\nfrom methods import mine\n"
        "results = harness.run(f'data.n={SIZE}', methods=[mine, 'pc'], replicates=2, jobs=1)\n"
        "print(*results.replicates['status'])"
    )
    printed = subprocess.check_output([sys.executable, "-m", "experiments.run1"], text=True)
    assert printed.split() == ["ok"] * 4


@pytest.mark.parametrize(
    ("conf", "message"),
    [({"dnse": True}, "Did you mean dense"), ({"needs": ["genes"]}, "cannot have needs")],
)
def test_a_description_is_checked_as_it_is_loaded(conf, message):
    with pytest.raises(harness.InputError, match=message):
        validated(MethodDescription, conf, "method/mine.yaml")


@pytest.mark.parametrize("method", names("method"))
def test_every_built_in_passes_the_checks(cli, method):
    status, output, error = cli("check", method, "replicates=1")
    assert status == 0, output + error


def test_check_finds_each_dependence(cli):
    Path("m.py").write_text(
        "import numpy as np\n"
        "def first(data): return np.eye(7, k=1, dtype=bool)\n"
        "def named(data): return np.greater.outer(*[np.array(data.phenotype_names)] * 2)\n"
        "def large(data): return np.greater.outer(*[data.phenotypes.std(axis=0)] * 2)\n"
        "def unseeded(data): return np.random.default_rng().random((7, 7))\n"
        "def resampled(data):\n"
        "    rows = np.random.default_rng().integers(data.n, size=data.n)\n"
        "    return abs(np.corrcoef(data.phenotypes[rows], rowvar=False)) > 0.7\n"
    )
    for name, word in {"first": "order", "named": "names", "large": "units"}.items():
        status, output, _ = cli("check", f"m.py:{name}")
        (line,) = (line for line in output.splitlines() if "differs" in line)
        assert (status, word in line) == (0, True)
    for name in ("unseeded", "resampled"):  # the second finds nothing in the full example
        status, output, _ = cli("check", f"m.py:{name}")
        assert (status, "FAILS" in output) == (1, True)


CUT = """
import numpy as np
def f(data):
    from utils import CUT
    return abs(np.corrcoef(data.phenotypes, rowvar=False)) > CUT
"""
KEPT = {"out": "out", "jobs": 1, "tracking": False, "report": False}


def test_two_versions_each_get_their_own_neighbours_and_may_start_processes():
    for version, cut in {"v1": 0.1, "v2": 0.99}.items():
        Path(version).mkdir()
        Path(version, "utils.py").write_text(f"CUT = {cut}")
        Path(version, "m.py").write_text(CUT)
    Path("pooled.py").write_text(
        "import multiprocessing\n"
        "def row(i): return [i == 0, i == 0]\n"
        "def pooled(data):\n"
        "    with multiprocessing.Pool(1) as pool: return pool.map(row, range(2))\n"
    )
    methods = "method=v1/m.py:f@old,v2/m.py:f@new,pooled.py:pooled"
    results = harness.run(methods, replicates=2, jobs=1, timeout=60)
    assert results.means("empty")["empty"].tolist() == [0, 1, 0]


def test_a_method_that_never_worked_is_tried_again():
    Path("m.py").write_text("def f(data):\n    open('licence')\n    return [[0, 1], [0, 0]]\n")
    assert harness.run("method=m.py:f", replicates=5, **KEPT).failed == 5
    Path("licence").touch()
    assert harness.run("method=m.py:f", replicates=5, **KEPT).failed == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("topology=a.py:make,b.py:make", "Two topology plug-ins are called 'make'"),
        ("topology=a.py:make", "must return a graph"),
        ("data=a.py:make", r"must return \(harness.Dataset"),
        ("metrics=a.py:status", "cannot be called 'status'"),
    ],
)
def test_slips_in_other_plug_ins_are_named(words, message):
    for name in ("a.py", "b.py"):
        Path(name).write_text("def make(): return 1\ndef status(result, truth): return 7\n")
    with pytest.raises(harness.InputError, match=message):
        harness.run(words, replicates=1, jobs=1)


def test_an_estimator_is_not_mistaken_for_a_method_or_a_name(cli):
    for method in ("ivw", "mr@ivw"):
        status, _, error = cli("run", "data=instrumental", f"method={method}")
        assert status == 2 and "estimator=ivw" in error
