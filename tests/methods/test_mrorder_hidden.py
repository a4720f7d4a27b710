"""mrorder among many genes: hidden factors, regulators' activities and the rule for calls."""

import itertools
from functools import cache
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

import harness
from harness.methods.mrorder.attribution import (
    Triples,
    _measured_with_error,
    _one_activity_each,
    activity_correlations,
)
from harness.methods.mrorder.calls import holding_fdr
from harness.methods.mrorder.factors import components, inflation, separate_causes
from harness.methods.mrorder.hotspots import Hotspot, hotspot_table
from harness.methods.mrorder.posterior import pooled
from harness.methods.mrorder.sampler import sample
from harness.methods.mrorder.stars import _one_factor_gain
from harness.methods.mrorder.study import study_of

N, GENES = 300, 60
TARGETS = {f"T{k}" for k in range(11, 21)}
OPTIONS = {"chains": 2, "sweeps": 6}


def study(regulator=True, twin=False, shuffled=False):
    """Two factors reach every gene. An activity reaches T11 to T20, and T1 measures it badly."""
    rng = np.random.default_rng(1)
    calls = rng.binomial(2, 0.4, (N, GENES)).astype(float)
    genes = rng.standard_normal((N, GENES)) + 0.7 * calls * (np.arange(GENES) >= 30)
    activity = rng.standard_normal(N) + calls[:, 0]
    genes[:, 10:20] += np.outer(activity, rng.choice([-1, 1], 10) * rng.uniform(0.5, 0.9, 10))
    if regulator:
        genes[:, 0] += activity
    if twin:  # T2 shares T1's variant and follows the activity as closely
        calls[:, 1], genes[:, 1] = calls[:, 0], genes[:, 1] + activity
    genes += rng.standard_normal((N, 2)) @ rng.normal(0, 0.7, (2, GENES))
    own = {f"T{k + 1}": [f"V{k + 1}"] for k in (0, 1, *range(30, GENES))}
    return harness.Dataset(genes, rng.permutation(calls) if shuffled else calls, instruments=own)


@cache
def network(**settings):
    return harness.infer("mrorder", study(**settings), **OPTIONS)


def gene_edges(network):
    return network.edges[network.edges["kind"] == "gene"]


def test_a_regulator_with_a_noisy_level_gets_its_targets():
    edges = gene_edges(network())
    assert set(edges["source"]) == {"T1"} and set(edges["target"]) == TARGETS
    assert edges["directed"].all() and set(edges["evidence"]) == {"variant"}
    [row] = network().tables["regulators"].to_dict("records")
    assert (row["regulator"], row["targets"], row["rivals"]) == ("T1", 10, "")
    assert row["variant_z"] > 5


def test_the_hidden_causes_are_listed():
    table = network().tables["factors"]
    assert (table["genes"] > GENES / 2).sum() == 2
    [row] = table[table["probability"] > 0.7].to_dict("records")
    assert (row["kind"], row["regulator"], row["variant"]) == ("activity", "T1", "V1")


def test_a_hotspot_is_listed_even_if_no_gene_is_called_its_regulator():
    unmeasured = network(regulator=False)
    [row] = unmeasured.tables["hotspots"].to_dict("records")
    assert (row["variant"], row["targets"], row["candidates"]) == ("V1", 10, "T1")
    assert set(row["best_targets"].split(", ")) <= TARGETS and 0.2 < row["r2"] < 0.45
    assert network(shuffled=True).tables["hotspots"].empty and network().tables["hotspots"].empty


def test_blocks_that_choose_neighbouring_markers_give_one_hotspot():
    marker, other, activity, unrelated = np.eye(4)
    neighbour = 0.96 * marker + 0.28 * other
    found = [
        Hotspot("V2", 0.5, neighbour, -activity, ("T2", "T3")),
        Hotspot("V1", 0.6, marker, activity, ("T1", "T2")),
        Hotspot("V3", 0.4, neighbour, unrelated, ("T4",)),
    ]
    profiles = Mock(predicted=marker[None], sources=activity[None])
    table = hotspot_table(found, profiles, ("T9",), np.array([True]))
    assert (table["variant"], table["best_targets"]) == (["V1", "V3"], ["T1, T2, T3", "T4"])


def test_total_scores_put_the_targets_first():
    scores = network().score_table
    assert set(scores[scores["source"] == "T1"].nlargest(10, "total_score")["target"]) == TARGETS


def test_the_targets_of_an_unmeasured_regulator_are_not_joined():
    assert gene_edges(network(regulator=False)).empty


def test_a_target_that_follows_its_regulator_closely_does_not_pass_for_it():
    rng = np.random.default_rng(0)
    effects = rng.uniform(0.5, 1.5, (8, 100)) * (rng.random((8, 100)) < 0.15)
    noise = rng.standard_normal((N, 100)) * rng.uniform(0.1, 0.4, 100)
    data = harness.Dataset(rng.standard_normal((N, 8)) @ effects + noise)
    assert gene_edges(harness.infer("mrorder", data, **OPTIONS)).empty


def test_a_variant_counts_as_much_for_a_hotspot_as_for_its_own_gene():
    """Any gap grows with n, and then gives a hotspot to whichever gene lies at it."""
    rng = np.random.default_rng(0)
    calls = rng.binomial(1, 0.5, (N, GENES)).astype(float)
    genes = rng.standard_normal((N, GENES)) + calls
    for first in (10, 20):  # two unmeasured regulators follow V1
        activity = rng.standard_normal(N) + 2 * calls[:, 0]
        genes[:, first : first + 10] += np.outer(activity, rng.uniform(0.5, 0.9, 10))
    own = {f"T{k + 1}": [f"V{k + 1}"] for k in range(GENES)}
    chain = sample(study_of(harness.Dataset(genes, calls, instruments=own)), rng, 2).chain
    triples, with_variants = activity_correlations(chain)
    assert len(with_variants) == 2
    best = abs(triples.cause_cis).max(axis=1)
    assert abs(with_variants).max(axis=1) == pytest.approx(best, abs=1e-4)


def test_error_in_a_level_explains_only_a_positive_and_moderate_partial_correlation():
    def evidence(cause_cis):
        return _measured_with_error(Triples(*np.array([[0.5], [cause_cis], [0.6]])), 1000).item()

    # Without error the correlation would be 0.5 × 0.6, and with the most that fits, 0.5 / 0.6.
    assert abs(evidence(0.3)) < 4 and evidence(0.45) > 15
    assert evidence(0.15) < 0


def test_shuffled_genotypes_direct_no_edge():
    assert not gene_edges(network(shuffled=True))["directed"].any()


def test_linked_candidates_are_one_finding():
    # Two genes of the group lie at its variant, so at least one of them is there by chance.
    result = harness.infer("mrorder", study(twin=True), **OPTIONS, fdr=0.2)
    [row] = result.tables["regulators"].to_dict("records")
    assert {row["regulator"], row["rivals"].split()[0]} == {"T1", "T2"}
    assert set(row["best_targets"].split(", ")) <= TARGETS and row["share"] < 0.98


def test_candidate_regulators_settle_a_group_without_any_variant():
    data = harness.Dataset(study().phenotypes)
    assert gene_edges(harness.infer("mrorder", data, **OPTIONS)).empty
    result = harness.infer("mrorder", data.with_prior(candidate_regulators=["T1"]), **OPTIONS)
    edges = gene_edges(result)
    assert set(edges["target"]) == TARGETS and edges["directed"].all()


def test_a_gene_owns_one_activity_at_most():
    shares = _one_activity_each(np.array([[0.999, 0.0], [0.9, 0.05]]))
    assert shares == pytest.approx(np.array([[0.99, 0], [0.009, 0.05]]), abs=1e-3)


def test_a_large_regulator_keeps_its_targets_though_ranks_blur_its_level():
    rng = np.random.default_rng(0)
    genes = rng.standard_normal((400, 200))
    genes[:, 1:50] += 0.8 * genes[:, :1]
    genes[:, 0] += 0.13 * rng.standard_normal(400)
    edges = gene_edges(harness.infer("mrorder", harness.Dataset(genes), chains=1, sweeps=4))
    assert (edges["source"] == "T1").sum() >= 49 > 0.85 * len(edges)


def test_chains_are_added_only_while_they_disagree():
    chain = sample(study_of(study()), np.random.default_rng(0), 2)
    other = chain._replace(belief=0 * chain.belief)
    for later, expected in ((chain, 3), (other, 6)):
        another = Mock(side_effect=itertools.cycle([later, chain]))
        pooled(chain, another, 3, 6)
        assert 1 + another.call_count == expected


def test_confounders_do_not_become_edges_in_a_large_sample():
    data, truth = harness.simulate("topology=random", "data.confounders=3", "data.n=2000")
    assert harness.score(harness.infer("mrorder", data), truth)["directed_f1"] > 0.9


def test_total_scores_follow_a_path():
    data, truth = harness.simulate("topology=layered", "data.n=2000")
    assert harness.score(harness.infer("mrorder", data), truth)["ancestor_aupr"] > 0.95


@pytest.mark.parametrize("n", [8, 20, 60])
@pytest.mark.parametrize("variants", [0, 5])
def test_small_samples_and_flawed_genes_give_probabilities(n, variants):
    rng = np.random.default_rng(n)
    genes = rng.standard_normal((n, 40)) + np.outer(rng.standard_normal(n), np.arange(40) < 15) * 3
    genes[:, -1], genes[:, -2] = 1, genes[:, 0] + 1e-3 * genes[:, -2]
    calls = rng.binomial(2, 0.5, (n, variants)) if variants else None
    result = harness.infer("mrorder", harness.Dataset(genes, calls), chains=1, sweeps=2)
    assert ((result.scores >= 0) & (result.scores <= 1)).all()
    assert np.isfinite(result.score_table["total_score"]).all()
    assert set(result.tables) >= {"regulators", "factors", "confounded"}


@given(st.lists(st.floats(0, 1), max_size=30), st.floats(0.01, 0.5))
def test_calls_are_the_likeliest_and_hold_the_rate(probabilities, fdr):
    probabilities = np.array(probabilities)
    called = holding_fdr(probabilities, fdr)
    assert (1 - probabilities[called]).sum() <= fdr * called.sum() + 1e-9
    assert probabilities[called].min(initial=1) >= probabilities[~called].max(initial=0.5)


def test_the_list_of_calls_is_as_long_as_the_rate_allows():
    probabilities = np.array([0.99, 0.6, 0.98, 0.75, 0.4])
    assert holding_fdr(probabilities, 0.1).tolist() == [True, False, True, True, False]


def test_a_sparse_cause_is_told_from_broad_ones():
    rng = np.random.default_rng(0)
    loadings = np.vstack([np.arange(200) < 20, rng.normal(0, 0.5, (3, 200))])
    genes = loadings.T @ rng.standard_normal((4, 400)) + rng.standard_normal((200, 400))
    causes = separate_causes(components(genes / 20, np.ones(200), 400, 400), rng)
    [sparse] = causes.loadings[~causes.broad]
    assert causes.broad.sum() == 3 and np.flatnonzero(abs(sparse) > 5).tolist() == [*range(20)]


@pytest.mark.parametrize("repeats", [1, 3])
def test_repeated_samples_count_once(repeats):
    genes = np.random.default_rng(0).standard_normal((200, 100)).repeat(repeats, axis=1)
    assert inflation(genes, 100 * repeats) == pytest.approx(repeats, rel=0.1)


def test_the_gain_of_one_factor_is_a_ratio_of_normal_likelihoods():
    values = np.random.default_rng(0).standard_normal((50, 4)).cumsum(axis=1)
    values = (values - values.mean(axis=0)) / values.std(axis=0)
    loadings = np.array([0.5, 0.8, -0.2, 0.9])
    fitted = np.outer(loadings, loadings) + np.diag(1 - loadings**2)
    with_it, without = (multivariate_normal(cov=c).logpdf(values) for c in (fitted, np.eye(4)))
    gain = _one_factor_gain(np.tril(np.corrcoef(values.T), -1), loadings)
    assert gain == pytest.approx(2 * (with_it - without).mean())
