from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import harness
from harness import InputError
from harness.files.genotypes import write_bed
from harness.files.inputs import Inputs, read_inputs

NAMES = ["GTEX-1", "GTEX-2", "GTEX-3", "GTEX-4", "GTEX-5"]
TRAITS = "sample,A,B\n" + "".join(f"{name},{i}.5,{i * i}.5\n" for i, name in enumerate(NAMES))


def read(flags=None, **contents):
    paths = {key: Path(f"{key}.csv") for key in {"phenotypes": TRAITS} | contents}
    for key, text in ({"phenotypes": TRAITS} | contents).items():
        paths[key].write_text(text)
    data, notes = read_inputs(Inputs(**paths, **flags or {}))
    return data, " ".join(notes)


def sheet(labels):
    return "sample,status\n" + "".join(f"{n},{label}\n" for n, label in zip(NAMES, labels))


def test_samples_are_matched_by_name_in_any_order_and_orientation():
    data, notes = read(
        genotypes="id,GTEX.5,GTEX.9,GTEX.2,GTEX.3,GTEX.1\nv,2,0,1,0,1\nw,0,1,2,1,0\n"
    )
    assert data.sample_names == ("GTEX-1", "GTEX-2", "GTEX-3", "GTEX-5")
    assert data.genotypes[:, 0].tolist() == [1, 1, 0, 2]
    assert data.phenotypes[:, 0].tolist() == [0.5, 1.5, 2.5, 4.5]
    assert "Matched 4 samples" in notes and "left out: GTEX-4" in notes and "GTEX.9" in notes


def test_files_that_share_no_sample_are_refused_with_examples():
    with pytest.raises(InputError, match=r"share no samples.*GTEX-1.*has p1, p2"):
        read(genotypes="snpid,p1,p2,p3,p4,p5\nv,0,1,2,1,0\n")


def test_position_pairs_only_files_without_names():
    nameless = "G1,G2\n0,1\n1,1\n1,0\n0,0\n1,1\n"
    with pytest.raises(InputError, match="does not, so they cannot be matched"):
        read(genotypes=nameless)
    with pytest.raises(InputError, match="numbers differ"):
        read(phenotypes=nameless + "1,0\n", genotypes=nameless)
    data, notes = read(phenotypes=nameless, genotypes=nameless)
    assert data.names == ("G1_variant", "G2_variant", "G1", "G2")
    assert "paired by position" in notes


@pytest.mark.parametrize(
    ("flags", "genes"),
    [
        ({"samples_in": "rows"}, ("x", "y")),
        ({"samples_in": "columns"}, ("a", "b")),
        ({"only": ["b"]}, ("b",)),
        ({"knockout": "x"}, ("x", "y")),
    ],
)
def test_flags_settle_the_orientation(flags, genes):
    assert read(flags, phenotypes="id,x,y\na,1.5,2.5\nb,0.5,0.1\n")[0].phenotype_names == genes


@pytest.mark.parametrize(
    ("labels", "group", "expected"),
    [
        ("0 1 1 0 1", "status", [0, 1, 1, 0, 1]),
        ("WT KO KO WT NA", "status", [0, 1, 1, 0]),
        ("1 2 -9 0 2", "status=2", [0, 1, 1]),
        ("a b c a b", "Status=b,a", [0, 1, 0, 1]),
        ("TRUE FALSE TRUE TRUE FALSE", "status", [1, 0, 1, 1, 0]),
        ("TRUE FALSE TRUE TRUE FALSE", "status=FALSE", [0, 1, 0, 0, 1]),
    ],
)
def test_groups(labels, group, expected):
    assert read({"group": group}, samples=sheet(labels.split()))[0].group.tolist() == expected


@pytest.mark.parametrize("labels", ["1 2 2 1 2", "a b a b a"])
def test_the_case_code_is_never_guessed(labels):
    with pytest.raises(InputError, match="--group status=LEVEL"):
        read({"group": "status"}, samples=sheet(labels.split()))


def test_geo_traits_give_the_group():
    text = (
        '!Sample_characteristics_ch1\t"Sex: F"\t"Sex: M"\t"Sex: F"\n"ID_REF"\ta\tb\tc\np\t1\t2\t3\n'
    )
    assert read({"group": "Sex=M"}, phenotypes=text)[0].group.tolist() == [0, 1, 0]


def test_letter_pairs_count_the_rarer_allele():
    calls = zip(NAMES, ["AA", "GA", "A/G", "00", "AA"], range(40, 45))
    data, notes = read(
        genotypes="sample,rs1,age\n" + "".join(f"{a},{b},{c}\n" for a, b, c in calls)
    )
    np.testing.assert_array_equal(data.genotypes.T, [[0, 1, 1, np.nan, 0]])
    assert data.alleles.tolist() == [["G", "A"]] and "so they were left out: age" in notes


def test_minus_nine_is_a_missing_genotype():
    data, _ = read(genotypes=f"snpid,{','.join(NAMES)}\nv,0,1,-9,2,1\n")
    np.testing.assert_array_equal(data.genotypes[:, 0], [0, 1, np.nan, 2, 1])


def test_categorical_covariates_become_indicators():
    data, _ = read(covariates=f",{','.join(NAMES)}\nPC1,.1,.2,.3,.5,.4\nsex,F,M,M,F,F\n")
    assert data.covariate_names == ("PC1", "sex=M")
    assert data.covariates[:, 1].tolist() == [0, 1, 1, 0, 0]


def test_instruments_name_the_variants_of_a_single_table():
    data, _ = read(instruments="snp,gene\nA,B\nA,Z\n")
    assert (data.variant_names, data.instruments) == (("A",), {"B": ("A",)})


def test_python_reads_files_too():
    Path("a.csv").write_text(TRAITS)
    assert harness.read_data(phenotypes="a.csv", variants=["B"]).names == ("B", "A")


def table(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns))]) + "\n"


@pytest.mark.parametrize("heading", ["ID", "name", "sample", "line", "eid", "RIL"])
@pytest.mark.parametrize("first", [0, 1, None], ids=["pandas", "R", "no row numbers"])
def test_a_column_of_names_wins_over_row_numbers(heading, first):
    numbers = [7 * i % 10 + 100 for i in range(10)]
    names = numbers if heading in ("eid", "RIL") else [f"m{number}" for number in numbers]
    calls = [number % 3 for number in numbers]

    def saved(variables, *columns):
        if first is None:
            return table(f"{heading},{variables}", *columns)
        return table(f",{heading},{variables}", range(first, first + 10), *columns)

    data, _ = read(
        phenotypes=saved("A", names, np.add(calls, 0.5)),
        genotypes=saved("rs1", names[::-1], calls[::-1]),
    )
    assert data.sample_names == tuple(map(str, names)) and data.names == ("rs1", "A")
    assert data.genotypes[:, 0].tolist() == calls == (data.phenotypes[:, 0] - 0.5).tolist()


def test_row_numbers_from_zero_are_not_samples_from_one():
    traits, calls = np.arange(8) / 3, np.arange(8) % 3
    genotypes = table("sample,v", range(1, 9), calls)
    with pytest.raises(InputError, match="does not, so they cannot be matched"):
        read(phenotypes=table(",A", range(8), traits), genotypes=genotypes)
    assert read(phenotypes=table(",A", range(1, 9), traits), genotypes=genotypes)[0].n == 8


@pytest.mark.parametrize("names", ["sample", "ID"])
def test_a_strain_that_recurs_is_a_covariate_or_a_group(names):
    text = table(f"{names},strain", NAMES, ["B6", "D2", "B6", "D2", "D2"])
    data, _ = read(covariates=text)
    assert data.covariate_names == ("strain=D2",)
    assert data.covariates[:, 0].tolist() == [0, 1, 0, 1, 1]
    assert read({"group": "strain=B6"}, samples=text)[0].group.tolist() == [1, 0, 1, 0, 0]


@pytest.mark.parametrize("header", ["SNP,gene,trait", "variant,A,B", "A,marker,B"])
def test_a_variable_may_be_headed_like_a_column_of_names(header):
    names, traits = header.split(","), np.arange(9) + 0.5
    variant = next(name for name in names if name in ("SNP", "variant", "marker"))
    columns = [np.arange(9) % 3 if name == variant else traits for name in names]
    data, _ = read({"variants": [variant]}, phenotypes=table(header, *columns))
    assert data.variant_names == (variant,) and data.phenotypes.shape == (9, 2)


def test_variants_among_the_phenotypes_are_noticed():
    calls = table("sample,v", NAMES, [0, 1, 2, 1, 0])
    with pytest.raises(InputError, match="Swap the two"):
        read(phenotypes=calls, genotypes=TRAITS)
    both = table("sample,v,A", NAMES, [0, 1, 2, 1, 0], np.arange(5) / 3)
    assert "only 0, 1 and 2: v." in read(phenotypes=both)[1]


def test_positions_are_in_bases():
    def starts(*cells):
        Path("loci.tsv").write_text("gene\tchr\tpos\nA\t1\t{}\nB\t1\t{}\n".format(*cells))
        return read({"positions": [Path("loci.tsv")]})[0].positions.starts.tolist()

    assert starts("1,200,000", "1,500") == starts("1 200 000", "1.5e3") == [1_200_000, 1500]
    assert starts(1_200_000.5, 1500) == [1_200_000, 1500]
    with pytest.raises(InputError, match="position in bases"):
        starts(12.5, 80.25)


def test_only_finds_a_gene_without_its_ensembl_version(tmp_path):
    genes = [f"ENSG0000000000{number}.7" for number in range(3)]
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=genes)
    table.rename("s{}".format).to_csv(path := tmp_path / "levels.csv", index_label="sample")
    data = harness.read_data(phenotypes=path, only=["ENSG00000000000", genes[2]])
    assert data.phenotype_names == (genes[0], genes[2])


def test_positions_that_name_nothing_are_refused_though_the_genotypes_bring_their_own():
    data, _ = harness.simulate("topology=m1", "data.n=30")
    write_bed(data, Path("calls.bed"))
    pd.DataFrame(data.phenotypes, list(data.sample_names), ["A", "B"]).to_csv("levels.csv")
    Path("symbols.tsv").write_text("gene\tchr\tpos\nTP53\t1\t5000\n")
    with pytest.raises(InputError, match=r"symbols\.tsv and the data share no gene"):
        harness.read_data(phenotypes="levels.csv", genotypes="calls.bed", positions="symbols.tsv")
