"""MRGN: five t-tests classify each trio of a variant, its cis gene and another gene."""

from functools import partial
from typing import Any

import numpy as np
from scipy.special import stdtrit

from harness.errors import Unsuitable
from harness.limits import require_pairs
from harness.model import Dataset, Network
from harness.stats.correlation import ALIASED
from harness.stats.tails import correlation_p

from ..constraint.independence import pair_scores
from ..trios.findings import MOST_LOGGED
from .instruments import Instruments, strong_instruments

# Each test, and the degrees of freedom that it spends.
TESTS = {"variant_cis": 3, "genes": 3, "variant_trans": 3, "marginal_cis": 2, "marginal_trans": 2}
# Which tests are significant (? is either), the model, and its marks from cis to trans and back.
MODELS = (
    ("100??", "M0.1", False, False),
    ("001??", "M0.2", False, False),
    ("110??", "M1.1", True, False),
    ("011??", "M1.2", False, True),
    ("11110", "M2.1", False, True),
    ("11101", "M2.2", True, False),
    ("101??", "M3", False, False),
    ("11111", "M4", True, True),
    ("010??", "Other", True, True),
    ("?????", "Other", False, False),
)
MODEL_OF = np.array(  # by the five results, read as a binary number
    [
        [all(want in (bit, "?") for want, bit in zip(row[0], f"{code:05b}")) for row in MODELS]
        for code in range(32)
    ]
).argmax(axis=1)


def mrgn(data: Dataset, *, alpha: float, least_f: float, select: str) -> Network:
    genes, n = len(data.phenotype_names), data.effective_n
    require_pairs(120, genes, "mrgn")
    if genes < 2:
        raise Unsuitable("mrgn needs at least two genes.")
    instruments = strong_instruments(data, least_f, select)
    cis, squares = instruments.instrumented, _squared_correlations(instruments)
    code = np.zeros(squares[0].shape, np.uint8)
    for square, spent in zip(squares, TESTS.values()):
        critical = stdtrit(n - spent, alpha / 2) ** 2
        code = 2 * code + (square > critical / (critical + n - spent))
    models = MODEL_OF[code]

    forward, backward, tested = np.zeros((3, genes, genes), bool)
    forward[cis], backward[cis] = (np.array([row[k] for row in MODELS])[models] for k in (2, 3))
    tested[cis] = cis[:, None] != np.arange(genes)
    directed = (forward & ~backward | (backward & ~forward).T) & (tested | tested.T)
    undirected = forward & backward & tested
    calls = np.where(directed | directed.T, directed, undirected | undirected.T)
    strength = np.zeros((genes, genes))
    strength[cis] = np.sqrt(squares[1] * n)
    scores = pair_scores(calls, np.maximum(strength, strength.T))
    return Network(
        data.phenotype_names,
        calls,
        scores,
        tested=tested | tested.T,
        extras={"trios": partial(_trio_table, data, instruments, squares, models)},
        notes=instruments.notes,
    )


def _squared_correlations(instruments: Instruments) -> list[np.ndarray]:
    """For each of TESTS, a matrix of cis genes by all genes."""
    cis, genes = instruments.instrumented, instruments.genes.units
    between = genes[cis] @ genes.T
    on_trans = instruments.variants.units[instruments.leads] @ genes.T
    on_cis = on_trans[np.arange(len(cis)), cis][:, None].repeat(len(genes), axis=1)

    def given(r: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        left = (1 - first**2) * (1 - second**2)
        return (r - first * second) ** 2 / np.where(left > ALIASED, left, np.inf)

    return [
        given(on_cis, on_trans, between),
        given(between, on_cis, on_trans),
        given(on_trans, on_cis, between),
        on_cis**2,
        on_trans**2,
    ]


def _trio_table(
    data: Dataset, instruments: Instruments, squares: list[np.ndarray], models: np.ndarray
) -> dict[str, Any]:
    cis, genes = instruments.instrumented, np.array(data.phenotype_names)
    shown = np.array([any(row[2:]) or models.size <= MOST_LOGGED for row in MODELS])
    rows, trans = np.nonzero(shown[models] & (cis[:, None] != np.arange(len(genes))))
    p = {
        f"p_{test}": correlation_p(square[rows, trans], data.effective_n - spent)
        for square, (test, spent) in zip(squares, TESTS.items())
    }
    variants = np.array(instruments.names)[instruments.leads[rows]]
    labels = np.array([row[1] for row in MODELS])[models[rows, trans]]
    return {
        "variant": variants,
        "cis": genes[cis[rows]],
        "trans": genes[trans],
        **p,
        "model": labels,
    }
