import numpy as np

from harness.metrics.verdict import contest, paired, penalised


def test_a_reseeded_copy_wins_no_more_than_chance_allows():
    """Holm's rule promises any win or loss in at most 5% of such studies."""
    rng, studies = np.random.default_rng(0), 300

    def cell():
        return {name: rng.binomial(4, 0.9, 30) / 4 for name in ("method", "copy")}

    tables = (contest([cell() for _ in range(12)], "method") for _ in range(studies))
    assert sum((table["outcome"] != "tied").any() for table in tables) <= 0.05 * studies


def test_a_real_lead_wins_but_two_lucky_replicates_do_not():
    noise = np.random.default_rng(0).normal(0, 0.1, 50)
    cells = [{"a": 0.6 + noise, "b": np.full(50, 0.5)}, {"a": np.ones(2), "b": np.zeros(2)}]
    assert contest(cells, "a")["outcome"].tolist() == ["won", "tied"]
    assert contest(cells, "b")["outcome"].tolist() == ["lost", "tied"]


def test_a_failure_is_the_worst_score_even_alone_but_an_undefined_value_is_left_out():
    values = {"a": np.array([1, np.nan, np.nan, np.nan]), "b": np.array([0.5, 0.2, np.nan, np.nan])}
    answered = {"a": np.array([1, 0, 1, 0], bool), "b": np.array([1, 1, 0, 0], bool)}
    cell = penalised(values, answered, 0)
    assert (cell["a"].tolist(), cell["b"].tolist()) == ([1, 0, 0], [0.5, 0.2, 0])


def test_a_method_with_fewer_replicates_costs_the_others_none():
    cell = {"quick": np.array([0.5, np.nan, 0.7, 0.9]), "slow": np.array([0.2, 0.3])}
    cell = penalised(cell, {label: ~np.isnan(own) for label, own in cell.items()}, 0.0)
    assert cell["quick"].tolist() == [0.5, 0, 0.7, 0.9]
    assert paired(cell, "quick", "slow").tolist() == [0.3, -0.3]
