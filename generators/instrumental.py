"""`data=instrumental`: one exposure, one outcome, and the exposure's instruments."""

import math

import numpy as np

from harness.errors import InputError
from harness.limits import require_memory
from harness.model import Dataset, Graph, Truth
from harness.model.graph import Edge
from harness.model.names import numbered, pick

EXPOSURE, OUTCOME = GENES = ("X", "Y")
SPREAD = (0.5, 1.5)  # of the instruments' relative effects. Egger's regression needs some.


def instrumental(
    rng: np.random.Generator,
    *,
    n: int,
    effect: float,
    f: float,
    instruments: int,
    confounding: float,
    pleiotropy: str,
    invalid: float,
    pleiotropy_size: float,
    maf: float,
) -> tuple[Dataset, Truth]:
    """Each trait's noise has variance 1, and `confounding` is the correlation of the two."""
    draws = rng.random((instruments, n))
    genotypes = (draws < maf**2).astype(float) + (draws < maf * (2 - maf))
    weights = rng.uniform(*SPREAD, instruments)
    # F is 1 without any effect, and grows by n × the variance explained, for each instrument.
    typical = math.sqrt((f - 1) / n / (2 * maf * (1 - maf)))
    on_exposure = typical * weights / math.sqrt(np.mean(weights**2))

    count = round(invalid * instruments)
    bypassing = np.sort(rng.permutation(instruments)[:count])
    if pleiotropy == "balanced":
        on_outcome = typical * rng.standard_normal(count)
    elif pleiotropy == "directional":
        on_outcome = typical * rng.uniform(0, 2, count)
    else:
        on_outcome = on_exposure[bypassing]
    on_outcome = pleiotropy_size * on_outcome

    first, second = rng.standard_normal((2, n))
    exposure = on_exposure @ genotypes + first
    outcome = effect * exposure + on_outcome @ genotypes[bypassing]
    outcome += confounding * first + math.sqrt(1 - confounding**2) * second

    variants = numbered("V", instruments)
    order = rng.permutation(2)
    data = Dataset.from_columns(
        np.vstack([genotypes, np.array([exposure, outcome])[order]]),
        variants,
        pick(GENES, order),
        instruments={EXPOSURE: variants},  # a study does not know which of them are invalid
    )
    edges = [Edge(variant, EXPOSURE, True, size) for variant, size in zip(variants, on_exposure)]
    edges += [Edge(variants[k], OUTCOME, True, size) for k, size in zip(bypassing, on_outcome)]
    edges += [Edge(EXPOSURE, OUTCOME, True, effect)]
    graph = Graph.from_edges((e for e in edges if e.effect), variants=variants, genes=GENES)
    confounded = ~np.eye(2, dtype=bool) & (confounding != 0)
    return data, Truth(graph, confounded=confounded, total_effects=np.array([[0, effect], [0, 0]]))


def check(*, n: int, instruments: int) -> None:
    if instruments > n - 3:
        raise InputError(f"data.instruments={instruments} is too many for {n} samples.")
    require_memory(24 * n * instruments, f"data.n={n:,} with {instruments:,} instruments")
