"""Random numbers that depend on a key and a replicate number, and on nothing else."""

import hashlib
from typing import Any

import numpy as np
from numpy.random.bit_generator import ISpawnableSeedSequence

from harness.stats.jit import TypedGenerator


class Streams(ISpawnableSeedSequence):
    """One PCG64, set to a hash of the key for each replicate: a new one costs ten times more."""

    def __init__(self, *key: object) -> None:
        self._key = repr(key).encode()
        self._state, self._spawned = 0, 0
        self._bits = np.random.PCG64(self)  # type: ignore[arg-type]
        self._rng = TypedGenerator(self._bits)

    def rng(self, replicate: int) -> np.random.Generator:
        """The generator at the start of this replicate's stream. It serves until the next call."""
        words = hashlib.blake2b(b"%d %b" % (replicate, self._key), digest_size=32).digest()
        self._state, self._spawned = int.from_bytes(words[:16]), 0
        self._bits.state = {
            "bit_generator": "PCG64",
            "state": {"state": self._state, "inc": int.from_bytes(words[16:]) | 1},
            "has_uint32": 0,
            "uinteger": 0,
        }
        return self._rng

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> np.ndarray:
        return np.random.SeedSequence(self._state).generate_state(n_words, dtype)

    def spawn(self, n_children: int) -> list[Any]:
        """The streams from `rng.spawn` also depend on the key and the replicate alone."""
        parent = np.random.SeedSequence(self._state, n_children_spawned=self._spawned)
        self._spawned += n_children
        return parent.spawn(n_children)
