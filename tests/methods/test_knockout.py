import json
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import harness
from harness.graphs.orientation import equivalence_class
from harness.methods.knockout.families import fit, new_families
from harness.methods.knockout.greedy import search
from harness.methods.knockout.marginal import marginal_ko
from harness.stats.least_squares import cross_products

METHODS = ("marginal_ko", "limma", "gies")


def samples_in_rows(file, scale=None):
    table = pd.read_csv(file)
    group = table.pop("ko")
    return harness.Dataset(table, group=group, knockout="G" if "G" in table else "g6", scale=scale)


def by_gene(method, data, **options):
    return harness.infer(method, data, **options).table.set_index("gene")


def frame(data):
    return pd.DataFrame(data.phenotypes.copy(), columns=data.phenotype_names)


def like(data, table):
    return harness.Dataset(table, group=data.group, knockout=data.knockout, scale=data.scale)


@pytest.fixture(scope="module")
def data(reference):
    return samples_in_rows(reference / "knockout/graph_24v24.csv", "log")


@pytest.mark.parametrize(
    "case",
    ["graph_24v24", "graph_5v5", "graph_8v15", "low_variance", "high_variance", "large_means"],
)
def test_marginal_ko_reaches_the_maximum_of_the_package_likelihoods(reference, case):
    expected = pd.read_csv(reference / f"knockout/{case}_out.csv", index_col="gene")
    ours = by_gene("marginal_ko", samples_in_rows(reference / f"knockout/{case}.csv"), cut=-0.5)
    assert sorted(ours.index) == sorted(expected.index)
    ours = ours.loc[expected.index]
    np.testing.assert_allclose(ours["log10_bayes_factor"], expected["log10B"], 1e-8, 1e-6)
    np.testing.assert_allclose(ours["effect"], expected["m1_alpha"], 1e-8, 1e-6)
    assert ours["downstream"].equals(expected["log10B"] < -0.5)


def test_the_effect_has_the_standard_error_of_least_squares(data):
    table = frame(data)
    for gene, row in by_gene("marginal_ko", data).iterrows():
        assert row["effect_se"] == pytest.approx(stats.linregress(table["g6"], table[gene]).stderr)


def test_a_cut_of_zero_is_a_cut(data):
    table = by_gene("marginal_ko", data, cut=0)
    assert table["downstream"].equals(table["log10_bayes_factor"] < 0)
    assert not table["downstream"].equals(table["q_value"] <= 0.05)


def test_overwhelming_evidence_stays_finite():
    large, _ = harness.simulate("data=knockout", "data.n=50000")
    assert 1e4 < by_gene("marginal_ko", large)["score"]["g9"] < np.inf
    assert 400 < by_gene("limma", large)["score"]["g9"] < np.inf


@pytest.mark.parametrize("tails", ["normal", 5, 3])
@pytest.mark.parametrize("n", [5, 10, 24])
def test_p_values_are_calibrated_for_genes_correlated_with_the_knock_out(n, tails):
    rng = np.random.default_rng(n)
    shape = (2 * n, 40_000)
    values = rng.standard_normal(shape) if tails == "normal" else rng.standard_t(tails, shape)
    group = np.arange(2 * n) >= n
    # Under this null, the knocked-out gene may be any function of the wild type's values.
    values[:, 0] = np.where(group, 0, 5 + values[:, 1:4].sum(axis=1))
    data = harness.Dataset(values, group=group, knockout="T1")
    alone, shared = (harness.infer("marginal_ko", data, share_variance=s) for s in (False, True))
    for level in (0.05, 0.005):
        rates = [(result.details["p_value"] < level).mean() for result in (alone, shared)]
        assert 0.3 * level < rates[0] and max(rates) < level + 3 * np.sqrt(level / shape[1])


def test_a_lost_variance_is_found_without_a_shift_in_the_mean():
    rng = np.random.default_rng(1)
    group = np.arange(48) >= 24
    level = np.where(group, 0, rng.standard_normal(48))
    level[~group] -= level[~group].mean()
    table = pd.DataFrame({"G": level, "X": level + 0.2 * rng.standard_normal(48)})
    data = harness.Dataset(table, group=group, knockout="G")
    assert harness.infer("marginal_ko", data).downstream.all()
    assert not harness.infer("limma", data).downstream.any()


def test_knock_outs_tied_at_a_detection_limit_are_weak_evidence(data):
    table = frame(data).assign(faint=0.0)
    table.loc[np.flatnonzero(~data.group)[:2], "faint"] = [1.0, 2.0]
    unscreened = marginal_ko(
        like(data, table), fdr=0.05, cut=None, share_variance=True, functional=False
    )
    assert unscreened.details["p_value"][-1] > 0.05


@pytest.mark.parametrize("method", ["marginal_ko", "gies"])
def test_a_functional_knock_out_is_set_to_zero(data, method):
    silent, expressed = frame(data), frame(data)
    silent.loc[data.group, "g6"] = 0.0
    expressed.loc[data.group, "g6"] = expressed["g6"][~data.group].to_numpy()
    ours = by_gene(method, like(data, expressed), functional=True)
    pd.testing.assert_frame_equal(ours, by_gene(method, like(data, silent)))


def test_a_gene_that_does_not_look_knocked_out_is_pointed_out(data):
    assert harness.infer("marginal_ko", data).notes == ()
    expressed = frame(data)
    expressed.loc[data.group, "g6"] = expressed["g6"][~data.group].to_numpy()
    assert "functional=true" in harness.infer("marginal_ko", like(data, expressed)).notes[0]
    flipped = data.replace(group=~data.group).replace(abs(data.columns))
    assert "right way round" in harness.infer("marginal_ko", flipped).notes[0]


@pytest.mark.parametrize("method", METHODS)
def test_a_constant_gene_gets_a_reason_and_no_call(data, method):
    ours = by_gene(method, like(data, frame(data).assign(flat=0.1)))
    assert not ours["downstream"]["flat"] and np.isnan(ours["score"]["flat"])
    assert ours["reason"]["flat"] == "constant"
    clean = by_gene(method, data)
    if method == "limma":  # as in R, it still informs the prior
        ours, clean = (t[["downstream", "log_fold_change"]].sort_index() for t in (ours, clean))
    pd.testing.assert_frame_equal(ours.drop("flat"), clean)


def test_a_gene_that_only_the_knock_outs_express_is_found(data):
    table = frame(data).assign(woken=np.where(data.group, 5 + frame(data)["g4"], 0))
    row = by_gene("marginal_ko", like(data, table)).loc["woken"]
    assert row["downstream"] and row["log10_bayes_factor"] < -5


def test_a_missing_value_costs_only_its_own_gene_a_sample(data):
    table = frame(data)
    table.loc[3, "g9"] = table.loc[data.group, "g4"] = np.nan
    ours, columns = by_gene("marginal_ko", like(data, table)), ["score", "effect_se", "p_value"]
    fewer = by_gene("marginal_ko", data.take(np.arange(data.n) != 3))
    pd.testing.assert_series_equal(ours.loc["g9", columns], fewer.loc["g9", columns])
    whole = by_gene("marginal_ko", data)
    pd.testing.assert_series_equal(ours.loc["g10", columns], whole.loc["g10", columns])
    assert ours["reason"]["g4"] == "too few samples"


@pytest.mark.parametrize("method", METHODS)
def test_impossible_designs_are_refused(data, method):
    with pytest.raises(harness.InputError, match="one level: all 24 samples are wild types"):
        harness.infer(method, data.take(~data.group))
    with pytest.raises(harness.InputError, match=r"3 wild-type samples .* only 2 \(S1, S2\)"):
        harness.infer(method, data.take(data.group | (np.arange(data.n) < 2)))
    with pytest.raises(harness.InputError, match="Unknown knock-out gene 'g6'"):
        harness.infer(method, data.select(["g1", "g2"]))


@pytest.mark.parametrize("method", METHODS)
def test_the_order_of_samples_and_genes_does_not_matter(data, method):
    rng = np.random.default_rng(0)
    shuffled = data.take(rng.permutation(data.n)).select(rng.permutation(data.names).tolist())
    ours, expected = by_gene(method, shuffled).sort_index(), by_gene(method, data).sort_index()
    pd.testing.assert_frame_equal(ours, expected)


@pytest.mark.parametrize(
    "case",
    ["5v5", "24v24", "3v2", "graph13_5v5", "equal_variances", "zero_variance", "large_means"],
)
def test_limma_matches_r(reference, case):
    table = pd.read_csv(reference / f"limma/{case}.csv", index_col="gene").T
    result = harness.infer("limma", harness.Dataset(table, group=table.index.str.startswith("ko")))
    expected = pd.read_csv(reference / f"limma/{case}_out.csv")
    for ours, theirs in {
        "log_fold_change": "logFC",
        "t": "t",
        "p_value": "p",
        "q_value": "p_bh",
    }.items():
        np.testing.assert_allclose(result.details[ours], expected[theirs], 1e-7, 1e-10)
    prior = pd.read_csv(reference / "limma/priors.csv", index_col="case").loc[case]
    np.testing.assert_allclose(result.tables["prior"].iloc[0], prior[:2], 1e-7)


@pytest.mark.parametrize(
    "case", ["a_24v24", "b_24v24", "c_10v10", "d_large", "e_large_means", "f_no_edges"]
)
def test_gies_matches_pcalg(reference, case):
    expected = json.loads((reference / f"gies/{case}_out.json").read_text())
    data = samples_in_rows(reference / f"gies/{case}.csv")
    result = harness.infer("gies", data)
    edges = result.tables["graph"]
    marks = {*zip(edges["source"], edges["target"])}
    marks |= {(b, a) for a, b, directed, _ in edges.itertuples(index=False) if not directed}
    assert marks == set(map(tuple, expected["essential_graph"]))
    assert result.tables["fit"]["bic"].sum() == pytest.approx(expected["score"], abs=1e-6)
    assert set(np.array(result.genes)[result.downstream]) == set(expected["descendants_of_g6"])
    dag = np.zeros((14, 14), bool)
    for source, target in expected["dag"]:
        dag[int(source[1:]), int(target[1:])] = True
    np.testing.assert_allclose(
        fit(families_of(data), dag)[0][1:], expected["local_scores"], 0, 1e-6
    )


def families_of(data):
    values = np.vstack([data.group, data.phenotypes.T])
    products = np.stack([cross_products(values), cross_products(values[:, ~data.group])])
    samples = np.array([data.n, (~data.group).sum()])
    return new_families(products, samples, data.names.index(data.knockout) + 1, 1.0)


def acyclic(dag):
    return nx.is_directed_acyclic_graph(nx.DiGraph(dag))


@given(st.integers(0, 10_000))
def test_gies_stops_where_no_edge_improves_any_dag_of_its_class(seed):
    rng = np.random.default_rng(seed)
    mixing = np.eye(5) + rng.normal(size=(5, 5)) * (rng.random((5, 5)) < 0.3)
    data = harness.Dataset(rng.normal(size=(40, 5)) @ mixing, group=[0, 1] * 20, knockout="T1")
    families = families_of(data)
    marks, found = search(families)
    best, members = fit(families, found)[0].sum(), {}
    for order in permutations(range(1, 6)):
        place = np.array([0, *order])
        dag = (marks | marks.T) & (place[:, None] < place)
        if (equivalence_class(dag, 1) == marks).all():
            members[dag.tobytes()] = dag
    assert found.tobytes() in members
    for dag in members.values():
        for x, y in combinations(range(1, 6), 2):
            for pair in ((True, False), (False, True), (False, False)):
                other = dag.copy()
                other[x, y], other[y, x] = pair
                assert fit(families, other)[0].sum() < best + 1e-6 or not acyclic(other)


def test_gies_estimates_total_effects():
    data, truth = harness.simulate("data=knockout", "data.n=5000")
    ours = by_gene("gies", data)["effect"][list(truth.genes)]
    np.testing.assert_allclose(ours, truth.total_effects, atol=0.1)


def test_gies_warns_of_overfitting_with_few_samples(data):
    assert harness.infer("gies", data).notes == ()
    assert "Raise penalty" in harness.infer("gies", data.take(np.arange(19, 29))).notes[0]


def test_gies_refuses_a_whole_array():
    with pytest.raises(harness.Unsuitable, match="up to 300 genes; the data have 1,000"):
        harness.infer("gies", harness.simulate("topology=knockout_array")[0])
    with pytest.raises(harness.Unsuitable, match="only 48 samples, gies needs penalty=2"):
        harness.infer("gies", harness.simulate("topology=knockout_array", "topology.genes=101")[0])


@pytest.mark.parametrize("method", ["marginal_ko", "limma"])
@pytest.mark.parametrize("batches", ["aaaaaaab" + "abbbbbbb", "aaaaaaaa" + "aabbccde"])
def test_batches_that_nearly_follow_the_group_give_no_false_calls(method, batches):
    rng = np.random.default_rng(0)
    design = pd.get_dummies(list(batches), drop_first=True, dtype=float)
    shifts = design.to_numpy() @ rng.normal(0, 3, (design.shape[1], 4000))
    table = pd.DataFrame(shifts + rng.normal(size=shifts.shape)).add_prefix("g")
    data = harness.Dataset(table, group=np.arange(16) >= 8, knockout="g0", covariates=design)
    result = harness.infer(method, data)
    assert 0.02 < np.mean(result.details["p_value"] < 0.05) < 0.062
    assert result.downstream.sum() <= 1


def test_a_functional_knock_out_of_a_centred_gene_is_doubted():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 3)), columns=["G", "a", "b"])
    for offset, doubts in ((0, 1), (8, 0)):
        data = harness.Dataset(table + offset, group=np.arange(20) >= 10, knockout="G")
        notes = harness.infer("marginal_ko", data, functional=True).notes
        assert sum("Zero must mean no expression" in note for note in notes) == doubts
