import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.graphs.hill_climbing import hill_climb, restart_climb
from harness.graphs.paths import reachable
from harness.stats.family_scores import bge_score, bic_score, deal_score
from harness.stats.least_squares import cross_products
from tests.graphs.scores import network_score

SCORES = {
    "bge": lambda products, n: bge_score(products, n, 1.0, 3.0),
    "bge_mu5_w20": lambda products, n: bge_score(products, n, 5.0, 20.0 - 12 + 1),
    "deal_N3": lambda products, n: deal_score(products, n, 3.0),
    "deal_N10": lambda products, n: deal_score(products, n, 10.0),
}
EVERY_SCORE = [*SCORES.values(), bic_score]


def restricted(score, nodes):
    return score._replace(matrix=score.matrix[np.ix_(nodes, nodes)], offsets=score.offsets[nodes])


@pytest.fixture(scope="module")
def table(reference):
    return pd.read_csv(reference / "bge/data.csv")


def score_of(table, name):
    return SCORES[name](cross_products(table.to_numpy().T), len(table))


def random_problem(seed, count, n):
    rng = np.random.default_rng(seed)
    weights = np.triu(rng.normal(size=(count, count)) * (rng.random((count, count)) < 4 / count), 1)
    variables = np.linalg.solve(np.eye(count) - weights.T, rng.normal(size=(count, n)))
    return rng.permutation(variables), rng.random((count, count)) < 0.8


def acyclic(dag):
    return not reachable(dag).diagonal().any()


def neighbouring_dags(dag, allowed):
    for x, y in np.argwhere(allowed):
        other = dag.copy()
        other[x, y], other[y, x] = not dag[x, y], False
        if acyclic(other):
            yield other


@pytest.mark.parametrize("name", SCORES)
def test_family_scores_match_bnlearn_and_deal(reference, table, name):
    score = score_of(table, name)
    for family in pd.read_csv(reference / "bge/families.csv").fillna("").to_dict("records"):
        nodes = table.columns.get_indexer([family["node"], *family["parents"].split()])
        dag = np.zeros((len(nodes), len(nodes)), bool)
        dag[1:, 0] = True
        whole = network_score(restricted(score, nodes), dag)
        parents = network_score(restricted(score, nodes[1:]), dag[1:, 1:].copy())
        assert whole - parents == pytest.approx(family[name], abs=1e-7)


def test_the_search_does_as_well_as_bnlearn_and_deal(reference, table):
    allowed = np.ones((12, 12), bool)
    allowed[:, 8:] = False
    for peer in pd.read_csv(reference / "bge/search.csv").itertuples():
        score, theirs = score_of(table, peer.score_column), np.zeros((12, 12), bool)
        for arc in peer.arcs.split():
            theirs[tuple(table.columns.get_indexer(arc.split(">")))] = True
        assert network_score(score, theirs) == pytest.approx(peer.total, abs=1e-7)
        ours = restart_climb(score, allowed, np.zeros_like(theirs), 30, np.random.default_rng(0))
        assert ours > peer.total - 1e-7


@given(st.integers(0, 1000), st.integers(1, 9), st.sampled_from(EVERY_SCORE))
def test_the_search_ends_at_a_local_optimum(seed, count, build):
    variables, allowed = random_problem(seed, count, 40)
    score, dag = build(cross_products(variables), 40), np.zeros_like(allowed)
    total = hill_climb(score, allowed, dag)
    assert acyclic(dag) and not (dag & ~allowed).any()
    assert total == pytest.approx(network_score(score, dag))
    assert all(network_score(score, g) < total + 1e-6 for g in neighbouring_dags(dag, allowed))


def test_restarts_improve_a_graph_wider_than_one_word_of_ancestors():
    variables, allowed = random_problem(0, 140, 300)
    score, dag = bic_score(cross_products(variables), 300), np.zeros_like(allowed)
    first = hill_climb(score, allowed, dag)
    best = restart_climb(score, allowed, dag, 10, np.random.default_rng(0))
    assert best > first and best == pytest.approx(network_score(score, dag))
    assert acyclic(dag) and not (dag & ~allowed).any()


@pytest.mark.parametrize("build", EVERY_SCORE)
@pytest.mark.parametrize("n", [5, 50])
def test_constant_and_repeated_variables_do_no_harm(build, n):
    variables, _ = random_problem(1, 12, n)
    variables[0], variables[1] = 0.3, 2 * variables[2]
    dag = np.zeros((12, 12), bool)
    score = build(cross_products(variables), n)
    assert np.isfinite(restart_climb(score, ~dag, dag, 5, np.random.default_rng(0)))
    assert acyclic(dag) and not (dag[0] | dag[:, 0]).any()
    assert dag[1, 2] or dag[2, 1]
