import numpy as np
import pytest

import harness
from harness.sweep.planning.cell import Simulator
from harness.sweep.planning.experiment import read_experiment
from harness.sweep.planning.plan import make_plan


def data_sets(settings, count):
    plan = make_plan(read_experiment(["data=instrumental", *settings.split()]))
    return map(Simulator(plan.units[0].cell, 0), range(count))


def fitted(data, trait):
    """Slopes on all the variants, and the F statistic."""
    z, y = data.genotypes - data.genotypes.mean(axis=0), data.select([trait]).phenotypes[:, 0]
    slopes, (left,), *_ = np.linalg.lstsq(z, y - y.mean())
    return slopes, (y.var() * data.n - left) / len(slopes) / (left / (data.n - len(slopes) - 1))


@pytest.mark.parametrize(("f", "instruments"), [(3, 10), (30, 3)])
def test_the_instruments_have_the_f_that_was_asked_for(f, instruments):
    made = data_sets(f"data.f={f} data.instruments={instruments}", 300)
    assert np.mean([fitted(data, "X")[1] for data, _ in made]) == pytest.approx(f, rel=0.06)


@pytest.mark.parametrize(
    ("kind", "ratio", "correlation"),
    [("balanced", 0, 0), ("directional", 0.5, 0), ("correlated", 0.5, 1)],
)
def test_each_kind_of_pleiotropy(kind, ratio, correlation):
    settings = (
        f"data.pleiotropy={kind} data.invalid=1 data.effect=0 data.f=1e6 data.instruments=300"
    )
    ((data, truth),) = data_sets(settings, 1)
    on_x, on_y = (fitted(data, trait)[0] for trait in "XY")
    assert on_y.mean() / on_x.mean() == pytest.approx(ratio, abs=0.09)
    assert np.corrcoef(on_x, on_y)[0, 1] == pytest.approx(correlation, abs=0.17)
    assert data.instruments == {"X": data.variant_names}
    assert (truth.edges["target"] == "Y").sum() == 300


def test_least_squares_has_the_bias_that_confounding_gives():
    data, truth = harness.simulate("data=instrumental", "data.n=200000", "data.confounding=0.6")
    x, y = data.select(["X", "Y"]).phenotypes.T
    assert truth.total_effects[0, 1] == truth.direct_effects[0, 1] == 0.15
    assert np.polyfit(x, y, 1)[0] == pytest.approx(0.15 + 0.6 / x.var(), abs=0.01)
