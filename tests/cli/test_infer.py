import gzip
import io
import json
import shlex
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import yaml

import harness
from harness.files import results
from harness.files.folders import STAGE
from harness.files.tables import read_table

QUICK = ("--out", "out", "--no-report")


@pytest.fixture
def trio():
    """rs1 → A → B, as one table."""
    rng = np.random.default_rng(1)
    variant = rng.binomial(2, 0.4, 400)
    first = variant + rng.normal(size=400)
    table = pd.DataFrame({"rs1": variant, "A": first, "B": first + rng.normal(size=400)})
    return table.set_axis([f"S{number}" for number in range(400)]).rename_axis("sample")


def marks(edges):
    back = edges[~edges["directed"]]
    return {*(edges["source"] + ">" + edges["target"]), *(back["target"] + ">" + back["source"])}


def infer(cli, table, *flags):
    table.to_csv("data.csv")
    return cli("infer", "mrpc", "--phenotypes", "data.csv", *flags)


@pytest.mark.parametrize(
    "settings", [["topology=layered"], ["data=knockout"], ["topology=dream", "topology.genes=60"]]
)
def test_the_command_that_simulate_prints_gives_the_sweeps_result(cli, settings):
    status, printed, _ = cli("simulate", *settings, "seed=3", "--replicate", 2, "--out", "my data")
    command = shlex.split(printed.splitlines()[-1])[1:]
    assert status == 0 and cli(*command, "--no-report")[0] == 0
    data, truth = harness.simulate(*settings, "seed=3", replicate=2)
    expected = harness.score(harness.infer(command[1], data), truth)
    written = pd.read_csv(Path(command[-1], "metrics.csv"), index_col="metric")["value"]
    scored = json.loads(cli("score", command[-1], "my data/truth.csv", "--json")[1])
    for metric in ("recall", "precision", "fpr", "auroc"):
        assert written[metric] == pytest.approx(expected[metric]) == scored[metric]


def test_the_command_that_simulate_prints_prepares_the_data_as_the_sweep_does(cli):
    settings = "data=eqtl", "topology.genes=30", "data.inverse_normal=true", "data.ancestry=none"
    printed = cli("simulate", *settings, "--out", "sim")[1]
    assert "--ancestry none --inverse-normal --cis-window 20000 --out" in printed


def test_odd_names_stay_text(cli, trio):
    table = trio.set_axis(["=A1", "<b>", "$x$"], axis=1)
    assert infer(cli, table, "--variants", "=A1", "--out", "out")[0] == 0
    assert "\n'=A1,<b>" in Path("out/edges.csv").read_text()
    assert {*read_table("out/edges.csv")["source"]} == {"=A1", "<b>"}
    arcs = nx.read_graphml("out/network.graphml").edges
    assert arcs["=A1", "<b>"]["directed"] is True and arcs["=A1", "<b>"]["score"] > 3
    assert {*arcs} == {("=A1", "<b>"), ("<b>", "$x$")}
    page = Path("out/report.html").read_text()
    assert "&lt;b&gt;" in page and "<b>" not in page
    assert Path("out/figures/network.png").is_file()


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        ({"C": "text"}, [], "in C: C has 'text' for S0"),
        ({"C": lambda t: -2 * t["A"]}, [], "C repeats A"),
        ({"C": lambda t: t["A"] + t["B"]}, [], "collinear"),
        ({"B": lambda t: t["B"].where(t["A"] > 2)}, [], "too many to drop. Most are in B"),
        ({}, ["--variants", "rs11"], "Did you mean rs1?"),
        ({}, ["--only", "A,B2"], "Did you mean B?"),
        ({}, ["fdrr=0.1"], "Did you mean fdr?"),
        ({}, ["fdr=0.1,0.2"], "one value of fdr"),
        ({}, ["--genotypes", "absent.csv"], "no file 'absent.csv'"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(cli, trio, change, flags, message):
    status, _, error = infer(cli, trio.assign(**change), *flags, *QUICK)
    assert status == 2 and message in error and not Path("out").exists()


def test_only_the_columns_used_can_cost_a_sample(cli, trio):
    table = trio.assign(gaps=np.nan, text="x", flat=1.0)
    table.iloc[:7, 1] = np.nan
    _, printed, _ = infer(cli, table, "--variants", "rs1", "--only", "A,B,flat", *QUICK)
    assert "Dropped 7 of 400" in printed and "not tested: flat" in printed
    assert marks(pd.read_csv("out/edges.csv")) == {"rs1>A", "A>B"}


def test_a_truth_looks_through_the_columns_left_out(cli, trio):
    Path("truth.csv").write_text("source,target,kind\nrs1,A,variant\nA,M,gene\nM,B,gene\n")
    flags = "--variants", "rs1", "--only", "A,B", "--truth", "truth.csv"
    infer(cli, trio.assign(M=trio["A"] ** 2), *flags, *QUICK)
    assert pd.read_csv("out/metrics.csv", index_col=0)["value"]["precision"] == 1


def test_a_set_that_cannot_run_costs_no_other(cli, trio):
    Path("sets.csv").write_text("variant,gene\nrs0,A\nrs0,B\nrs1,A\nrs1,B\nrs2,A\nrs2,Z\n")
    status, printed, _ = infer(
        cli, trio.assign(rs0=0, rs2=trio["rs1"]), "--sets", "sets.csv", *QUICK
    )
    assert status == 0 and "rs0, not tested: The variant is constant" in printed
    assert pd.read_csv("out/sets.csv")["status"].tolist() == ["not tested", "tested", "not tested"]
    edges = pd.read_csv("out/edges.csv")
    assert {*edges["set"]} == {"rs1"} and marks(edges) == {"rs1>A", "A>B"}


def test_a_rerun_replaces_our_files_and_no_others(cli, trio):
    Path("sets.csv").write_text("variant,gene\nrs1,A\nrs1,B\n")
    infer(cli, trio, "--sets", "sets.csv", *QUICK)
    Path("out/notes.csv").write_text("mine")
    Path("out", STAGE, "left by a killed run").mkdir(parents=True)
    assert infer(cli, trio, *QUICK)[0] == 0
    assert not Path("out/sets.csv").exists() and Path("out/notes.csv").read_text() == "mine"

    before = Path("out/edges.csv").read_text()
    Path("out/sets.csv").write_text("mine")
    assert "will not overwrite" in infer(cli, trio, "--sets", "sets.csv", *QUICK)[2]
    assert "replace the input" in infer(cli, trio, "--truth", "out/edges.csv", *QUICK)[2]
    assert (
        Path("out/sets.csv").read_text() == "mine" and Path("out/edges.csv").read_text() == before
    )
    assert "did not write" in infer(cli, trio, "--out", ".")[2]


def test_large_tables_are_cut_or_become_parquet(cli, trio, monkeypatch):
    monkeypatch.setattr(results, "MOST_ROWS", 2)
    _, printed, _ = infer(cli, trio, "--all-scores", *QUICK)
    assert len(pd.read_csv("out/scores.csv")) == 2 and "best 2 of 6" in printed
    assert pd.read_parquet("out/scores.parquet").shape == (3, 3)
    assert Path("out/tests.parquet").is_file() and not Path("out/tests.csv").exists()


@pytest.mark.parametrize("method", ["mrpc", "mrggi"])
def test_from_a_bed_a_vcf_and_covariates_to_a_network(cli, method):
    rng = np.random.default_rng(2)
    samples = [f"GTEX-{number}" for number in range(600)]
    calls, batch = rng.binomial(2, 0.35, (90, 600)), rng.normal(size=600)
    genes = calls[[4, 40, 77]] + rng.normal(size=(3, 600))
    genes[1] += 0.7 * genes[0]
    loci = {"#chr": ["chr1", "chr2", "chr3"], "start": 999, "end": 1000, "phenotype_id": [*"ABC"]}
    bed = pd.DataFrame(loci).join(pd.DataFrame(genes + 2 * batch, columns=samples))
    bed.to_csv("expression.bed.gz", sep="\t", index=False)
    pd.DataFrame([batch], ["PC1"], samples).iloc[:, 10:].to_csv("covariates.txt", sep="\t")
    text = np.where(rng.random(calls.shape) < 0.02, "./.", np.array(["0/0", "0|1", "1/1"])[calls])
    lines = ["##fileformat=VCFv4.2", *(f"##contig=<ID={number}>" for number in (1, 2, 3))]
    lines.append('##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">')
    lines.append("#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT " + " ".join(samples[::-1]))
    for number, row in enumerate(text):
        lines.append(
            f"{number // 30 + 1} {number + 1}00 rs{number} A G . . . GT {' '.join(row[::-1])}"
        )
    Path("cohort.vcf.gz").write_bytes(
        gzip.compress("\n".join([*lines, ""]).replace(" ", "\t").encode())
    )

    files = "--phenotypes", "expression.bed.gz", "--genotypes", "cohort.vcf.gz"
    status, printed, _ = cli(
        "infer", method, *files, "--covariates", "covariates.txt", "--jobs", 1, *QUICK
    )
    assert status == 0 and "Matched 590 samples" in printed and "Regressed PC1" in printed
    assert marks(pd.read_csv("out/edges.csv").query("kind == 'gene'")) == {"A>B"}


def test_geuvadis_sets_give_the_packages_graphs(cli, real_data):
    expected = pd.read_csv(real_data / "geuvadis/eur-mrpc.csv", keep_default_na=False)
    expected.assign(gene=expected["genes"].str.split()).explode("gene")[["variant", "gene"]].to_csv(
        "sets.csv", index=False
    )
    cohort = real_data / "geuvadis/eur.csv.gz"
    assert cli("infer", "mrpc", "--phenotypes", cohort, "--sets", "sets.csv", *QUICK)[0] == 0
    edges = pd.read_csv("out/edges.csv")
    found = [marks(edges[edges["set"] == variant]) for variant in expected["variant"]]
    assert len(found) == 62 and found == [set(text.split()) for text in expected["edges"]]


@pytest.mark.parametrize("flags", [[], ["--sets", "sets.csv"]])
@pytest.mark.parametrize(
    ("fault", "message"),
    [("1 / 0", "ZeroDivisionError"), ("open('absent')", "FileNotFound"), ("exit(3)", "SystemExit")],
)
def test_a_plug_in_that_raises_gets_one_line(cli, trio, flags, fault, message):
    trio.to_csv("data.csv")
    Path("sets.csv").write_text("variant,gene\nrs1,A\nrs1,B\n")
    Path("mine.py").write_text(f"from sys import exit\ndef broken(data):\n    {fault}\n")
    status, _, error = cli("infer", "./mine.py:broken", "--phenotypes", "data.csv", *flags, *QUICK)
    assert status == 1 and len(error.splitlines()) == 1 and not Path("out").exists()
    assert f"broken failed. {message}" in error and "(mine.py, line 3)" in error


def test_a_method_that_fails_in_a_split_gives_one_line(cli):
    cli("simulate", "data=cohort", "data.snps=60", "data.n=200", "--out=cohort")
    Path("mine.py").write_text(
        "def f(data):\n    assert data.n == 200, 'too few'\n    return {'variant': []}"
    )
    inputs = "--genotypes=cohort/genotypes.bed", "--splits=2", "--out=out"
    status, _, error = cli("infer", "mine.py:f", *inputs)
    assert (status, error) == (
        1,
        "mendelbench: f failed. AssertionError: too few (mine.py, line 2)\n",
    )


@pytest.mark.parametrize("method", ["mrpc", "findr", "mrggi"])
def test_the_command_python_and_a_sweep_prepare_files_alike(cli, method):
    cli("simulate", "topology=random", "topology.genes=12", "data.n=150", "--out=sim")
    expression = pd.read_csv("sim/phenotypes.csv", index_col=0)
    batch = pd.DataFrame({"batch": np.random.default_rng(0).normal(size=150)}, expression.index)
    batch.to_csv("sim/covariates.csv")
    expression.add(batch["batch"], axis=0).to_csv("sim/phenotypes.csv")
    files = {
        key: f"sim/{key}.csv" for key in ("phenotypes", "genotypes", "instruments", "covariates")
    }
    flags = [f"--{key}={file}" for key, file in files.items()]
    cli(
        "infer",
        method,
        *flags,
        "--truth=sim/truth.csv",
        "--inverse-normal",
        "--no-report",
        "--out=out",
    )
    assert yaml.safe_load(Path("out/settings.yaml").read_text())["preparation"]["inverse_normal"]
    by_command = pd.read_csv("out/metrics.csv", index_col="metric")["value"]
    settings = [f"data.{key}={file}" for key, file in files.items()]
    settings += ["data.truth=sim/truth.csv", "data.share=1", "data.inverse_normal=true"]
    swept = harness.run("data=files", *settings, methods=[method], replicates=1, jobs=1).replicates
    np.testing.assert_allclose(swept.loc[0, by_command.index].astype(float), by_command)
    network = harness.infer(method, harness.read_data(**files), inverse_normal=True)
    np.testing.assert_allclose(network.edges["score"], pd.read_csv("out/edges.csv")["score"], 1e-5)


def test_regulators_lead_and_a_gene_gets_its_figures(cli):
    cli("simulate", "topology=star", "data.n=2000", "--out=sim")
    command = "infer", "mrpc", "--phenotypes=sim/phenotypes.csv", "--genotypes=sim/genotypes.csv"
    status, out, _ = cli(*command, "--gene=T1", "--out=out")
    regulators = pd.read_csv("out/regulators.csv")
    assert status == 0 and regulators[["regulator", "targets"]].to_numpy().tolist() == [["T1", 4]]
    assert out.index("regulator ") < out.index("source ") < out.index("1 edge from variants")
    drawn = {file.name for file in Path("out/figures").glob("*_T1.png")}
    assert drawn == {"neighbourhood_T1.png", "evidence_T1.png"}
    assert "Did you mean T1" in cli(*command, "--gene=T1x", "--out=out")[2]
    assert cli(*command, "--gene=t2", "--out=out")[0] == 0
    assert Path("out/figures/neighbourhood_T2.png").exists()
    network = harness.infer("mrpc", harness.simulate("topology=star", "data.n=2000")[0])
    assert set(network.around("T2").names) == {"T1", "T2"}


def test_control_characters_are_spelled_out_even_on_an_ascii_terminal(cli, trio, monkeypatch):
    names = {"A": "A\x1b[31m\x01", "B": "Bβ\x9b"}
    monkeypatch.setattr("sys.stdout", screen := io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert infer(cli, trio.rename(columns=names), "--variants", "rs1", *QUICK)[0] == 0
    screen.seek(0)
    printed = screen.read()
    assert r"A\x1b[31m\x01" in printed and r"B\u03b2\x9b" in printed and "\x1b" not in printed
    assert (r"A\x1b[31m\x01", r"Bβ\x9b") in nx.read_graphml("out/network.graphml").edges
    assert set(pd.read_csv("out/edges.csv")["target"]) == set(names.values())
