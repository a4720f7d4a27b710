"""Positions and instruments."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harness
from harness import InputError
from harness.files.instruments import read_instruments
from harness.files.loci import read_positions


def saved(text, name="a.csv"):
    Path(name).write_text(text)
    return Path(name)


def placed(of_genes, of_variants):
    """The chromosomes of the variants, once a Dataset has reconciled them with the genes'."""
    genes = [f"g{i}" for i in range(len(of_genes))]
    variants = [f"v{i}" for i in range(len(of_variants))]
    labels = [*map(str, of_genes), *map(str, of_variants)]
    data = harness.Dataset(
        np.zeros((2, len(genes))),
        np.zeros((2, len(variants))),
        phenotype_names=genes,
        variant_names=variants,
        positions={"name": genes + variants, "chromosome": labels, "start": [5] * len(labels)},
    )
    return [data.positions.of(names).chromosomes.tolist() for names in (genes, variants)]


@pytest.mark.parametrize(
    ("genes", "variants", "expected"),
    [
        (["chrX", "chrY", "chrM"], [23, 24, 25, 26, 0], ["X", "Y", "X", "MT", ""]),
        (["Chr01", "x"], ["1", "PAR1", "XY"], ["1", "X", "X"]),
        ([*range(1, 20), "X"], [19, 20], ["19", "X"]),  # mouse
        ([*range(1, 20), "X"], [20, 21, 22], ["20", "21", "22"]),  # a part of the human genome
        ([*range(1, 30), "X"], [23, 30], ["23", "X"]),  # cattle
        ([23, "X"], [23], ["23"]),
        ([4, 10], ["chrIV", "chrX"], ["4", "10"]),  # yeast
        (["1", "X"], ["I", "II", "X"], ["1", "2", "X"]),  # the worm
    ],
)
def test_chromosomes_by_other_names(genes, variants, expected):
    assert placed(genes, variants)[1] == expected


def test_genes_may_have_plinks_codes_too():
    assert placed([23], ["X"]) == [["X"], ["X"]]


loci = st.tuples(st.sampled_from("ABv"), st.sampled_from("12"), st.integers(1, 9))


@given(st.lists(loci, min_size=1, max_size=8), st.randoms())
def test_cis_means_near_any_locus_in_any_order(tmp_path_factory, rows, random):
    rows = [*rows, ("A", "1", 1), ("v", "1", 5)]
    random.shuffle(rows)
    text = "name,chr,pos\n" + "".join(f"{n},{c},{p * 10**7}\n" for n, c, p in rows)
    positions = read_positions(saved(text, tmp_path_factory.getbasetemp() / "a.csv"))
    sites = [row[1:] for row in rows if row[0] == "v"]
    for gene, found in zip("AB", positions.cis(["A", "B"], ["v"], 10**7)):
        own = [row[1:] for row in rows if row[0] == gene]
        near = any(c == d and abs(p - q) <= 1 for c, p in own for d, q in sites)
        assert found.tolist() == ([0] if near else [])
    assert positions.of(["A"]).starts[0] == 10**7


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "marker,chr,pos (Mb)\nm,1,12.5\n"),
        ("a.csv", "marker,chr,cM,kb\nm,1,3.1,12500\n"),
        ("x_pmap.csv", "marker,chr,pos\nm,1,12.5\n"),
        ("a.map", "1 m 12500000\n"),
        ("a.csv", "Gene stable ID,Chromosome/scaffold name,Gene start (bp)\nm,1,12500000\n"),
        ("a.gtf", '#!x\n1\ts\tgene\t12500000\t12500900\t.\t+\t.\tgene_id "E1"; gene_name "m";\n'),
        ("a.gff3", "1\ts\tgene\t12500000\t12500900\t.\t+\t.\tID=gene:m;Name=x\n"),
    ],
)
def test_units_and_layouts_of_positions(name, text):
    assert read_positions(saved(text, name)).of(["m"]).starts.tolist() == [12_500_000]


def test_a_logarithm_under_the_heading_of_a_p_value_is_refused():
    with pytest.raises(InputError, match=r"'p' holds 7\.5, not a probability"):
        read_instruments(saved("gene,snp,p\nA,v,7.5\nB,w,0.01\n"), [])


def test_centimorgans_are_never_compared_with_bases():
    study = {"phenotypes": saved("sample,A,v\na,0.5,0\nb,1.5,1\n"), "variants": ["v"]}
    markers = saved("marker,chr,cM\nv,1,2.5\n", "map.csv")
    with pytest.raises(InputError, match="positions of v are in cM"):
        harness.read_data(**study, positions=[markers, saved("gene,chr,pos\nA,1,9\n", "g.csv")])
    data = harness.read_data(**study, positions=[markers, saved("gene,chr,cM\nA,1,3\n", "g.csv")])
    assert data.positions.cis(["A"], ["v"], 10**6)[0].tolist() == [0]
    with pytest.raises(InputError, match=r"2\.5 in the column 'pos' is not a position in bases"):
        read_positions(saved("marker,chr,pos\nv,1,2.5\n"))


@pytest.mark.parametrize(
    ("header", "strong", "weak"),
    [
        ("gene,SNP,p-value,FDR", "1e-3,0.04", "1e-3,0.06"),  # Matrix eQTL
        ("phenotype_id,variant_id,pval_nominal,pval_beta,qval", "0,0,0.01", "1e-4,0.04,0.2"),
        ("phenotype_id,variant_id,pval_nominal,pval_beta", "0,0.001", "1e-4,0.06"),  # tensorQTL
        ("gene_id,variant_id,pval_nominal,pval_nominal_threshold", "1e-6,1e-5", "1e-4,1e-5"),
        ("phenotype_id,variant_id,num_var,pval_nominal", "900,1e-6", "900,1e-3"),
        ("gene,snp,p", "0.001", "NA"),
        ("gene,snp,significant", "TRUE", "FALSE"),
    ],
)
def test_only_significant_rows_are_instruments(header, strong, weak):
    notes = []
    assert read_instruments(saved(f"{header}\nA,v,{strong}\nB,w,{weak}\n"), notes) == {"A": ("v",)}
    assert "kept the 1 of 2 rows" in notes[0]
    with pytest.raises(InputError, match="has no instrument"):
        read_instruments(saved(f"{header}\nB,w,{weak}\n"), notes)
