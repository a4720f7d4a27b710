import numpy as np
import pytest

import harness
from harness.association.module_eqtls import map_eqtls, members
from harness.stats.columns import column_flaws

SMALL = "topology=pathway", "topology.genes=30", "topology.modules=5"


def test_the_default_has_the_papers_size():
    data, truth = harness.simulate("topology=pathway")
    assert (data.n, data.group.sum(), data.genotypes.shape[1]) == (57, 38, 147 * 40)
    assert len(data.phenotype_names) == 997 and len(truth.modules) == 20 and data.modules is None
    assert len(members(truth.modules)) == 147
    arcs = [edge[:2] for edge in truth.graph.edges if edge.source in truth.graph.gene_set]
    assert all(any({*arc} <= {*own} for own in truth.modules.values()) for arc in arcs)
    listed = set(map(frozenset, data.interactome))
    assert np.mean([frozenset(arc) in listed for arc in arcs]) == pytest.approx(0.9, abs=0.02)
    assert len(listed) == pytest.approx(2000 + 0.9 * len(arcs), abs=15)
    assert truth.rewired.sum() == round(0.1 * len(arcs))


def test_each_gene_has_its_own_snps_in_linkage_blocks():
    data, truth = harness.simulate(*SMALL, "data.n=1000", "data.given=modules")
    genes, variants = data.phenotype_names, data.variant_names
    for gene, near in zip(genes, data.positions.cis(genes, variants, 10**6)):
        assert tuple(variants[i] for i in near) == data.instruments[gene]
    assert all(v in data.instruments[g] for g, own in truth.graph.instruments.items() for v in own)
    neighbours = np.corrcoef(data.genotypes[:, :200].T).diagonal(1)
    between = np.arange(199) % 10 == 9
    assert neighbours[~between].min() > 0.3 > abs(neighbours[between]).max()


def test_regression_recovers_the_effects_and_rewired_arcs_vanish_in_the_cases():
    settings = "data.n=20000", "data.snps=2", "data.rewired=0.3", "data.given=modules"
    data, truth = harness.simulate(*SMALL, *settings)
    graph, column = truth.graph, dict(zip(data.names, data.columns))
    shifts = []
    for gene in range(len(graph.variants), len(graph.names)):
        edges = np.flatnonzero(graph.targets == gene)
        x = np.column_stack(
            [np.ones(data.n), *(column[graph.names[s]] for s in graph.sources[edges])]
        )
        y = column[graph.names[gene]]
        cases, controls = (np.linalg.lstsq(x[g], y[g])[0] for g in (data.group, ~data.group))
        assert controls[1:] == pytest.approx(graph.effects[edges], abs=0.07)
        assert cases[1:] == pytest.approx(graph.effects[edges] * ~truth.rewired[edges], abs=0.07)
        shifts.append(cases[0] - controls[0])
    assert (np.array(shifts) > 0.25).sum() == 5


def test_every_method_can_be_handed_the_eqtls_that_assembly_maps(monkeypatch):
    whole = []
    monkeypatch.setattr(
        "harness.generators.modules.map_eqtls",
        lambda *given: whole.append(given) or map_eqtls(*given),
    )
    data, _ = harness.simulate(*SMALL, "data.n=100", "data.given=eqtls")
    assert data.variant_names == members(map_eqtls(*whole[0]))
    assert set(members(data.instruments)) == set(data.variant_names)
    assert len(data.phenotype_names) == 30 and column_flaws(data.columns) is None


def test_it_goes_with_other_topologies_and_generators():
    data, truth = harness.simulate("topology=star", "data=modules", "data.given=modules")
    assert data.modules == {"M1": ("T1", "T2", "T3", "T4", "T5")} and len(truth.graph.edges) == 5
    assert len(harness.simulate(*SMALL, "data=linear")[0].phenotype_names) == 30


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["topology=pathway", "topology.genes=30"], "needs at least 40 genes"),
        (["topology=m4", "data=modules"], "undirected edges"),
        (["topology=random", "data=modules", "data.snps=1"], "too few"),
        (["topology=pathway", "data.n=1000000"], "GB"),
    ],
)
def test_impossible_settings_are_refused(settings, message):
    with pytest.raises(harness.InputError, match=message):
        harness.simulate(*settings)
