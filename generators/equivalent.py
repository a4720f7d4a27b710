"""`data=equivalent`: five noisy copies of an outcome, each recorded in two or three equal ways."""

from functools import partial
from itertools import product

import numpy as np

from harness.limits import require_memory
from harness.model import Dataset, PackedGenotypes
from harness.model.markers import MarkerTruth
from harness.model.names import numbered, pick

GROUPS = {"A": 3, "B": 3, "C": 2, "D": 2, "E": 2}
SIGNAL_AGREES, DECOY_AGREES = 0.8, 0.75  # with the outcome; with the signal


def equivalent(
    rng: np.random.Generator, *, n: int, noise: int, held_out: int
) -> tuple[Dataset, MarkerTruth]:
    groups = [numbered(letter, size) for letter, size in GROUPS.items()]
    names = [name for letter, group in zip(GROUPS, groups) for name in (*group, f"{letter}d")]
    order = rng.permutation(len(names) + noise)
    draw = partial(_sample, pick((*names, *numbered("N", noise)), order), order)
    seeds = rng.integers(2**63, size=2).tolist()
    data = draw(seeds[0], n)
    cohorts = {"held_out": partial(draw, seeds[1], held_out)} if held_out else {}
    return data, MarkerTruth(sets=list(product(*groups)), training=data, cohorts=cohorts)


def check(*, n: int, noise: int, held_out: int) -> None:
    require_memory(2 * (n + held_out) * noise, f"data.n={n:,} with {noise:,} noise variables")


def _sample(names: tuple[str, ...], order: np.ndarray, seed: int, n: int) -> Dataset:
    rng = np.random.default_rng(seed)
    outcome = rng.random(n) < 0.5
    rows = []
    for size in GROUPS.values():
        signal = outcome ^ (rng.random(n) > SIGNAL_AGREES)
        rows += [signal, ~signal, np.where(signal, 2, rng.integers(2, size=n))][:size]
        rows.append(signal ^ (rng.random(n) > DECOY_AGREES))
    noise = rng.integers(3, size=(len(names) - len(rows), n), dtype=np.uint8)
    packed = PackedGenotypes.from_calls(np.concatenate([np.array(rows, np.uint8), noise])[order])
    outcome.setflags(write=False)
    return Dataset.from_columns(
        np.empty((0, n)), names, (), packed=packed, group=outcome, snps=False
    )
