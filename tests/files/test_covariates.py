from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import harness
from harness import InputError

CASES = Path(__file__).parents[1] / "cases"
SHEET = pd.DataFrame(
    {
        "sample": [f"S{i}" for i in range(9)],
        "fastq": [f"run{i}.fq.gz" for i in range(9)],
        "lims_id": [907, 113, 455, 230, 871, 302, 640, 518, 799],
        "status": ["KO", "WT", "KO\u00a0", "WT", " KO", "WT", "KO", "WT", "KO"],
        "batch": [1, 1, 1, 2, 2, 2, 3, 3, 3],
        "age": [30, 30, 41, 41, 52, 52, 30, 41, 52],
    }
)


def coded(**columns):
    table = pd.DataFrame(columns)
    return harness.Dataset(np.zeros((len(table), 1)), covariates=table)


@pytest.fixture
def study():
    SHEET.to_csv("sheet.csv", index=False)
    SHEET[["sample"]].assign(A=np.arange(9) / 7).to_csv("expr.csv", index=False)
    return {"phenotypes": "expr.csv", "samples": "sheet.csv"}


@pytest.mark.parametrize("name", ["numbers.csv", "labels.csv"])
def test_a_numbered_batch_leaves_no_false_edge(cli, name):
    case = CASES / "numbered-batch"
    inputs = "--phenotypes", case / "expr.csv", "--covariates", case / name
    assert cli("infer", "pc", *inputs, "--no-report", "--out", "out")[0] == 0
    assert pd.read_csv("out/edges.csv")["target"].isna().all()


def test_a_no_break_space_makes_no_new_label():
    case = CASES / "covariate-no-break-space"
    odd, plain = (
        harness.read_data(phenotypes=case / "expr.tsv", covariates=case / name)
        for name in ("nbsp.csv", "plain.csv")
    )
    assert odd.covariate_names == plain.covariate_names == ("site=South lab",)
    np.testing.assert_array_equal(odd.covariates, plain.covariates)


@pytest.mark.parametrize("heading", ["batch", "Plate ID", "seqBatch", "SITE", "rna.batch2", "lane"])
def test_numbers_under_a_heading_for_labels(heading):
    data = coded(**{heading: [10, 2, 3, 10, 2, 3, None]})
    assert data.covariate_names == (f"{heading}=3", f"{heading}=10")
    np.testing.assert_array_equal(data.covariates[[0, 1, 6]], [[0, 1], [0, 0], [np.nan] * 2])


@pytest.mark.parametrize("heading", ["age", "dose", "batch_size", "parasite", "PC1"])
def test_other_numbers_are_quantities(heading):
    assert coded(**{heading: [1, 2, 3] * 2}).covariates[:, 0].tolist() == [1, 2, 3] * 2


def test_a_data_frame_may_hold_labels():
    data = coded(lab=["a b", "a\u00a0b ", "c", "c"], x=pd.Categorical([5, 5, 7, 7]), y=list("1234"))
    assert data.covariate_names == ("lab=c", "x=7", "y")
    assert data.covariates.T.tolist() == [[0, 0, 1, 1], [0, 0, 1, 1], [1, 2, 3, 4]]
    with pytest.raises(InputError, match="age holds numbers, but also '4O'"):
        coded(age=[*range(30, 40), "4O"])


@pytest.mark.parametrize("covariates", ["batch,age", ["batch", "age"], "sheet.csv"])
def test_covariates_from_the_sample_sheet(study, covariates):
    data = harness.read_data(**study, group="status", covariates=covariates)
    assert data.covariate_names == ("batch=2", "batch=3", "age")
    assert data.phenotype_names == ("A",) and data.group.sum() == 5


@pytest.mark.parametrize(
    ("covariates", "message"),
    [("bacth", "Did you mean batch"), ("fastq", "fastq cannot be a covariate"), ("x.csv", "x.csv")],
)
def test_bad_covariates_are_named(study, covariates, message):
    with pytest.raises(InputError, match=message):
        harness.read_data(**study, covariates=covariates)


def test_sex_comes_with_the_genotypes():
    lines = [f"f{i} p{i} 0 0 {sex} 1 1" for i, sex in enumerate("120")]
    Path("a.raw").write_text("\n".join(["FID IID PAT MAT SEX PHENOTYPE v_A", *lines]))
    data = harness.read_data(genotypes="a.raw")
    np.testing.assert_array_equal(data.sex, [1, 2, np.nan])
    assert data.take(np.array([1, 0])).sex.tolist() == [2, 1]
