from pathlib import Path

import numpy as np
import pytest

import harness
from harness.files.networks import read_network
from harness.model.chromosomes import short_name


@pytest.mark.parametrize(
    ("heading", "best", "worst"),
    [
        *((name, 1e-8, 0.4) for name in ("p.adjust", "lfdr", "PEP", "pval_ivw", "Pr(>|t|)")),
        ("neg_log10_pvalue", 8, 0.4),
        ("confidence", "A", "D"),
    ],
)
def test_the_best_edge_ranks_first_under_other_tools_headings(heading, best, worst):
    Path("net.csv").write_text(f"source,target,{heading}\nB,C,{worst}\nA,B,{best}\n")
    assert read_network("net.csv").edges["source"].tolist() == ["A", "B"]


def test_an_imputation_servers_genotyped_sites_are_kept():
    head = "##fileformat=VCFv4.2\n##contig=<ID=1>\n"
    head += '##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n'
    head += "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a b c\n".replace(" ", "\t")
    filters = "PASS", "PASS;GENOTYPED", "GENOTYPED", "LowQual"
    rows = [f"1 {k} rs{k} A G . {f} . GT 0/0 0/1 1/1\n" for k, f in enumerate(filters, 1)]
    Path("g.vcf").write_text(head + "".join(rows).replace(" ", "\t"))
    assert tuple(harness.read_data(genotypes="g.vcf").variant_names) == ("rs1", "rs2", "rs3")


def test_a_code_with_decimals_is_a_missing_value():
    rows = [f"s{k},{5 + k / 7:.2f},{-999.9 if k == 3 else 9 - k * k / 50}" for k in range(12)]
    Path("x.csv").write_text("\n".join(["sample,A,B", *rows]))
    assert np.argwhere(np.isnan(harness.read_data(phenotypes="x.csv").phenotypes)).tolist() == [
        [3, 1]
    ]


def test_refseq_accessions_are_human_chromosomes():
    names = "NC_000001.11", "NC_000020.10", "NC_000023.11", "NC_000067.7"
    assert [*map(short_name, names)] == ["1", "20", "X", "NC_000067.7"]
