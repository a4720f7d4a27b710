import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import InputError
from harness.files.inputs import Inputs, read_inputs
from harness.files.matrices import read_matrix
from harness.files.output import write_csv
from harness.files.tables import read_table

SAMPLES, GENES = ("S1", "S2", "S3"), ("Bé", "NA")
VALUES = [[1.5, -2.0], [np.nan, 1e5], [0.25, 3.0]]
CLEAN = "sample,Bé,NA\nS1,1.5,-2\nS2,NA,1e+05\nS3,0.25,3\n"
IN_ROWS = "Bé\t1.5\tNA\t0.25\nNA\t-2\t1e+05\t3\n"
LAYOUTS = {
    "clean.csv": CLEAN,
    "write.csv": '"","Bé","NA"\n"S1",1.5,-2\n"S2",NA,1e+05\n"S3",0.25,3\n',
    "write.table": '"Bé" "NA"\n"S1" 1.5 -2\n"S2" NA 1e+05\n"S3" 0.25 3\n',
    "short.tsv": "Bé\tNA\nS1\t1.5\t-2\nS2\tNA\t1e+05\nS3\t0.25\t3\n",
    "write.csv2": '"";"Bé";"NA"\n"S1";1,5;-2\n"S2";NA;1e+05\n"S3";0,25;3\n',
    "quoted-commas.csv": 'sample,Bé,NA\nS1,"1,5",-2\nS2,,100000\nS3,"0,25",3\n',
    "aligned.txt": "sample   Bé   NA\nS1      1.5   −2\nS2      NaN  1e5\nS3     0.25    3\n",
    "titled.csv": f"My study,,\nExported,today\n\n{CLEAN},,\nTotal,1.75,100001\n",
    "commented.csv": f"# made by me, today, by hand\n{CLEAN}",
    "trailing.csv": CLEAN.replace("\n", ",\n"),
    "reversed.csv": "Bé,NA,Sample ID\n1.5,-2,S1\n,1e5,S2\n0.25,3,S3\n",
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "mac.csv": CLEAN.replace("\n", "\r").replace("é", "e\u0301"),
    "excel.csv": CLEAN.encode("utf-8-sig"),
    "unicode.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "packed.CSV.GZ": gzip.compress(CLEAN.encode()),
    "plink.pheno": "FID IID Bé NA\nF S1 1.5 -2\nF S2 -9 1e5\nF S3 0.25 3\n",
    "matrix-eqtl.txt": f"geneid\tS1\tS2\tS3\n{IN_ROWS}",
    "corner.tsv": f"\tS1\tS2\tS3\n{IN_ROWS}",
    "tensorqtl.bed": "#chr\tstart\tend\tphenotype_id\tS1\tS2\tS3\n"
    + "".join(f"chr1\t9\t10\t{line}" for line in IN_ROWS.splitlines(True)),
    "gtex.gct": "#1.2\n2\t3\nName\tDescription\tS1\tS2\tS3\n"
    + IN_ROWS.replace("Bé\t", "Bé\tx y\t").replace("\nNA\t", "\nNA\tz\t"),
    "series_matrix.txt": '!Series_title\t"A, b"\n\n!Sample_title\t"a"\t"b"\t"c"\n'
    f'!series_matrix_table_begin\n"ID_REF"\t"S1"\t"S2"\t"S3"\n{IN_ROWS}!series_matrix_table_end\n',
}


def saved(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(name)


def assert_read(path):
    data, _ = read_inputs(Inputs(phenotypes=Path(path)))
    assert (data.sample_names, data.phenotype_names) == (SAMPLES, GENES)
    np.testing.assert_array_equal(data.phenotypes, VALUES)


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_data(name):
    assert_read(saved(name, LAYOUTS[name]))


@pytest.mark.parametrize("turned", [False, True])
def test_spreadsheets_and_parquet(turned):
    frame = pd.DataFrame(VALUES, SAMPLES, GENES)
    frame = frame.T if turned else frame
    frame.to_excel("book.xlsx", startrow=2, startcol=1)
    frame.to_parquet("table.parquet")
    assert_read("book.xlsx")
    assert_read("table.parquet")


@pytest.mark.parametrize("heading", ["", "id", "tube"])
def test_identifiers_are_not_numbers(heading):
    matrix = read_matrix(saved("a.csv", f"{heading},007,12\n001,1,2\n010,3,4\n"))
    assert (matrix.rows, matrix.columns) == (("001", "010"), ("007", "12"))


def test_dream_has_no_sample_names_and_a_trailing_tab():
    matrix = read_matrix(saved("a.tsv", '"G1"\t"G2"\t\n0\t1\t\n1\t1\t\n'))
    assert (matrix.rows, matrix.columns) == (None, ("G1", "G2"))
    assert matrix.values.tolist() == [[0, 1], [1, 1]]


def test_a_table_without_a_header_keeps_its_first_row():
    assert read_matrix(saved("a.csv", "0.5,1\n2,3\n")).values.tolist() == [[0.5, 1], [2, 3]]


def test_a_bed_file_gives_positions_from_one():
    data, _ = read_inputs(Inputs(phenotypes=saved("a.bed", LAYOUTS["tensorqtl.bed"])))
    assert data.positions.chromosomes.tolist() == ["1", "1"]
    assert data.positions.starts.tolist() == [10, 10]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no table"),
        ("sample,a\n", "no rows"),
        (b"\x00\x01\x02binary", "not text"),
        (CLEAN.replace("0.25", "low"), "Bé has 'low' for S3"),
        (CLEAN.replace("0.25", "Inf"), "infinite values in Bé"),
        (CLEAN.replace("0.25,", ""), "line 4 has 2 fields, not 3"),
        (CLEAN + "S4,1,2\n" * 70 + "S5,1,2,3\n", "line 75 has 4 fields, not 3"),
        (CLEAN.replace("S3", "S1"), "more than once: S1"),
        (CLEAN.replace(",NA\n", ",Bé\n"), "more than once: Bé"),
        ("sample\ta\tb\nS1\t1,234\t5\nS2\t7\t6\n", "a has '1,234' for S1"),
        ("id,x,y\na,1.5,2.5\nb,0.5,0.1\n", "--samples-in rows"),
    ],
)
def test_bad_tables_are_refused_by_name(content, message):
    with pytest.raises(InputError, match=message):
        read_inputs(Inputs(phenotypes=saved("bad.csv", content)))


def test_a_very_wide_table():
    lines = (",".join(f"{row}{column:09}" for column in range(14_000)) for row in ("G", "1.", "2."))
    assert read_matrix(saved("wide.csv", "\n".join(lines))).values.shape == (2, 14_000)


def test_a_truncated_archive_is_refused():
    with pytest.raises(InputError, match=r"Cannot read a\.csv\.gz"):
        read_matrix(saved("a.csv.gz", gzip.compress(CLEAN.encode())[:-12]))


def test_formulas_stay_text_and_numbers_stay_numbers():
    table = pd.DataFrame({"=h": ["=A1", "@x", "-a", "-1", "<b>"], "v": -1.5, "ok": True})
    write_csv(table, Path("a.csv"))
    assert Path("a.csv").read_text().splitlines() == [
        "'=h,v,ok",
        *(f"{name},-1.5,True" for name in ("'=A1", "'@x", "'-a", "-1", "<b>")),
    ]


names = st.text("ab01=+-@'\",; é<$", min_size=1, max_size=5).filter(lambda s: s == s.strip())


@given(st.lists(names, min_size=1, max_size=6))
def test_names_survive_a_round_trip(tmp_path_factory, texts):
    file = tmp_path_factory.getbasetemp() / "names.csv"
    write_csv(pd.DataFrame({"source": texts, "target": texts[::-1], "score": 0.5}), file)
    table = read_table(file)
    assert (table["source"].tolist(), table["target"].tolist()) == (texts, texts[::-1])
