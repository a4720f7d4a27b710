import networkx as nx
import numpy as np
import pandas as pd
import pytest

import harness

DATA = harness.Dataset(
    pd.DataFrame(np.random.default_rng(0).normal(size=(9, 2)), columns=["B", "A"]), np.arange(9) % 3
)
B_TO_A = np.array([[0, 1], [0, 0]])


def returning(value):
    return harness.infer(lambda data: value, DATA)


@pytest.mark.parametrize(
    "value",
    [
        B_TO_A,
        B_TO_A.tolist(),
        (B_TO_A + np.eye(2)).astype(bool),
        np.pad(B_TO_A, (1, 0)),
        (B_TO_A, np.ones((2, 2))),
        pd.DataFrame(B_TO_A.T, index=["A", "B"], columns=["A", "B"]),
        pd.DataFrame(B_TO_A.T, columns=["A", "B"]),
        pd.DataFrame({"source": ["B"], "target": ["A"]}),
        {"from": ["B", "A"], "to": ["A", "B"], "score": [2, 1], "called": [True, False]},
        nx.DiGraph([("B", "A")]),
        nx.DiGraph([(0, 1)]),
        harness.Network(("A", "B"), B_TO_A.T),
    ],
)
def test_every_form_of_one_edge(value):
    edges = returning(value).edges
    assert edges[["source", "target", "directed"]].to_numpy().tolist() == [["B", "A", True]]


def test_floats_are_scores_and_a_plain_graph_is_undirected():
    assert returning(B_TO_A * 1.0).calls is None
    assert returning(nx.Graph([("A", "B")])).edges["directed"].tolist() == [False]


def test_tables_answer_the_other_tasks():
    targets = returning({"gene": ["A"], "downstream": [True]}).table.set_index("gene")
    assert targets["downstream"].to_dict() == {"A": True, "B": False}
    assert np.isnan(targets["score"]["B"])
    assert returning({"variant": ["V1"]}).sets == [("V1",)]


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (None, "nothing. Expected a square matrix"),
        ("A->B", "a str"),
        (np.zeros((5, 5)), r"shape \(5, 5\). Expected \(2, 2\)"),
        (np.full((2, 2), np.nan), "NaN"),
        (B_TO_A * 2, "other than 0 and 1"),
        (nx.DiGraph([("A", "Z")]), "'Z'"),
        (pd.DataFrame({"x": [1]}), "columns x"),
    ],
)
def test_an_invalid_result_says_what_was_expected(value, message):
    with pytest.raises(harness.InputError, match=f"lambda returned .*{message}"):
        returning(value)


def test_a_method_cannot_change_the_data_that_the_next_one_sees():
    data, _ = harness.simulate()
    before = data.columns.copy()

    def vandal(data):
        assert isinstance(data, harness.Dataset)
        data.columns.setflags(write=True)
        data.columns[:] = 0
        data.instruments.clear()
        return B_TO_A

    harness.infer(vandal, data)
    assert (data.columns == before).all()
    assert data.instruments == {"T1": ("V1",)}


def test_a_table_built_from_no_rows_is_an_empty_network():
    assert not returning(pd.DataFrame([])).calls.any()
