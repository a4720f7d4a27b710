"""Which of a slow method's results are kept."""

import numpy as np

from harness.sweep.execution.answers import Answer, packed, unpacked


def test_a_large_result_is_kept_only_if_it_took_long():
    scores = np.ones(1_000_000)  # 8 MB
    assert packed(scores, "data", 1) is None
    assert np.array_equal(unpacked(Answer(10, [], packed(scores, "data", 10)), "data"), scores)
