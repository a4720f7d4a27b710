"""Each reader against the tool that wrote the file. `written/make.sh` is the recipe."""

import gzip
import shutil
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bed_reader import open_bed

from harness import InputError
from harness.files.genotypes import read_genotypes
from harness.files.inputs import Inputs, read_inputs

WRITTEN = Path(__file__).parent / "written"
SAMPLES = tuple(f"P{i:02}" for i in range(30))


def read(**inputs):
    files = ("phenotypes", "genotypes", "covariates", "instruments", "samples")
    data, notes = read_inputs(
        Inputs(**{key: WRITTEN / value if key in files else value for key, value in inputs.items()})
    )
    return data, " ".join(notes)


def assert_counts(data, table, tolerance=0):
    """PLINK 2's own export says which allele it counts."""
    export = pd.read_csv(WRITTEN / table, sep="\t", index_col="SNP").loc[list(data.variant_names)]
    same = (export["COUNTED"] == data.alleles[:, 0]).to_numpy()
    counts = export.iloc[:, 5:].to_numpy().T
    np.testing.assert_allclose(data.genotypes, np.where(same, counts, 2 - counts), atol=tolerance)
    assert [{*pair} for pair in data.alleles] == [{*p} for p in export[["COUNTED", "ALT"]].values]
    assert data.positions.starts.tolist() == export["POS"].tolist()
    assert data.sample_names == SAMPLES


@pytest.mark.parametrize(
    "name",
    [
        *("calls.vcf", "calls.bcf", "calls.bed", "calls.pgen", "calls.psam", "packed"),
        *("calls.bgen", "old.bgen", "calls.ped", "compound.map", "calls.traw"),
    ],
)
def test_calls(name):
    data, _ = read(genotypes=name)
    assert_counts(data, "calls.traw")
    assert len(data.variant_names) == (5 if name == "compound.map" else 6)
    assert data.packed is not None


@pytest.mark.parametrize(
    "name", ["dosages.vcf", "dosages.pgen", "dosages.bgen", "probabilities.vcf"]
)
def test_dosages(name):
    # PLINK writes a call beside a dosage that is within 0.1 of it.
    assert_counts(read(genotypes=name)[0], "dosages.traw", 0.101 if "prob" in name else 1e-3)


def test_a_ped_file_counts_the_allele_that_plink_does():
    found, expected = read_genotypes(WRITTEN / "calls.ped"), open_bed(WRITTEN / "minor.bed")
    np.testing.assert_array_equal(found.values.unpack(), expected.read())
    assert found.alleles[:, 0].tolist() == expected.allele_1.tolist()


@pytest.mark.parametrize("name", ["calls.bed", "calls.pgen", "calls.bgen", "calls.ped"])
def test_sex_and_status(name):
    data, notes = read(genotypes=name, use_status=True)
    assert data.sex.tolist() == np.delete([1, 2] * 15, 3).tolist()
    assert data.group.tolist() == np.delete([0, 0, 1] * 10, 3).tolist()
    assert "10 (PHENOTYPE = 2). Controls: 19" in notes


@pytest.mark.parametrize("name", ["multi.vcf", "multi.pgen"])
def test_several_alleles_and_filters_as_bcftools_has_them(name):
    (data, notes), (split, _) = read(genotypes=name), read(genotypes="split.vcf")
    assert data.variant_names == split.variant_names
    assert data.variant_names[:3] == ("1:1000:A:G", "rs1", "rs2") and data.alleles[1, 0] == "T"
    np.testing.assert_array_equal(data.genotypes, split.genotypes)
    assert "rs4" not in data.variant_names and "Left out 1 site" in notes


@pytest.mark.parametrize(
    ("name", "module", "extra"),
    [
        ("calls.pgen", "pgenlib", "pgen"),
        ("calls.bgen", "bgen", "bgen"),
        ("csr.h5ad.gz", "h5py", "h5ad"),
    ],
)
def test_a_missing_library_is_named_with_its_extra(monkeypatch, name, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=rf"pip install 'mendelbench\[{extra}\]'"):
        read(genotypes=name)


@pytest.mark.parametrize(
    "name", ["calls.pgen", "calls.bgen", "calls.ped", "calls.pvar", "calls.psam"]
)
def test_a_cut_file_is_refused(name):
    for file in WRITTEN.glob("calls.*"):
        shutil.copy(file, ".")
    Path(name).write_bytes(Path(name).read_bytes()[:-25])
    with pytest.raises(InputError, match=name):
        read_genotypes(Path(name))


def test_principal_components_as_covariates():
    one, two, three = (
        read(phenotypes="expression.bed.gz", covariates=name)[0]
        for name in ("plink1.eigenvec", "plink2.eigenvec", "qtltools.pca")
    )
    assert one.covariate_names == two.covariate_names == ("PC1", "PC2") and one.n == 30
    np.testing.assert_allclose(abs(one.covariates), abs(two.covariates), atol=1e-5)
    assert three.n == 30 and three.covariates[0, 0] == -1.4046


def test_qtltools_finds_the_slopes_and_distances_that_we_read():
    data, _ = read(phenotypes="expression.bed.gz", genotypes="calls.vcf")
    assert data.phenotype_names == ("GA", "GB", "GC")
    for row in pd.read_csv(WRITTEN / "permuted.txt", sep=" ", header=None).itertuples(index=False):
        gene, variant = row[0], row[7]
        assert np.polyfit(*data.select([variant, gene]).columns, 1)[0] == pytest.approx(
            row[17], 1e-4
        )
        assert data.positions.of([gene, variant]).starts.tolist() == [row[2], row[9]]


@pytest.mark.parametrize("name", ["permuted.txt", "permuted-headed.txt", "nominal.txt"])
def test_qtltools_results_give_only_significant_instruments(name):
    data, notes = read(phenotypes="expression.bed.gz", genotypes="calls.vcf", instruments=name)
    assert data.instruments == {"GA": ("rs1",), "GB": ("rs3",)} and "kept the 2 of" in notes


@pytest.mark.parametrize("form", ["dense", "csr", "csc"])
def test_anndata(form):
    Path("a.h5ad").write_bytes(gzip.decompress((WRITTEN / f"{form}.h5ad.gz").read_bytes()))
    data, _ = read_inputs(Inputs(Path("a.h5ad"), covariates=Path("batch"), group="status"))
    expected = read(phenotypes="expression.bed.gz")[0].take(np.arange(30) % 3 < 2)
    assert (data.sample_names, data.names) == (expected.sample_names, expected.names)
    np.testing.assert_array_equal(data.phenotypes, expected.phenotypes)
    assert data.group.tolist() == [1, 0] * 10 and data.covariates[:, 0].tolist() == [0, 1] * 10


def rqtl_counts(kind):
    """R/qtl numbers the genotypes from 1, and a dominant marker's calls are 4 and 5."""
    codes = pd.read_csv(WRITTEN / f"{kind}-answer.csv").to_numpy()
    return np.where(codes > 3, np.nan, codes - 1) * (2 if kind == "riself" else 1)


@pytest.mark.parametrize(
    ("kind", "inputs"),
    [
        ("f2", {"genotypes": "f2-csv.csv"}),
        ("f2", {"phenotypes": "f2-csv.csv"}),
        ("f2", {"phenotypes": "f2-csvr.csv", "genotypes": "f2-csvr.csv"}),
        ("f2", {"phenotypes": "f2-csvs_phe.csv", "genotypes": "f2-csvs_gen.csv"}),
        ("f2", {"phenotypes": "f2-csvsr_phe.csv", "genotypes": "f2-csvsr_gen.csv"}),
        ("f2", {"genotypes": "qtl2.zip"}),
        ("f2", {"phenotypes": "f2-csvs_phe.csv", "genotypes": "qtl2.zip"}),
        ("bc", {"genotypes": "bc-csv.csv"}),
        ("riself", {"genotypes": "riself-csv.csv"}),
    ],
)
def test_crosses(kind, inputs):
    data, _ = read(**inputs)
    counts = data.genotypes
    np.testing.assert_array_equal(counts, rqtl_counts(kind))
    assert data.phenotype_names == ("liver", "spleen") and np.isnan(data.phenotypes[0, 0])
    assert data.sample_names == tuple(f"m{i + 1}" for i in range(20))
    assert data.positions.chromosomes.tolist() == [*"111222"]
    assert data.positions.starts[2] == (103e6 if "qtl2.zip" in inputs.values() else 50e6)


def test_an_unpacked_qtl2_cross_and_its_covariates():
    zipfile.ZipFile(WRITTEN / "qtl2.zip").extractall("cross")
    data, _ = read_inputs(Inputs(genotypes=Path("cross/qtl2.yaml"), covariates=Path("gender")))
    assert data.covariate_names == ("gender=m",) and data.sex.tolist() == [2, 1] * 10
    Path("cross/geno.csv").write_text(Path("cross/geno.csv").read_text().replace("SS", "SQ", 1))
    with pytest.raises(InputError, match=r"code '.*SQ' is not among the control file's"):
        read_inputs(Inputs(genotypes=Path("cross/qtl2.yaml")))


@pytest.mark.parametrize("codes", ["CC CB BB", "B6 het D2", "N F S", "1 2 3", "0 1 2", "B H D"])
def test_a_cross_may_use_any_codes(codes):
    table = pd.read_csv(WRITTEN / "f2-csv.csv", dtype=str, keep_default_na=False)
    table.replace(dict(zip("AHB", codes.split())) | {"C": "-", "D": "-"}).to_csv(
        "a.csv", index=False
    )
    found, expected = read_inputs(Inputs(genotypes=Path("a.csv")))[0].genotypes, rqtl_counts("f2")
    np.testing.assert_array_equal(2 - found if codes.startswith("CC") else found, expected)


@pytest.mark.parametrize("name", ["f2-csv.csv", "f2-csvr.csv"])
def test_a_cross_with_other_names_for_its_chromosomes_and_semicolons(name):
    table = pd.read_csv(WRITTEN / name, dtype=str, header=None).replace("2", "scaffold_b")
    table.replace(r"\.", ",", regex=True).to_csv("a.csv", sep=";", index=False, header=False)
    data, _ = read_inputs(Inputs(genotypes=Path("a.csv")))
    np.testing.assert_array_equal(data.genotypes, rqtl_counts("f2"))
    assert data.positions.chromosomes[-1] == "scaffold_b" and data.phenotypes[1, 0] == 2.51
