"""Everything is matched by name."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from harness.errors import InputError, listing, unknown

VARIANT_SUFFIX = "_variant"  # keeps a variant apart from a gene of the same name


def numbered(prefix: str, count: int) -> tuple[str, ...]:
    return tuple(f"{prefix}{number}" for number in range(1, count + 1))


def unique_names(names: Iterable[object], what: str) -> tuple[str, ...]:
    texts = tuple(map(str, names))
    if len(set(texts)) < len(texts):
        repeated = [name for name, count in Counter(texts).items() if count > 1]
        raise InputError(f"These {what} names occur more than once: {listing(repeated)}.")
    return texts


def locate(wanted: Iterable[str], names: Sequence[str], what: str) -> np.ndarray:
    """The position of each wanted name."""
    index = {name: position for position, name in enumerate(names)}
    try:
        return np.array([index[name] for name in wanted], dtype=np.int64)
    except KeyError as error:
        raise unknown(what, str(error.args[0]), names) from None


def pick(names: Sequence[str], positions: np.ndarray) -> tuple[str, ...]:
    return tuple([names[position] for position in positions.tolist()])
