import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, linalg, special

import harness
from harness.graphs.clusters import louvain
from harness.methods.mrggi import pairs
from harness.methods.mrggi.conditional import log_conditional_p

PACKAGE = {"test": "package", "shared": "keep", "correction": "package"}
FINE_MAPPING = {"select": "unchecked", "fallback": True}
EVERY_PAIR = np.s_[:, :]


def given_data(reference, case):
    traits, variants, listed = (
        pd.read_csv(reference / f"mrggi/{case}_{part}.csv")
        for part in ("expression", "genotypes", "instruments")
    )
    return harness.Dataset(traits, variants, instruments=dict(list(listed.groupby("gene")["snp"])))


def assert_pairs(network, answers, columns):
    first, second = ([network.names.index(name) for name in answers[end]] for end in ("g1", "g2"))
    assert network.tested.sum() == 2 * len(answers)
    for ours, theirs in columns.items():
        for pair, suffix in (((first, second), "12"), ((second, first), "21")):
            values = network.details[ours][pair]
            np.testing.assert_allclose(values, answers[theirs + suffix], rtol=1e-8, atol=1e-10)


def assert_package(data, folder, correlation):
    """Instruments, tests, rounded edges and clusters, from files that start with `folder`."""
    instruments, answers, edges, clusters = (
        pd.read_csv(f"{folder}{part}.csv") for part in ("instruments", "pairs", "edges", "clusters")
    )
    options = PACKAGE | FINE_MAPPING | {"correlation": correlation}
    network = harness.infer("mrggi", data, **options)
    found = network.tables["instruments"]
    assert {*zip(found["gene"], found["variant"])} == {
        *zip(instruments["gene"], instruments["snp"])
    }
    assert_pairs(network, answers, {"effect": "beta", "se": "se", "p": "p", "adjusted_p": "padj"})
    called = harness.infer("mrggi", data, decimals=3, **options).edges
    assert {*zip(called["source"], called["target"], called["effect"])} == {
        *map(tuple, edges.values)
    }
    groups = {frozenset(genes) for _, genes in clusters.groupby("group")["id"]}
    assert set(map(frozenset, louvain(zip(called["source"], called["target"])))) == groups


@pytest.mark.parametrize("case", ["given", "tiny"])
def test_given_instruments_match_the_package_and_the_paper(reference, case):
    data, answers = given_data(reference, case), pd.read_csv(reference / f"mrggi/{case}_pairs.csv")
    package = harness.infer("mrggi", data, **PACKAGE)
    assert_pairs(package, answers, {"effect": "beta", "se": "se", "p": "p", "adjusted_p": "padj"})
    paper = harness.infer("mrggi", data, test="paper", shared="keep")
    assert_pairs(paper, answers, {"effect": "paper_beta", "se": "paper_se", "p": "paper_p"})


def test_a_fine_mapped_network_matches_the_package(reference):
    assert_package(given_data(reference, "network"), reference / "mrggi/network_", 0.15)


def test_the_yeast_cross_matches_the_package(real_data):
    tables = (pd.read_csv(real_data / f"yeast/{n}.csv.gz") for n in ("expression", "genotypes"))
    assert_package(harness.Dataset(*tables), f"{real_data}/yeast/", 0.8)


def conditional_p(ratio, largest, k, df):
    def integrand(angle):
        bound = largest / (k * (1 + (largest - ratio) * np.sin(angle) ** 2 / ratio))
        return np.cos(angle) ** (k - 2) * special.fdtrc(k, df, bound)

    breaks = [0.001, 0.01, 0.1, 1.4, 1.55]
    total = integrate.quad(integrand, 0, np.pi / 2, points=breaks, epsabs=0, epsrel=1e-7)[0]
    return total / (special.beta(0.5, (k - 1) / 2) / 2)


@given(
    st.floats(-3, 3), st.floats(-2, 4), st.integers(2, 30), st.sampled_from([8, 100, 1000, 10**6])
)
def test_the_conditional_p_value_is_its_integral(log_ratio, log_strength, k, df):
    arguments = (10**log_ratio, 10**log_ratio + 10**log_strength, k, df)
    assert np.exp(log_conditional_p(*arguments)) == pytest.approx(
        conditional_p(*arguments), 3e-4, 0
    )


@pytest.mark.parametrize(("x", "y"), [("g1", "g2"), ("g3", "g4"), ("g4", "g3"), ("g6", "g7")])
def test_the_default_test_follows_its_definition(reference, x, y):
    data = given_data(reference, "given")
    table = pd.DataFrame(data.columns.T, columns=data.names)
    own, other = (table[list(data.instruments[gene])].to_numpy() for gene in (x, y))

    def left(values, predictors):
        return values - predictors @ np.linalg.lstsq(predictors, values)[0]

    controls = np.column_stack([np.ones(data.n), other])
    genes, own = left(table[[y, x]].to_numpy(), controls), left(own, controls)
    k, df = own.shape[1], data.n - own.shape[1] - controls.shape[1]
    unexplained = left(genes, own).T @ left(genes, own)
    explained, noise = genes.T @ genes - unexplained, unexplained / df
    small, large = linalg.eigvalsh(explained, noise)
    first = explained[0, 0] / noise[0, 0]
    effect = explained[0, 1] / explained[1, 1]
    expected = {
        "effect": effect,
        "se": np.sqrt([1, -effect] @ noise @ [1, -effect] / explained[1, 1]),
        "p": special.fdtrc(1, df, first) if k == 1 else conditional_p(first - small, large, k, df),
        "f": explained[1, 1] / noise[1, 1] / k,
    }
    network = harness.infer("mrggi", data)
    pair = network.names.index(x), network.names.index(y)
    assert {key: network.details[key][pair] for key in expected} == pytest.approx(expected, 1e-4)


def two_genes(rng, n, cis, rho, linkage=0.0, effect=0.7):
    """The paper's model of T1 → T2. Each of T1's variants has this correlation with one of T2's."""
    first, second = rng.binomial(2, 0.3, (2, len(cis), n))
    second = np.where(rng.random(second.shape) < linkage, first, second)
    hidden, other, *noise = rng.normal(size=(4, n))
    cause = cis @ first + hidden + noise[0]
    outcome = cis @ second + effect * cause + rho * hidden + np.sqrt(1 - rho**2) * other + noise[1]
    names = tuple(f"V{number}" for number in range(2 * len(cis)))
    instruments = {"T1": names[: len(cis)], "T2": names[len(cis) :]}
    columns = np.vstack([first, second, cause, outcome])
    return harness.Dataset.from_columns(columns, names, ("T1", "T2"), instruments=instruments)


def call_rates(replicates, options, *model):
    """How often T1 → T2 and its false reverse are called, without correction."""
    from harness.plugins.catalog import find
    from harness.plugins.method import Method

    method = Method(find("method", "mrggi").configure({"correction": "none"} | options))
    rng = np.random.default_rng(1)
    rates = np.mean([method(two_genes(rng, *model), rng).calls for _ in range(replicates)], axis=0)
    return rates[0, 1], rates[1, 0]


STRONG, WEAK = np.array([0.55, 0.4, 0.25]), np.full(3, 0.1)
HARD_CASES = [(STRONG, 0, 0), (STRONG, 0.9, 0), (WEAK, 0.9, 0), (STRONG, 0, 0.5)]


@pytest.mark.parametrize("model", HARD_CASES)
def test_the_default_holds_its_level_against_a_true_effect(model):
    assert call_rates(1500, {}, 200, *model)[1] == pytest.approx(0.05, abs=0.018)


@pytest.mark.parametrize(("effect", "rho"), [(2, 0.5), (1, -0.9)])
def test_the_default_standard_error_is_the_spread_of_the_effect(effect, rho):
    rng = np.random.default_rng(0)
    runs = (two_genes(rng, 1000, STRONG, rho, effect=effect) for _ in range(150))
    details = [harness.infer("mrggi", data).details for data in runs]
    effects, errors = np.array([(run["effect"][0, 1], run["se"][0, 1]) for run in details]).T
    assert 0.8 < effects.std() / errors.mean() < 1.25


def test_an_edge_from_a_weak_instrument_is_noted_and_its_effect_is_uncertain():
    rng = np.random.default_rng(0)
    variant, source, noise = rng.normal(size=(3, 500))
    columns, names = np.array([variant, source, variant + noise]), ("A", "B")
    data = harness.Dataset.from_columns(columns, ("V",), names, instruments={"A": ("V",)})
    network = harness.infer("mrggi", data)
    (edge,) = network.edges.itertuples()
    assert edge.f < 10 and edge.se > abs(edge.effect) / np.sqrt(10)
    assert "1 of 1 edges rest on weak instruments" in network.notes[-1]


def test_the_papers_test_does_not():
    assert call_rates(500, {"test": "paper"}, 200, WEAK, 0.9)[1] > 0.12
    assert call_rates(100, {"test": "paper"}, 200, STRONG, 0, 0.5)[1] > 0.5


@pytest.mark.parametrize("model", HARD_CASES)
def test_instruments_found_anywhere_give_few_reverse_edges(model):
    power, false = call_rates(150, {"select": "anywhere"}, 1000, *model)
    assert false < 0.11
    assert power > 0.8 or model is not HARD_CASES[0]


def test_unchecked_instruments_reverse_the_edge():
    assert (
        call_rates(30, {"select": "unchecked", "shared": "keep", "test": "paper"}, 1000, STRONG, 0)[
            1
        ]
        > 0.8
    )


def test_no_data_get_a_search_of_all_variants_unasked():
    data, _ = harness.simulate("topology=pair", "data.n=2000")
    assert harness.infer("mrggi", data, select="anywhere").edges["source"].tolist() == ["T1"]
    with pytest.raises(harness.InputError, match=r"--instruments.*--positions"):
        harness.infer("mrggi", data.replace(instruments=None))


def test_windows_keep_other_genes_variants_out():
    data = two_genes(np.random.default_rng(0), 3000, STRONG, 0)
    loci = {"name": data.names, "chromosome": ["1"] * 8, "start": [1, 2, 3, 901, 902, 903, 0, 900]}
    placed = harness.Dataset(
        pd.DataFrame(data.phenotypes, columns=data.phenotype_names),
        pd.DataFrame(data.genotypes, columns=data.variant_names),
        positions=loci,
    )
    network = harness.infer("mrggi", placed, window=10)
    assert network.tables["instruments"]["variant"].tolist() == list(data.variant_names)
    assert network.calls[0, 1] and not network.calls[1, 0]
    assert not harness.infer("mrggi", placed, window=1000).tested.any()  # they share instruments


def test_genes_that_affect_each_other_have_two_directed_edges():
    rng = np.random.default_rng(0)
    variants = rng.binomial(2, 0.4, (2000, 2))
    genes = (variants + rng.normal(size=(2000, 2))) @ np.linalg.inv([[1, -0.5], [0.3, 1]])
    edges = harness.infer(
        "mrggi", harness.Dataset(genes, variants, instruments={"T1": "V1", "T2": "V2"})
    ).edges
    assert edges["directed"].all()
    assert dict(zip(edges["source"], edges["effect"])) == pytest.approx(
        {"T1": 0.5, "T2": -0.3}, abs=0.08
    )


def test_filtered_pairs_are_not_tested_and_not_counted(reference):
    data = given_data(reference, "given")
    network = harness.infer("mrggi", data, cis_effect=0.2)
    tested = pd.DataFrame(network.tested, network.names, network.names)
    assert not tested.loc["g5"].any() and tested["g5"].any()  # its instruments are weak
    assert not tested.loc["g1", "g8"] and not tested.loc["g8", "g3"]  # they share one
    p, adjusted = (network.details[key][EVERY_PAIR] for key in ("p", "adjusted_p"))
    np.testing.assert_allclose(adjusted, np.minimum(p * network.tested.sum(), 1))
    assert (np.isnan(network.scores) == ~network.tested).all()


def test_flawed_columns_change_no_other_test():
    data = two_genes(np.random.default_rng(0), 300, STRONG, 0.5)
    genes = np.column_stack([data.phenotypes, np.full(300, 0.1), 2 * data.phenotypes[:, 0]])
    variants = np.column_stack(
        [data.genotypes, 2 - data.genotypes[:, 0], np.ones(300), np.full(300, np.nan)]
    )
    listed = {"T1": ["V1", "V2", "V3", "V7", "V8", "V9"], "T2": ["V4", "V5", "V6"], "T4": ["V8"]}
    flawed = harness.infer("mrggi", harness.Dataset(genes, variants, instruments=listed))
    np.testing.assert_allclose(flawed.scores[:2, :2], harness.infer("mrggi", data).scores)
    assert not flawed.tested[2:].any() and not flawed.tested[0, 2:].any()


@pytest.mark.parametrize(
    "options", [{}, {"test": "package", "correlation": 0.1}, {"select": "anywhere"}]
)
def test_tiles_do_not_change_the_answer(monkeypatch, options):
    data, _ = harness.simulate("topology=random")
    whole = harness.infer("mrggi", data, **options)
    monkeypatch.setattr(pairs, "TILE_ROWS", 25)
    np.testing.assert_allclose(harness.infer("mrggi", data, **options).scores, whole.scores, 1e-6)
    assert whole.calls.any()


@pytest.mark.parametrize("test", ["clr", "paper"])
def test_overwhelming_evidence_keeps_a_finite_score(test):
    data, _ = harness.simulate("topology=pair", "topology.effect=2", "data.n=50000")
    assert 400 < harness.infer("mrggi", data, test=test).edges["score"][0] < np.inf


def test_long_lists_of_variants_are_fine_mapped():
    data, _ = harness.simulate("topology=random", "topology.genes=5", "topology.null_variants=60")
    found = harness.infer("mrggi", data).tables["instruments"]
    assert 0 < len(found) < 15
    assert all(v in data.instruments[gene] for gene, v in zip(found["gene"], found["variant"]))


def test_linked_regulators_are_one_finding():
    """A and its neighbour B share a marker. C is linked to them, and moves the target itself."""
    rng, n = np.random.default_rng(3), 2000
    near, far = rng.integers(2, size=(2, n))
    linked = np.where(rng.random(n) < 0.7, near, far)
    a, b, c = np.array([2 * near, near / 2, linked]) + rng.normal(size=(3, n))
    genes = pd.DataFrame({"B": b, "A": a, "C": c, "Y": a / 2 + c + rng.normal(size=n)})
    instruments = {"A": "near", "B": "near", "C": "linked"}
    variants = pd.DataFrame({"near": near, "linked": linked})
    data = harness.Dataset(genes, variants, instruments=instruments)
    grouped, kept = (harness.infer("mrggi", data, linked=way) for way in ("auto", "keep"))
    assert set(kept.edges["source"]) == {"A", "B", "C"}
    assert grouped.edges.set_index("source")["rivals"].to_dict() == {"A": "B", "C": ""}
    np.testing.assert_array_equal(grouped.scores, kept.scores)
