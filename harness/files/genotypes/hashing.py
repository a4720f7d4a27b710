"""Hash many texts without making a Python string of any."""

import numpy as np

from harness.stats.jit import kernel


@kernel
def text_hashes(octets: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """FNV-1a of the bytes between each offset and the next."""
    hashes = np.empty(len(offsets) - 1, np.uint64)
    for k in range(len(hashes)):
        value = np.uint64(0xCBF29CE484222325)
        for place in range(np.uint64(offsets[k]), np.uint64(offsets[k + 1])):
            value = (value ^ np.uint64(octets[place])) * np.uint64(0x100000001B3)
        hashes[k] = value
    return hashes
