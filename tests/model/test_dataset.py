import numpy as np
import pandas as pd
import pytest

import harness
from harness import Dataset, InputError, Unsuitable

SAMPLES = ["a", "b", "c"]
GENES = pd.DataFrame({"G1": [1.0, 2, 3], "G2": [4.0, 6, 5]}, index=SAMPLES)


def test_frames_are_matched_by_name_and_a_variant_is_kept_apart_from_its_gene():
    calls = pd.DataFrame({"G1": [2, 1, 0]}, index=SAMPLES[::-1])
    data = Dataset(GENES, calls, instruments={"G1": ["G1"]})
    assert data.genotypes[:, 0].tolist() == [0, 1, 2]
    assert data.names == ("G1_variant", "G1", "G2")
    assert data.instruments == {"G1": ("G1_variant",)}
    with pytest.raises(ValueError, match="read-only"):
        data.phenotypes[0, 0] = 9


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"genotypes": pd.DataFrame({"V": [0, 1, 2]}, index=list("abx"))}, "Only in genotypes: x"),
        ({"genotypes": np.zeros((4, 1))}, "phenotypes 3, genotypes 4"),
        ({"genotypes": pd.DataFrame({"V": list("xyz")})}, "hold text: V"),
        ({"genotypes": [0, np.inf, 1]}, "infinite values: V1"),
        ({"phenotype_names": ["A", "A"]}, "more than once: A"),
        ({"group": [1, 2, 2]}, "true or false"),
        ({"knockout": "g1"}, "Did you mean G1"),
    ],
)
def test_bad_input_is_named(inputs, message):
    with pytest.raises(InputError, match=message):
        Dataset(GENES, **inputs)


@pytest.fixture
def chain():
    data, _ = harness.simulate("topology=m1", "data.n=1000")
    return pd.DataFrame(data.phenotypes.copy(), columns=data.phenotype_names), data.genotypes


def test_a_constant_column_is_named_and_not_tested(chain):
    network = harness.infer("mrpc", Dataset(chain[0].assign(flat=0.1), chain[1]))
    assert "flat" in network.notes[-1]
    assert not network.score_table.query("source == 'flat'")["tested"].any()
    assert set(network.to_networkx().edges) == {("V1", "T1"), ("T1", "T2")}


def test_duplicated_and_collinear_columns_are_refused_by_name(chain):
    genes, variants = chain
    with pytest.raises(Unsuitable, match="twin repeats T1"):
        harness.infer("pc", Dataset(genes.assign(twin=3 - 2 * genes["T1"]), variants))
    with pytest.raises(Unsuitable, match=r"collinear.*total"):
        harness.infer("pc", Dataset(genes.assign(total=genes.sum(axis=1)), variants))


def test_incomplete_samples_are_dropped_unless_they_are_most(chain):
    genes, variants = chain
    genes.loc[:9, "T2"] = np.nan
    assert "10 of 1,000" in harness.infer("mrpc", Dataset(genes, variants)).notes[-1]
    genes.loc[:500, "T2"] = np.nan
    with pytest.raises(Unsuitable, match=r"501 of 1,000.*T2"):
        harness.infer("mrpc", Dataset(genes, variants))
