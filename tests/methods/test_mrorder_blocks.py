"""mrorder on a whole transcriptome, with the sizes of its blocks scaled down."""

import numpy as np
import pytest

import harness
from harness.methods import mrorder
from harness.methods.mrorder import screening
from harness.model import pairs

N, GENES = 300, 180
# T1 has too many targets for one cluster, and T2 to T6 have three each.
TRUE = {("T1", f"T{k}") for k in range(21, 41)} | {
    (f"T{2 + k % 5}", f"T{k}") for k in range(41, 56)
}


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(mrorder, "MOST_TOGETHER", 100)
    for name, value in {"MEMBERS": 60, "GUESTS": 20, "LARGEST_CLUSTER": 10, "ROWS": 70}.items():
        monkeypatch.setattr(screening, name, value)


def study(edges=TRUE):
    rng = np.random.default_rng(0)
    calls = rng.binomial(2, 0.4, (N, 10))
    genes = rng.standard_normal((N, GENES))
    genes[:, :10] += calls
    for source, target in edges:
        genes[:, int(target[1:]) - 1] += 0.6 * genes[:, int(source[1:]) - 1]
    genes += rng.standard_normal((N, 2)) @ rng.normal(0, 0.4, (2, GENES))
    return harness.Dataset(genes, calls, instruments={f"T{k}": [f"V{k}"] for k in range(1, 11)})


def infer(data, **options):
    return harness.infer("mrorder", data, chains=1, sweeps=4, fdr=0.02, **options)


def ends(table):
    return set(zip(table["source"], table["target"]))


@pytest.mark.parametrize("instruments", [True, False])
def test_blocks_give_the_whole_network(instruments):
    network = infer(study(), instruments=instruments)
    assert "3 blocks" in network.notes[-1]
    edges = network.edges
    cis = {(f"V{k}", f"T{k}") for k in range(1, 11)}
    assert TRUE | cis <= ends(edges) and len(edges) <= len(TRUE | cis) + 2
    true = edges[[pair in TRUE for pair in zip(edges["source"], edges["target"])]]
    assert true["directed"].all() and (true["effect"] > 0.3).all()
    assert (true["probability"] >= true["score"]).all()
    assert ends(network.score_table.nlargest(len(TRUE), "total_score")) == TRUE
    regulators = network.tables["regulators"]
    assert regulators["regulator"].is_unique
    assert regulators.loc[0, ["regulator", "targets"]].tolist() == ["T1", 20]
    assert regulators["targets"].dtype == int


def test_screening_makes_no_edge_out_of_chance():
    assert set(infer(study(edges=())).edges["kind"]) == {"variant"}


def test_thinned_scores_are_the_best_of_the_full_ones(monkeypatch):
    full = infer(study())
    monkeypatch.setattr(pairs, "ALL_KEPT", 1000)
    monkeypatch.setattr(pairs, "USUALLY_KEPT", 200)
    thinned = infer(study())
    assert thinned.thinned and ends(thinned.edges) == ends(full.edges)
    for column in ("score", "total_score"):
        best = full.score_table[column][:200].to_numpy()
        assert thinned.score_table[column].to_numpy() == pytest.approx(best, rel=1e-5)


def test_blocks_need_no_genotypes_and_heed_candidate_regulators():
    assert infer(harness.Dataset(study(edges=()).phenotypes)).edges.empty
    data = harness.Dataset(study().phenotypes).with_prior(candidate_regulators=["T1", "T2"])
    assert ends(infer(data).edges) == {pair for pair in TRUE if pair[0] in ("T1", "T2")}
