from itertools import combinations
from math import comb
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import harness
from harness.files.gene_sets import read_gene_sets

NAMES = ("V", *"abcdefghijklmn")


@pytest.fixture
def network():
    """Cliques a-e and f-i with a bridge, the undirected pair j-k, a variant, and three loners."""
    calls = np.zeros((len(NAMES), len(NAMES)), bool)
    for edge in (*combinations("abcde", 2), *combinations("fghi", 2), "af", "jk", "kj", "Va"):
        calls[*map(NAMES.index, edge)] = True
    return harness.Network(NAMES, calls, variants=1)


def test_clusters_and_degrees(network):
    clusters = harness.find_clusters(network, larger_than=2)
    assert list(map("".join, clusters.groups)) == ["abcde", "fghi", "jk"]
    table = clusters.table.set_index("gene")
    assert table.loc["a"].tolist() == [1, 5, 5, 0, pytest.approx(5 / 13)]
    assert table.loc["j"].tolist()[1:4] == [1, 0, 0] and pd.isna(table.loc["j", "cluster"])
    assert clusters.summary.values.tolist() == [[1, 5, "a, b, c, d, e"], [2, 4, "f, g, h, i"]]


def test_enrichment_is_hypergeometric_among_measured_annotated_genes(network):
    sets = {"first": [*"abcd", "unmeasured"], "rest": [*"efghijkl"], "absent": ["x"]}
    table = harness.find_clusters(network, larger_than=2).enrichment(sets)
    best, p = table.iloc[0], comb(8, 1) / comb(12, 5)
    assert best.tolist() == pytest.approx([1, "first", 4, 5, 4, 2.4, p, 4 * p, "a, b, c, d"])
    assert len(table) == 3
    hubs = harness.find_clusters(network, larger_than=2).enrichment(sets, degree=5)
    assert hubs["genes"].tolist() == ["a"]


def test_a_network_without_edges_has_empty_tables():
    clusters = harness.find_clusters(harness.Network(("a", "b"), np.zeros((2, 2), bool)))
    assert clusters.table.empty and clusters.summary.empty and clusters.enrichment({"s": "a"}).empty


def test_gmt_files_as_they_are_saved():
    text = '# a remark\r\n"one, two"\t\tA\t B \t\t\r\n\r\nnone\tempty\r\nthree\tna\tNA,1.0\t001\r\n'
    Path("sets.gmt").write_bytes(text.encode("utf-16"))
    assert read_gene_sets("sets.gmt") == {"one, two": {"A", "B"}, "three": {"NA", "001"}}


@pytest.mark.parametrize(
    ("text", "message"),
    [("set,about,A,B\n", "tabs between"), ("s\t\tA\ns\t\tB\n", "line 2: an earlier set")],
)
def test_bad_gmt_files_are_refused(text, message):
    Path("sets.gmt").write_text(text)
    with pytest.raises(harness.InputError, match=message):
        read_gene_sets("sets.gmt")


def test_infer_writes_clusters_and_enrichment(cli):
    assert cli("simulate", "topology=dream", "topology.genes=140", "--out", "data")[0] == 0
    inputs = [f"--{name}=data/{name}.csv" for name in ("phenotypes", "genotypes", "instruments")]
    inputs.append("--scale=log")
    command = "infer", "mrggi", *inputs, "--jobs=1", "--gene-sets=sets.gmt", "--out=out"
    Path("sets.gmt").write_text("strangers\t\tTP53\n")
    status, _, errors = cli(*command)
    assert status == 2 and "share no gene" in errors and not Path("out").exists()

    data, _ = harness.simulate("topology=dream", "topology.genes=140")
    largest = harness.find_clusters(harness.infer("mrggi", data)).groups[0]
    lines = ["<b>", "", *largest], ["all", "", *data.phenotype_names]
    Path("sets.gmt").write_text("\n".join(map("\t".join, lines)))
    assert cli(*command)[0] == 0
    assert set(pd.read_csv("out/clusters.csv").query("cluster == 1")["gene"]) == set(largest)
    assert pd.read_csv("out/enrichment.csv").query("fdr < 0.05")["set"].tolist() == ["<b>"]
    assert "&lt;b&gt;" in Path("out/report.html").read_text()
    assert {"effect", "se", "p", "adjusted_p", "f"} <= set(pd.read_csv("out/edges.csv"))
