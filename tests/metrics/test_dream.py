import json
from pathlib import Path

import numpy as np
import pytest

from harness.metrics.dream import dream_areas

# DREAMTools' expected scores for its example predictions.
PUBLISHED = {
    10: [0.556444444444, 0.521537162162, 0.54, 0.518481518482, 0.449786324786],
    100: [0.5177063077, 0.59869942, 0.515280254692, 0.5796535, 0.50947022],
}


def areas(cli, prediction, truth):
    status, output, errors = cli("score", prediction, truth, "--dream", "--json")
    assert status == 0, errors
    return [json.loads(output)[key] for key in ("dream_auroc", "dream_aupr")], errors


@pytest.mark.parametrize("size", PUBLISHED)
def test_the_published_dream4_aurocs(cli, real_data, size):
    for network, auroc in enumerate(PUBLISHED[size], 1):
        files = sorted((real_data / "dream4").glob(f"[eg]*/*Size{size}_{network}.*"))
        assert areas(cli, *files)[0][0] == pytest.approx(auroc, abs=1e-7)


def test_a_perfect_list_scores_one_and_an_empty_one_chance():
    assert dream_areas(np.ones(5, bool), 5, 90) == pytest.approx((1, 1))
    assert dream_areas(np.ones(0, bool), 500, 10_000) == pytest.approx((0.5, 0.05), rel=0.003)
    assert np.isnan(dream_areas(np.zeros(3, bool), 0, 6)).all()


def test_only_the_order_of_rows_counts(cli):
    """Hit, miss, and then four ranks that share the last hit; repeats and strangers are skipped."""
    Path("gold.tsv").write_text("A\tB\t1\nB\tC\t1\n")
    Path("list.txt").write_text("A\tB\t0.1\nA\tB\t0.1\nA\tZ\t0.5\nC\tA\t0.9\n")
    precisions = np.array([1, 1.25, 1.5, 1.75, 2]) / np.arange(2, 7)
    scores, errors = areas(cli, "list.txt", "gold.tsv")
    assert scores == pytest.approx([(1 + 3 * 1.5) / 8, np.trapezoid(precisions, dx=0.25)])
    assert "not sorted" in errors
