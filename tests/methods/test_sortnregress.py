import numpy as np

import harness


def mean_scores(*settings):
    pairs = (harness.simulate(*settings, replicate=replicate) for replicate in range(20))
    scores = [harness.score(harness.infer("sortnregress", data), truth) for data, truth in pairs]
    return {name: np.mean([row[name] for row in scores]) for name in scores[0]}


def test_it_wins_where_variances_grow_along_the_edges():
    scores = mean_scores("topology=layered", "data.signal=1", "data.n=1000")
    assert scores["directed_f1"] > 0.95 and scores["auroc"] > 0.99


def test_it_directs_by_chance_where_they_do_not():
    for settings in (["topology=random"], ["topology=layered", "data.standardize=true"]):
        assert 0.35 < mean_scores(*settings)["concordance"] < 0.65


def test_every_parent_improves_bic():
    data, _ = harness.simulate("topology=complex", "data.n=200")
    calls = harness.infer("sortnregress", data).calls

    def bic(y, parents):
        design = np.column_stack([np.ones(data.n), data.columns[parents].T])
        squares = np.linalg.lstsq(design, data.columns[y])[1][0]
        return data.n * np.log(squares) + parents.sum() * np.log(data.n)

    for x, y in np.argwhere(calls):
        assert bic(y, calls[:, y]) < bic(y, calls[:, y] & (np.arange(len(calls)) != x))
