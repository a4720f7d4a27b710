import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import spearmanr, zscore
from sklearn.ensemble import RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

import harness
from harness.methods.genie3 import _ranked
from harness.methods.genie3.trees import forest_importance


@pytest.mark.parametrize("name", ["tall", "wide"])
def test_pcor_matches_genenet(reference, name):
    data = harness.Dataset(pd.read_csv(reference / f"pcor/{name}.csv", index_col=0))
    expected = pd.read_csv(reference / "pcor/expected.csv").query("input == @name")
    table = harness.infer("pcor", data).score_table.set_index(["source", "target"])
    found = table.loc[list(zip(expected["first"], expected["second"]))]
    assert_allclose(found["pcor"], expected["pcor"], atol=1e-8)
    assert_allclose(found["score"], abs(expected["pcor"]), atol=1e-8)


def test_clr_follows_its_definition_and_ignores_a_constant_gene():
    genes = harness.simulate("topology=random", "topology.genes=8")[0].phenotypes
    strength = abs(np.corrcoef(genes.T))
    np.fill_diagonal(strength, np.nan)
    z = np.nan_to_num(zscore(strength, axis=1, nan_policy="omit")).clip(0)
    scores = harness.infer("clr", harness.Dataset(np.c_[genes, np.ones(len(genes))])).scores
    assert_allclose(scores[:8, :8], np.hypot(z, z.T), atol=1e-12)


def test_genie3_ranks_as_scikit_learns_forests_do():
    data, _ = harness.simulate("topology=random", "topology.genes=6", "data.n=100")
    values, expected = zscore(data.phenotypes), np.zeros((6, 6))
    for y in range(6):
        others, forest = np.arange(6) != y, RandomForestRegressor(100, max_features="sqrt")
        forest.set_params(random_state=y).fit(values[:, others], values[:, y])
        expected[others, y] = forest.feature_importances_
    scores, pairs = harness.infer("genie3", data).scores, ~np.eye(6, dtype=bool)
    assert_allclose(scores, expected, atol=0.05)
    assert spearmanr(scores[pairs], expected[pairs]).statistic > 0.9


def test_a_tree_never_parts_tied_values():
    rng = np.random.default_rng(0)
    x, y = rng.integers(4, size=(1, 150)).astype(float), rng.normal(size=150)
    drawn = (np.random.default_rng(1).random(150) * 150).astype(int)
    fitted = DecisionTreeRegressor().fit(x.T[drawn], y[drawn]).predict(x.T[drawn])
    found = forest_importance(_ranked(x), y, np.arange(1), 1, 1, np.random.default_rng(1))
    assert found[0] == pytest.approx(fitted.var())


@pytest.mark.parametrize("ensemble", ["forest", "grnboost2"])
def test_trees_find_a_link_that_has_no_correlation(ensemble):
    values = np.random.default_rng(0).normal(size=(200, 6))
    values[:, 1] += 2 * values[:, 0] ** 2
    network = harness.infer("genie3", harness.Dataset(values), ensemble=ensemble, trees=100)
    assert network.score_table.iloc[0][["source", "target"]].tolist() == ["T1", "T2"]
