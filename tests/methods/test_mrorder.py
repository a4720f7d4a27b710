import itertools

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harness
from harness.methods.mrorder import elementary
from harness.methods.mrorder.families import new_families, weigh_families
from harness.methods.mrorder.links import source_of
from harness.methods.mrorder.orders import move_nodes
from harness.methods.mrorder.study import study_of


def gene_edges(network):
    edges = network.edges
    return edges[edges["kind"] == "gene"].set_index(["source", "target"])


def scored(*overrides, replicates=1, **options):
    sets = [harness.simulate(*overrides, replicate=k) for k in range(replicates)]
    return [harness.score(harness.infer("mrorder", d, **options), truth) for d, truth in sets]


def test_the_fast_logarithm_and_exponential_have_six_digits():
    log, exp = numba.njit(lambda x: elementary.log(x)), numba.njit(lambda x: elementary.exp(x))
    for x in np.geomspace(1e-12, 1e6, 200):
        assert log(x) == pytest.approx(np.log(x), rel=1e-6, abs=1e-6)
    for x in np.linspace(-39, 0, 200):
        assert exp(x) == pytest.approx(np.exp(x), rel=5e-6)
    assert exp(-1e30) == 0


def test_moving_genes_gives_the_exact_posterior_over_orders():
    cell = "topology=random", "topology.genes=4", "topology.instrumented=1", "data.n=150"
    links = study_of(harness.simulate(*cell)[0]).links
    assert links.splits == 4 and links.anchors
    size, weight = len(links.covariance), 20.0
    prior = np.linspace(-2, -1, size, dtype=np.float32)
    families, parents = new_families(4, 8, 8), np.full((4, 8), -1)
    choices = []
    for gene in range(4):
        others = [link for link in range(size) if source_of(links, link) != gene]
        families.shortlist[gene], families.sizes[gene] = others[:7] + others[-1:], 8
        weigh_families(links, families, gene, parents[gene], prior, weight)
        choices.append(list(by_least_squares(links, gene, families.shortlist[gene], prior, weight)))

    exact, total = np.zeros((4, size)), 0
    for order in itertools.permutations(range(4)):
        chances, product = np.zeros((4, size)), 1
        for place, gene in enumerate(order):
            allowed = [row for row in choices[gene] if row[1] <= {*order[:place]}]
            for family, _, odds in allowed:
                chances[gene, family] += odds
            chances[gene] /= (summed := sum(row[2] for row in allowed))
            product *= summed
        exact, total = exact + product * chances, total + product

    rng, sampled = np.random.default_rng(0), np.zeros((2000, 4, size), np.float32)
    places = rng.random(4)
    for belief in sampled:
        move_nodes(links, families, rng, places, parents.copy(), belief)
    assert sampled.mean(axis=0) == pytest.approx(exact / total, abs=0.02)


def by_least_squares(links, gene, shortlist, prior, weight):
    """Every subset that uses no regulator twice: its links, its regulators and its weight."""
    r = links.covariance.astype(float)
    for subset in range(256):
        family = [link for bit, link in enumerate(shortlist) if subset >> bit & 1]
        sources = [source_of(links, link) for link in family if source_of(links, link) >= 0]
        if len(sources) == len({*sources}):
            columns = family + [link - 4 for link in family if 4 <= link < 8]
            inverse = np.linalg.pinv(r[np.ix_(columns, columns)], 1e-5)
            rss = 1 - r[gene, columns] @ inverse @ r[gene, columns]
            yield family, {*sources}, np.exp(prior[family].sum()) * rss**-weight


@pytest.mark.parametrize("instruments", [True, False])
@pytest.mark.parametrize("topology", ["m1", "m2", "m4", "multiparent", "star", "layered"])
def test_clear_data_give_the_true_graph(topology, instruments):
    [score] = scored(f"topology={topology}", "data.n=3000", instruments=instruments)
    assert score["directed_f1"] == 1


def test_without_variants_a_chain_is_joined_but_not_directed():
    values = np.random.default_rng(1).standard_normal((500, 3)).cumsum(axis=1)
    edges = gene_edges(harness.infer("mrorder", harness.Dataset(values)))
    assert sorted(edges.index) == [("T1", "T2"), ("T2", "T3")]
    assert not edges["directed"].any() and (edges["probability"] > 0.99).all()


@pytest.mark.parametrize(
    "knowledge",
    [{"required": [("T3", "T2")]}, {"forbidden": [("T2", "T3")]}],
    ids=["required", "forbidden"],
)
def test_knowledge_of_one_edge_directs_the_next(knowledge):
    values = np.random.default_rng(1).standard_normal((500, 3)).cumsum(axis=1)
    network = harness.infer("mrorder", harness.Dataset(values).with_prior(**knowledge))
    assert network.scores[2, 1] > 0.95 and network.scores[1, 0] > 0.9
    assert "afterwards" not in str(network.notes)


@pytest.mark.parametrize("instruments", [True, False])
def test_a_confounded_pair_is_reported_and_not_joined(instruments):
    data, _ = harness.simulate(
        "topology=pair", "topology.effect=0", "topology.rho=0.9", "data.n=2000"
    )
    network = harness.infer("mrorder", data, instruments=instruments)
    assert gene_edges(network).empty
    [row] = network.tables["confounded"].to_dict("records")
    assert {row["gene"], row["other"]} == {"T1", "T2"} and row["probability"] > 0.9


@pytest.mark.parametrize("rho", [-0.9, 0, 0.9])
def test_the_effect_is_free_of_confounding(rho):
    data, _ = harness.simulate(
        "topology=pair", "topology.effect=0.5", f"topology.rho={rho}", "data.n=20000"
    )
    sd = dict(zip(data.phenotype_names, data.phenotypes.std(axis=0)))
    effect = gene_edges(harness.infer("mrorder", data))["effect"]
    assert effect.to_dict() == {("T1", "T2"): pytest.approx(0.5 * sd["T1"] / sd["T2"], abs=0.04)}


@settings(max_examples=10)
@given(st.integers(0, 2**32), st.booleans())
def test_the_order_names_and_units_of_columns_change_nothing(seed, instruments):
    data, _ = harness.simulate("topology=random", "topology.genes=6", "data.n=80")
    rng = np.random.default_rng(seed)
    shuffled = data.select(rng.permutation(data.names).tolist())
    alias = {name: f"x{number}" for name, number in zip(data.names, rng.permutation(1000))}
    scales = rng.choice([-1, 1], 6) * 10 ** rng.uniform(-3, 3, 6)
    changed = harness.Dataset(
        (shuffled.phenotypes + 7) * scales,
        2 - shuffled.genotypes,
        phenotype_names=[alias[name] for name in shuffled.phenotype_names],
        variant_names=[alias[name] for name in shuffled.variant_names],
        instruments={alias[g]: [alias[v] for v in own] for g, own in data.instruments.items()},
    )
    first, second = (harness.infer("mrorder", d, instruments=instruments) for d in (data, changed))
    nodes = [second.names.index(alias[name]) for name in first.names]
    assert second.scores[np.ix_(nodes, nodes)] == pytest.approx(first.scores, abs=1e-4)


def test_outlying_samples_are_left_out_and_named():
    data, truth = harness.simulate("topology=layered", "data.outliers=10")
    network = harness.infer("mrorder", data)
    assert "Left out 10 samples" in network.notes[0]
    assert harness.score(network, truth)["directed_f1"] == 1


def test_a_skewed_tail_is_not_cut_off_but_outliers_beyond_it_are():
    skewed = np.exp(1.5 * np.random.default_rng(0).standard_normal((20000, 2)))
    assert harness.infer("mrorder", harness.Dataset(skewed, scale="log")).edges.empty
    skewed[:40] = 1e6
    network = harness.infer("mrorder", harness.Dataset(skewed, scale="log"))
    assert "Left out 40 samples" in network.notes[0] and network.edges.empty


def test_more_genes_than_samples():
    [score] = scored("topology=scale_free", "topology.genes=120", "data.n=80", chains=1)
    assert score["precision"] > 0.7 and score["recall"] > 0.4


def test_missing_constant_and_repeated_variants_are_borne():
    data, _ = harness.simulate("topology=star", "data.n=1000")
    calls = np.column_stack([data.genotypes, data.genotypes, np.ones(1000), np.full(1000, np.nan)])
    calls[::3, :2] = np.nan
    flawed = harness.Dataset(data.phenotypes, calls, phenotype_names=data.phenotype_names)
    edges = gene_edges(harness.infer("mrorder", flawed))
    assert sorted(edges.index) == [("T1", f"T{k}") for k in range(2, 6)]


def test_a_constant_instrument_has_no_edge():
    rng = np.random.default_rng(0)
    data = harness.Dataset(rng.standard_normal((20, 1)), np.ones((20, 1)), instruments={"T1": "V1"})
    network = harness.infer("mrorder", data)
    assert network.edges.empty and not network.scores.any()


@pytest.mark.parametrize("instruments", [None, {"T1": ["V1", "V2", "V3"]}])
def test_variants_in_perfect_linkage_give_one_edge_with_the_whole_effect(instruments):
    rng = np.random.default_rng(0)
    calls = rng.binomial(2, 0.4, (500, 1))
    gene = calls + rng.standard_normal((500, 1))
    data = harness.Dataset(gene, np.hstack([calls, calls, 2 - calls]), instruments=instruments)
    [edge] = harness.infer("mrorder", data).edges.to_dict("records")
    assert edge["probability"] > 0.99
    assert abs(edge["effect"]) == pytest.approx(np.corrcoef(calls.T, gene.T)[0, 1], abs=0.01)


def test_hundreds_of_instruments_and_a_batch_leave_a_chain_clear():
    rng = np.random.default_rng(0)
    calls, batch = rng.binomial(2, 0.4, (1000, 600)), rng.standard_normal((1000, 1))
    genes = (rng.standard_normal((1000, 3)) + calls[:, :1] * [1, 0, 0]).cumsum(axis=1) + 3 * batch
    own = {f"T{k + 1}": [f"V{200 * k + i + 1}" for i in range(200)] for k in range(3)}
    data = harness.Dataset(genes, calls, instruments=own, covariates=batch)
    edges = harness.infer("mrorder", data).edges
    assert sorted(zip(edges["source"], edges["target"])) == [
        ("T1", "T2"),
        ("T2", "T3"),
        ("V1", "T1"),
    ]
    assert edges["directed"].all()


def test_the_order_is_dropped_only_where_levels_mislead():
    data, truth = harness.simulate("topology=dream", "topology.genes=140", "data.n=300")
    auto = harness.infer("mrorder", data)
    ordered = harness.infer("mrorder", data, order="always", chains=1)
    assert "no causal order" in auto.notes[0] and "no causal order" not in str(ordered.notes)
    without, with_order = (harness.score(network, truth)["aupr"] for network in (auto, ordered))
    assert without > max(0.7, with_order + 0.05)
    confounded, _ = harness.simulate("topology=random", "data.confounders=3")
    assert not harness.infer("mrorder", confounded).notes
    with pytest.raises(harness.InputError, match="needs instruments"):
        harness.infer("mrorder", data, order="never", instruments=False)


def test_among_few_genes_every_pair_that_is_probably_joined_is_called():
    weak = 0
    for seed in range(60):
        data, _ = harness.simulate("topology=m1", "data.n=50", "data.signal=0.4", f"seed={seed}")
        network = harness.infer("mrorder", data).over((), ("T1", "T2"))
        joined = network.scores[0, 1] + network.scores[1, 0]
        assert network.calls.any() == (joined > 0.5)
        weak += (
            joined > 0.5 > network.scores.max() and not network.calls[0, 1] & network.calls[1, 0]
        )
    assert weak
