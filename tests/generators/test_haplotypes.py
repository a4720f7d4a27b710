import numpy as np

from harness.generators.haplotypes import linked_genotypes


def test_frequencies_equilibrium_and_linkage():
    frequencies = np.array([0.5, 0.5, 0.5, 0.5, 0.1])
    starts = np.array([True, False, False, True, True])
    calls = linked_genotypes(np.random.default_rng(0), 50_001, frequencies, starts)
    np.testing.assert_allclose(calls.mean(axis=1) / 2, frequencies, atol=0.006)
    heterozygotes = 2 * frequencies * (1 - frequencies)
    np.testing.assert_allclose((calls == 1).mean(axis=1), heterozygotes, atol=0.008)
    # Normals with correlation r, cut at their medians, have correlation 2 asin(r) / π.
    expected = 2 * np.arcsin([1, 0.9, 0.81, 0, 0]) / np.pi
    np.testing.assert_allclose(np.corrcoef(calls)[0], expected, atol=0.015)
