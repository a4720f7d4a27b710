"""findr (Wang & Michoel 2017): five likelihood-ratio tests of a gene, its eQTL and a target."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import betainc

from harness.errors import Unsuitable
from harness.limits import require_memory
from harness.model import Dataset, Network
from harness.stats.correlation import standardised
from harness.stats.jit import kernel, vector_kernel
from harness.stats.ranks import normal_scores

from .design import Trios, choose_trios, explained_shares, logged_trios, trio_network
from .posterior import FEWEST_GENES, to_posteriors

LARGEST_SHARE = 1 - 1e-7
M0, M1, M3 = 1, 2, 4  # the models that a trio supports, as bits


def findr(
    data: Dataset,
    *,
    rule: str,
    alpha: float,
    union: bool,
    threshold: float,
    traditional: bool,
    use_instruments: bool,
    pairs: Sequence[str] | None,
) -> Network:
    genes = len(data.phenotype_names)
    if rule == "posterior" and genes < FEWEST_GENES:
        raise Unsuitable(f"findr's posteriors need {FEWEST_GENES} genes or more, not {genes}.")
    trios = choose_trios(data, 1, use_instruments, pairs)
    require_memory(genes * (10 * genes + 20 * len(trios.regulators)), f"findr on {genes:,} genes")
    primary, shares, contrasts = trio_shares(data, trios)
    trios.wanted[contrasts == 0] = False
    if rule == "pvalues" or (rule == "auto" and genes < FEWEST_GENES):
        return _by_p_values(data, trios, p_values(data, primary, shares, contrasts), alpha, union)

    to_posteriors(shares, trios.regulators, *null_shapes(contrasts, data.effective_n)[:, 1:])
    scores, calls, tested = _combined(
        shares, trios.regulators, trios.wanted, traditional, threshold
    )

    def log() -> dict[str, Any]:
        rows, targets, table = logged_trios(data, trios, calls[trios.regulators])
        logged = trio_shares(data, trios)[1][:, rows, targets, None]
        p = p_values(data, primary[rows], logged, contrasts[rows])[..., 0]
        table |= {f"p{test}": values for test, values in enumerate(p, 1)}
        table |= {f"P{test}": values for test, values in enumerate(shares[:, rows, targets], 2)}
        return table | {"P3": 1 - table["P3"]}

    fields = calls, scores, 0, tested, True
    return Network(data.phenotype_names, *fields, probabilities=True, extras={"tests": log})


def trio_shares(data: Dataset, trios: Trios) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The share of variance that test 1 explains; tests 2 to 5; each eQTL's classes less one.

    In single precision, as in findr: the time goes into products of matrices.
    """
    traits = standardised(normal_scores(data.phenotypes.T)).astype(np.float32)
    basis, contrasts = _contrasts(data.columns, trios.anchors[:, 0].copy())
    if contrasts.min() < 0:
        name = data.variant_names[trios.anchors[contrasts.argmin(), 0]]
        raise Unsuitable(f"findr needs genotypes or dosages, but {name} spans more than 2.")
    shares = np.empty((4, len(trios.regulators), len(traits)), np.float32)
    np.matmul(basis, traits.T, out=shares[:2])
    everyone = len(trios.regulators) == len(traits)  # a symmetric product costs half
    np.matmul(traits if everyone else traits[trios.regulators], traits.T, out=shares[2])
    return _explain(shares, trios.regulators), shares, contrasts


@kernel
def null_shapes(contrasts: np.ndarray, n: int) -> np.ndarray:
    """Under its null, a test's share is Beta(a, b). Returns a and b, by test and regulator."""
    shapes = np.empty((2, 5, len(contrasts)))
    for row in range(len(contrasts)):
        k = max(contrasts[row], 1) + 1
        for test, df in enumerate((k - 1, k - 1, k - 1, k, 1)):
            shapes[0, test, row] = df / 2
            shapes[1, test, row] = max(n - k - (test > 1), 1) / 2
    return shapes


def p_values(
    data: Dataset, primary: np.ndarray, shares: np.ndarray, contrasts: np.ndarray
) -> np.ndarray:
    """By test, regulator and target."""
    a, b = null_shapes(contrasts, data.effective_n)[..., None]
    explained = np.empty((5, *shares.shape[1:]))
    explained[0], explained[1:] = primary[:, None], shares
    return betainc(b, a, 1 - explained)


def _by_p_values(data: Dataset, trios: Trios, p: np.ndarray, alpha: float, union: bool) -> Network:
    level = trios.level(alpha) / 5
    models, scores, reached = _models(p, trios.regulators, trios.wanted, level, union)
    calls = (models & M1) > 0

    def log() -> dict[str, Any]:
        rows, targets, table = logged_trios(data, trios, calls)
        table |= {f"p{test}": values for test, values in enumerate(p[:, rows, targets], 1)}
        names = {"M0": M0, "M1": M1, "M3": M3}
        supported = [
            " ".join(name for name in names if names[name] & m) for m in models[rows, targets]
        ]
        return table | {"level": np.full(len(supported), level), "model": supported}

    network = trio_network(data, trios, calls, scores, reached)
    network.extras = {"tests": log}
    return network


@kernel
def _models(
    p: np.ndarray, regulators: np.ndarray, wanted: np.ndarray, level: float, union: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The MRPC paper's rules; a score of the posterior's form; and the genes an eQTL acts on."""
    models, scores = np.zeros(wanted.shape, np.int64), np.zeros(wanted.shape)
    reached = np.zeros(wanted.shape, np.bool_)
    for a in range(len(wanted)):
        for b in range(wanted.shape[1]):
            if wanted[a, b] and p[0, a, b] < level:
                m0 = p[1, a, b] > level and p[3, a, b] > level
                m3 = p[1, a, b] < level and p[4, a, b] > level
                m1 = p[2, a, b] > level and (union or not (m0 or m3))
                models[a, b] = M0 * m0 + M1 * m1 + M3 * m3
                reached[a, regulators[a]] |= m0 or m1 or m3
                reached[a, b] |= m3
                scores[a, b] = m1
            linked = _evidence(p[1, a, b]) * _evidence(p[4, a, b]) + _evidence(p[3, a, b])
            scores[a, b] += _evidence(p[0, a, b]) * linked / 2
    return models, scores, reached


@kernel
def _evidence(p: float) -> float:
    """From 0 to 1, and one half at p = 0.01."""
    return 1 - 2 / (2 - math.log10(max(p, 1e-300)))


@kernel
def _contrasts(columns: np.ndarray, variants: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two orthonormal contrasts of each variant's classes, and how many are not zero.

    Dosages go to the nearest class. A count of -1 marks a column that is no genotype.
    """
    n = columns.shape[1]
    basis, counts = np.zeros((2, len(variants), n), np.float32), np.zeros(len(variants), np.int64)
    classes = np.empty(n, np.int32)
    for row, variant in enumerate(variants):
        low = high = columns[variant, 0]
        for i in range(n):
            low, high = min(low, columns[variant, i]), max(high, columns[variant, i])
        if high - low > 2 + 1e-6:
            counts[row] = -1
            continue
        offset, scale = 0.0 if low >= 0 and high <= 2 else low, 2 if low >= 0 and high <= 1 else 1
        ones = twos = 0
        for i in range(n):
            classes[i] = np.int32((columns[variant, i] - offset) * scale + 0.5)
            ones += classes[i] == 1
            twos += classes[i] == 2
        # The first sets class 1 against class 0, and the second class 2 against both.
        for top, (below, above) in enumerate(((n - ones - twos, ones), (n - twos, twos))):
            if below and above:
                norm = math.sqrt(1.0 * below * above * (below + above))
                down, up = -above / norm, below / norm
                for i in range(n):
                    basis[top, row, i] = down * (classes[i] <= top) + up * (classes[i] == top + 1)
                counts[row] += 1
    return basis, counts


@vector_kernel
def _explain(shares: np.ndarray, regulators: np.ndarray) -> np.ndarray:
    """Turn two contrasts' products and the correlations into tests 2 to 5. Returns test 1."""
    primary = np.empty(len(regulators))
    for a, own in enumerate(regulators):
        first, second, third, fourth = shares[0, a], shares[1, a], shares[2, a], shares[3, a]
        u, v = first[own], second[own]
        primary[a] = of_a = min(u * u + v * v, LARGEST_SHARE)
        for b in range(len(first)):
            of_b = first[b] ** 2 + second[b] ** 2
            direct, both, linked = explained_shares(
                of_a, of_b, u * first[b] + v * second[b], third[b]
            )
            first[b], second[b] = min(of_b, LARGEST_SHARE), min(max(direct, 0), LARGEST_SHARE)
            third[b], fourth[b] = min(both, LARGEST_SHARE), min(linked, LARGEST_SHARE)
        first[own] = second[own] = third[own] = fourth[own] = 0
    return primary


@kernel
def _combined(
    posteriors: np.ndarray,
    regulators: np.ndarray,
    wanted: np.ndarray,
    traditional: bool,
    threshold: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Gene by gene: the scores, the calls and the pairs tested."""
    genes = wanted.shape[1]
    scores = np.zeros((genes, genes))
    calls, tested = np.zeros((genes, genes), np.bool_), np.zeros((genes, genes), np.bool_)
    for a, own in enumerate(regulators):
        for b in range(genes):
            score = (posteriors[0, a, b] * posteriors[3, a, b] + posteriors[2, a, b]) / 2
            if traditional:
                score = posteriors[0, a, b] * (1 - posteriors[1, a, b])
            scores[own, b], tested[own, b] = score * wanted[a, b], wanted[a, b]
            calls[own, b] = wanted[a, b] & (score >= threshold)
    return scores, calls, tested
