"""findr (Wang & Michoel 2017): five likelihood-ratio tests of a gene, its eQTL and a target."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.special import betainc

from harness.errors import Unsuitable
from harness.model import Dataset, Network
from harness.model.pairs import Shortlist
from harness.stats.correlation import standardised
from harness.stats.jit import inner_kernel, kernel, vector_kernel
from harness.stats.ranks import normal_scores

from .design import Trios, choose_trios, explained_shares
from .findings import Findings
from .posterior import FEWEST_GENES, to_posteriors

LARGEST_SHARE = 1 - 1e-7
M0, M1, M3 = 1, 2, 4  # the models that a trio supports, as bits
BLOCK_PAIRS = 2**24


class Study(NamedTuple):
    """The genes, and some or all of the regulators."""

    traits: np.ndarray
    basis: np.ndarray  # this and `contrasts` are as `_contrasts` gives them
    contrasts: np.ndarray
    regulators: np.ndarray
    n: int

    def part(self, rows: slice) -> "Study":
        own = self.basis[:, rows], self.contrasts[rows], self.regulators[rows]
        return Study(self.traits, *own, self.n)

    def shares(self) -> tuple[np.ndarray, np.ndarray]:
        """The share of variance that test 1 explains, and those of tests 2 to 5."""
        traits, regulators = self.traits, self.regulators
        shares = np.empty((4, len(regulators), len(traits)), np.float32)
        np.matmul(self.basis, traits.T, out=shares[:2])
        everyone = len(regulators) == len(traits)  # a symmetric product costs half
        np.matmul(traits if everyone else traits[regulators], traits.T, out=shares[2])
        return _explain(shares, regulators), shares

    def posteriors(self, largest: np.ndarray | None) -> np.ndarray:
        """Of tests 2 to 5. `largest` holds their largest shares, if other regulators count too."""
        shares = self.shares()[1]
        largest = shares.max(axis=(1, 2)) if largest is None else largest
        to_posteriors(shares, largest, self.regulators, *null_shapes(self.contrasts, self.n)[:, 1:])
        return shares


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
    keep: int | None,
) -> Network:
    genes = len(data.phenotype_names)
    if rule == "posterior" and genes < FEWEST_GENES:
        raise Unsuitable(f"findr's posteriors need {FEWEST_GENES} genes or more, not {genes}.")
    trios = choose_trios(data, 1, use_instruments, pairs)
    # In single precision, as in findr: the time goes into products of matrices.
    traits = standardised(normal_scores(data.phenotypes.T)).astype(np.float32)
    basis, contrasts = _contrasts(data.columns, trios.anchors[:, 0].copy())
    if contrasts.min() < 0:
        name = data.variant_names[trios.anchors[contrasts.argmin(), 0]]
        raise Unsuitable(f"findr needs genotypes or dosages, but {name} spans more than 2.")
    trios.wanted[contrasts == 0] = False
    study = Study(traits, basis, contrasts, trios.regulators, data.effective_n)

    if rule == "pvalues" or (rule == "auto" and genes < FEWEST_GENES):
        findings = Findings(data, trios, Shortlist.for_genes(genes, keep, 1.0))
        level = trios.level(alpha) / 5
        for rows, block in trios.blocks(BLOCK_PAIRS // 8):
            _by_p_values(findings, block, study.part(rows), level, union)
        return findings.network()

    findings = Findings(data, trios, Shortlist.for_genes(genes, keep, threshold), False)
    largest = None
    if trios.wanted.size > BLOCK_PAIRS:  # all regulators share their histograms' range
        blocks = trios.blocks(BLOCK_PAIRS)
        largest = np.max([study.part(rows).shares()[1].max(axis=(1, 2)) for rows, _ in blocks], 0)
    for rows, block in trios.blocks(BLOCK_PAIRS):
        part = study.part(rows)
        scores = _combined(part.posteriors(largest), block.wanted, traditional)
        findings.add(block, block.wanted & (scores >= threshold), scores)
        findings.add_log(block, partial(_posterior_log, part, largest), later=True)
    return findings.network(reciprocal=True, probabilities=True)


def _posterior_log(
    study: Study, largest: np.ndarray | None, rows: np.ndarray, targets: np.ndarray
) -> dict[str, Any]:
    primary, shares = study.shares()
    logged = shares[:, rows, targets, None]
    p = p_values(study.n, primary[rows], logged, study.contrasts[rows])[..., 0]
    table = {f"p{test}": values for test, values in enumerate(p, 1)}
    posteriors = study.posteriors(largest)[:, rows, targets]
    table |= {f"P{test}": values for test, values in enumerate(posteriors, 2)}
    return table | {"P3": 1 - table["P3"]}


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


def p_values(n: int, primary: np.ndarray, shares: np.ndarray, contrasts: np.ndarray) -> np.ndarray:
    """By test, regulator and target."""
    a, b = null_shapes(contrasts, n)[..., None]
    explained = np.empty((5, *shares.shape[1:]))
    explained[0], explained[1:] = primary[:, None], shares
    return betainc(b, a, 1 - explained)


def _by_p_values(findings: Findings, block: Trios, study: Study, level: float, union: bool) -> None:
    p = p_values(study.n, *study.shares(), study.contrasts)
    models, scores, reached = _models(p, block.regulators, block.wanted, level, union)

    def describe(rows: np.ndarray, targets: np.ndarray) -> dict[str, Any]:
        table = {f"p{test}": values for test, values in enumerate(p[:, rows, targets], 1)}
        names = {"M0": M0, "M1": M1, "M3": M3}
        supported = [
            " ".join(name for name in names if names[name] & m) for m in models[rows, targets]
        ]
        return table | {"level": np.full(len(rows), level), "model": np.array(supported, object)}

    findings.add(block, (models & M1) > 0, scores)
    findings.add_variant_edges(block, reached)
    findings.add_log(block, describe)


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
            scores[a, b] += _evidence(p[0, a, b]) * linked / 2 if wanted[a, b] else 0.0
    return models, scores, reached


@inner_kernel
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
def _combined(posteriors: np.ndarray, wanted: np.ndarray, traditional: bool) -> np.ndarray:
    scores = np.empty(wanted.shape)
    for a in range(len(wanted)):
        for b in range(wanted.shape[1]):
            score = (posteriors[0, a, b] * posteriors[3, a, b] + posteriors[2, a, b]) / 2
            if traditional:
                score = posteriors[0, a, b] * (1 - posteriors[1, a, b])
            scores[a, b] = score * wanted[a, b]
    return scores
