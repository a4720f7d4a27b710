"""From PLINK's two-bit codes straight to numbers that are ready for products."""

import numpy as np

from harness.stats.jit import vector_kernel

TWO, MISSING, ONE, NONE = range(4)  # the codes, by the copies that they stand for


@vector_kernel
def centred_calls(
    codes: np.ndarray, rows: np.ndarray, samples: np.ndarray, out: np.ndarray
) -> np.ndarray:
    """Fill a row of `out` with each variant's calls less their mean; a missing call becomes zero.

    Returns how many samples lie outside each variant's commonest genotype.
    """
    n, width = len(samples), codes.shape[1]
    every, own = np.empty(4 * width, np.uint8), np.empty(n, np.uint8)
    in_order, carriers = True, np.empty(len(rows), np.int64)
    for i in range(n):
        in_order &= samples[i] == i
    chosen = every if in_order else own
    for place, row in enumerate(rows):
        packed, centred = codes[row], out[place]
        for byte in range(width):
            for field in range(4):
                every[4 * byte + field] = packed[byte] >> 2 * field & 3
        for i in range(0 if in_order else n):
            own[i] = every[np.uint64(samples[i])]
        twos = ones = nones = 0
        for i in range(n):
            twos += chosen[i] == TWO
            ones += chosen[i] == ONE
            nones += chosen[i] == NONE
        called = twos + ones + nones
        mean = (2 * twos + ones) / max(called, 1)
        for i in range(n):
            copies = 2.0 if chosen[i] == TWO else 1.0 if chosen[i] == ONE else 0.0
            centred[i] = 0.0 if chosen[i] == MISSING else copies - mean
        carriers[place] = called - max(twos, ones, nones)
    return carriers
