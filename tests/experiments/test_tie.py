from pathlib import Path

import pandas as pd


def test_quick_analysis_is_labelled_simulated(cli):
    flags = ("--quick", "--only", "analysis", "--jobs", 1, "--no-tracking", "--out", "paper")
    assert cli("reproduce", "tie", *flags)[0] == 0
    claims = pd.read_csv("paper/claims.csv").set_index("claim")
    assert set(claims["verdict"]) == {"illustrative", "not testable"}
    assert 0.77 < float(claims["measured"]["Mean test AUC over 20 splits"]) < 0.85
    assert float(claims["measured"]["Missingness alone predicts the outcome"]) > 0.9
    assert "from simulated data" in Path("paper/report.html").read_text(encoding="utf-8")
