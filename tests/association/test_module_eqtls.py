import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

import harness
from harness.association import module_eqtls as eqtls
from harness.association.module_eqtls import linkage_blocks, map_eqtls, members

SMALL = "topology=pathway", "topology.genes=20", "topology.modules=4", "data.given=modules"


@pytest.fixture(scope="module")
def study():
    return harness.simulate(*SMALL, "data.n=300")


@given(st.integers(0, 10_000), st.integers(2, 30))
def test_blocks_are_those_of_complete_linkage(seed, count):
    places = np.random.default_rng(seed).integers(3_000_000, size=count)
    labels = fcluster(linkage(places[:, None], "complete"), 500_000, "distance")
    expected = {frozenset(np.flatnonzero(labels == label)) for label in labels}
    assert set(map(frozenset, linkage_blocks(places, 500_000))) == expected


def test_most_true_eqtls_are_among_the_few_selected(study):
    data, truth = study
    found = set(members(map_eqtls(data, data.modules)))
    true = set(truth.graph.variants)
    assert len(found & true) > len(true) / 2 and len(found) < len(data.variant_names) / 20


def test_the_answer_does_not_depend_on_how_the_work_is_shared(study, monkeypatch):
    data = study[0]
    whole = map_eqtls(data, data.modules)
    monkeypatch.setattr(eqtls, "CALLS_A_TASK", 1)
    assert map_eqtls(data, data.modules) == whole


def test_a_genes_units_do_not_count(study):
    data, columns = study[0], study[0].columns.copy()
    columns[-20::2] *= 1000
    assert map_eqtls(data.replace(columns), data.modules) == map_eqtls(data, data.modules)


def test_missing_calls_count_as_the_mean(study):
    data, columns = study[0], study[0].columns.copy()
    variants = len(data.variant_names)
    columns[:variants, :3] = columns[:variants, 3:].mean(axis=1, keepdims=True)
    filled = map_eqtls(data.replace(columns.copy()), data.modules)
    columns[:variants, :3] = np.nan
    assert map_eqtls(data.replace(columns), data.modules) == filled


@pytest.mark.parametrize(
    ("prefix", "message"),
    [("T", r"0 of the 20 genes.*have T\d+.*are xT\d+"), ("snp", "800 variants.*snp1.*xsnp1")],
)
def test_positions_under_other_names_are_refused_with_examples(study, prefix, message):
    data, loci = study[0], study[0].positions
    names = tuple("x" * name.startswith(prefix) + name for name in loci.names)
    renamed = type(loci)(names, loci.chromosomes, loci.starts, loci.ends)
    with pytest.raises(harness.InputError, match=message):
        map_eqtls(data.replace(positions=renamed), data.modules)


def test_chromosomes_named_in_two_ways_are_refused(study):
    data, loci = study[0], study[0].positions
    marked = np.char.add(np.where(loci.starts < loci.ends, "NC", ""), loci.chromosomes)
    renamed = type(loci)(loci.names, marked, loci.starts, loci.ends)
    with pytest.raises(harness.InputError, match=r"share no chromosome.*NC1"):
        map_eqtls(data.replace(positions=renamed), data.modules)
