import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from harness.graphs.paths import leads_to, new_walk, reachable, successors
from harness.stats.jit import kernel


@kernel
def ask(walk, x, y):
    return leads_to(walk, x, y)


@given(st.integers(0, 1000), st.integers(1, 8))
def test_paths_are_those_of_the_matrix_powers(seed, count):
    rng = np.random.default_rng(seed)
    listed, present = rng.random((2, count, count)) < 0.5
    marks = listed & present
    expected = marks @ np.linalg.matrix_power(marks | np.eye(count, dtype=bool), count)
    assert (reachable(marks) == expected).all()
    walk = new_walk(*successors(listed), present[listed])
    assert [[ask(walk, x, y) for y in range(count)] for x in range(count)] == expected.tolist()
