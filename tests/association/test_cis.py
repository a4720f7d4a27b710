import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harness
from harness.association import cis
from harness.model import PackedGenotypes
from harness.model.names import Distinct
from harness.model.packed import CALL_VALUES
from harness.preparation import pipeline


def residuals(values, covariates):
    design = np.column_stack([np.ones(len(values)), covariates])
    return values - design @ np.linalg.lstsq(design, values)[0]


@settings(max_examples=12)
@given(st.integers(0, 1000), st.booleans(), st.booleans())
def test_the_scan_agrees_with_regression_across_blocks(seed, packed, resampled):
    rng, n = np.random.default_rng(seed), 61
    calls = rng.binomial(2, rng.uniform(0.01, 0.5, (200, 1)), (200, n)).astype(np.uint8)
    calls[rng.random(calls.shape) < 0.05] = 3
    calls[0], calls[1] = 3, 1
    genotypes = PackedGenotypes.from_calls(calls) if packed else CALL_VALUES[calls].T
    data = harness.Dataset(rng.normal(size=(n, 4)), genotypes, covariates=rng.normal(size=(n, 2)))
    data = data.take(rng.integers(n, size=n)) if resampled else data
    windows = [np.arange(150), np.arange(3, 200, 7), np.arange(2), np.arange(0)]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cis, "BLOCK_CALLS", 1)
        traits = residuals(data.phenotypes, data.covariates).T
        traits /= np.linalg.norm(traits, axis=1, keepdims=True)
        peaks = cis.CisScan(data, windows, 6).peaks(dict(enumerate(traits)))

    table = pd.DataFrame(data.genotypes)
    usable = table.count() - np.max([(table == copies).sum() for copies in range(3)], axis=0) >= 6
    for gene in (0, 1):
        own = windows[gene][usable[windows[gene]]]
        variants = residuals(table[own].fillna(table.mean()).to_numpy(), data.covariates)
        squares = (traits[gene] @ variants) ** 2 / (variants**2).sum(axis=0)
        assert peaks[gene] == (own[squares.argmax()], pytest.approx(squares.max()), len(own))
    assert peaks[2] == peaks[3] == cis.Peak()


def test_a_whole_genome_is_cut_to_independent_signals_without_being_unpacked(monkeypatch):
    rng, n = np.random.default_rng(0), 800
    calls = rng.binomial(2, 0.3, (300, n)).astype(np.uint8)
    calls[11] = np.where(rng.random(n) < 0.9, calls[10], calls[11])  # linked, with no effect
    noise = rng.normal(size=(3, n))
    first = calls[10] + 0.6 * calls[60] + noise[0]
    levels = np.column_stack([first, first + calls[150] + noise[1], noise[2]])
    variants = [f"rs{number}" for number in range(300)]
    table = pd.DataFrame({"name": variants, "chromosome": np.arange(300) // 100 + 1, "start": 5})
    genes = pd.DataFrame({"name": ["T1", "T2", "T3"], "chromosome": [1, 2, 3], "start": 5})
    data = harness.Dataset(
        levels,
        PackedGenotypes.from_calls(calls),
        variant_names=variants,
        positions=pd.concat([table, genes]),
        covariates=rng.normal(size=n),
    )
    monkeypatch.setattr(pipeline, "MOST_CALLS", 1000)
    prepared = harness.prepare(data, "mrggi", ancestry="none")
    assert prepared.instruments == {"T1": ("rs10", "rs60"), "T2": ("rs150",)}
    assert "_unpacked" not in vars(data)
    edges = harness.infer("mrggi", data, ancestry="none").edges
    assert edges[["source", "target"]].to_numpy().tolist() == [["T1", "T2"]]


def test_a_plink_files_names_never_become_strings(tmp_path):
    from harness.files.genotypes import write_bed

    rng, n = np.random.default_rng(0), 100
    calls = rng.binomial(2, 0.4, (n, 50))
    loci = pd.DataFrame({"name": [f"V{k + 1}" for k in range(50)], "chromosome": 1})
    loci["start"] = 1 + 10**6 * np.arange(50)
    write_bed(harness.Dataset(genotypes=calls, positions=loci), tmp_path / "cohort.bed")
    levels = {"A": 2 * calls[:, 40] + rng.normal(size=n), "B": rng.normal(size=n)}
    pd.DataFrame(levels, [f"S{k + 1}" for k in range(n)]).to_csv("genes.csv", index_label="sample")
    (tmp_path / "loci.csv").write_text("gene,chr,start\nA,1,5\nA,1,40000000\nB,1,5\n")
    data = harness.read_data(phenotypes="genes.csv", genotypes="cohort.bed", positions="loci.csv")
    assert harness.prepare(data, "findr").instruments == {"A": ("V41",)}
    for names in (data.variant_names, data.positions.names):
        assert isinstance(names, Distinct) and "texts" not in vars(names)
