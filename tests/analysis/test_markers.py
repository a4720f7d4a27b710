import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom

import harness
from harness.analysis.markers.missingness import enrichment_p

SMALL = ("data=cohort", "data.snps=2000", "data.n=1500")


@pytest.fixture(scope="module")
def simulated():
    return harness.simulate(*SMALL)


def test_a_shuffled_outcome_earns_chance(simulated):
    data, areas = simulated[0].take(np.arange(400)), []
    for seed in range(12):
        shuffled = data.replace(group=np.random.default_rng(seed).permutation(data.group))
        result = harness.evaluate_markers("univariate", shuffled, top=4, splits=3, seed=seed)
        areas.append([result.tables[name]["auc"].mean() for name in ("splits", "missingness")])
    np.testing.assert_allclose(np.mean(areas, axis=0), 0.5, atol=0.035)
    # Selecting on all the samples first would have been caught.
    leaky = shuffled.select(harness.infer("univariate", shuffled, top=4).selected)
    result = harness.evaluate_markers("univariate", leaky, top=4, splits=3)
    assert result.tables["splits"]["auc"].mean() > 0.6


def test_a_method_sees_only_training_samples(simulated, capsys):
    data = simulated[0]

    def mine(data):
        print(data.n, data.group.sum(), np.isnan(data.genotypes).sum())
        return harness.Markers([["snp6"], ["snp7"]])

    tables = harness.evaluate_markers(mine, data, splits=2, holdout=0.2, known=["snp16"]).tables
    assert capsys.readouterr().out == "1500 633 0\n1200 506 0\n1200 506 0\n"
    assert tables["models"]["p_against_first"][1] < 0.05
    assert tables["known"]["verdict"].tolist() == ["adds information"]
    assert tables["known_auc"]["auc"].is_monotonic_increasing


def test_enrichment_is_the_hypergeometric_tail():
    for hits, drawn, marked, total in ((81, 945, 17_379, 338_774), (0, 9, 5, 10), (0, 0, 3, 8)):
        expected = hypergeom.sf(hits - 1, total, marked, drawn)
        assert enrichment_p(hits, drawn, marked, total) == pytest.approx(expected)


def test_from_files_to_a_report(cli):
    assert cli("simulate", *SMALL, "--out", "study")[0] == 0
    Path("known.txt").write_text("snp7\nsnp6\nsnp900\nrs0\n")
    status, printed, _ = cli(
        *("infer", "tie", "--genotypes", "study/genotypes.bed", "--truth", "study/truth.csv"),
        *("--second-cohort", "study/second_cohort.bed", "--known", "known.txt"),
        *("--region", "chr1:1-300,000", "--splits", 4, "--jobs", 1, "--out", "found"),
    )
    assert status == 0 and "the data lack: rs0" in printed
    read = {file.stem: pd.read_csv(file) for file in Path("found").glob("*.csv")}
    assert {"snp6", "snp16", "snp41"} <= set(read["markers"]["variant"])
    assert read["splits"]["auc"].mean() == pytest.approx(0.81, abs=0.03)
    assert read["stability"].set_index("variant")["selected"]["snp6"] == 1
    assert read["missingness"]["lower95"][0] > 0.6
    assert read["missingness_regions"]["incomplete"][0] in range(1, 10)
    assert read["validation"]["auc"].iloc[-1] == pytest.approx(0.7, abs=0.03)
    assert read["cohort_differences"]["auc"][0] < 0.56
    assert read["known"]["verdict"].tolist() == [
        "explained by the set",
        "in the set",
        "not associated",
    ]
    assert {file.stem for file in Path("found/figures").iterdir()} == {
        "manhattan",
        "accuracy",
        "validation",
    }
    status, printed, _ = cli("score", "found", "study/truth.csv", "--json")
    expected = read["metrics"].set_index("metric")["value"].dropna().to_dict()
    assert pd.Series(json.loads(printed)).dropna().to_dict() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("tie", "--splits", -1), "splits must be from 0"),
        (("tie", "--holdout", 33), "between 0 and 1"),
        (("tie", "--region", "MHC"), "not 'MHC'"),
        (("pc", "--splits", 5), "--splits evaluates markers"),
    ],
)
def test_bad_flags(cli, reference, flags, message):
    status, _, error = cli("infer", *flags, "--genotypes", reference / "qc/geno.bed", "--out", "x")
    assert status == 2 and message in error


@pytest.mark.parametrize("flag", ["--genotypes", "--phenotypes"])
def test_asthma_stays_usable(cli, real_data, flag):
    inputs = (flag, real_data / "asthma" / "asthma.csv.gz", "--group", "casecontrol")
    assert cli("infer", "tie", *inputs, "--splits", 3, "--no-report", "--out", "found")[0] == 0
    remaining = pd.read_csv("found/qc.csv")["remaining"]
    assert remaining.iloc[0] == 51 and remaining.iloc[-1] > 40
