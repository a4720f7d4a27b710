"""Pack genotype calls as fast as a file's library can unpack them."""

from typing import Any

import numpy as np

from harness.stats.jit import inner_kernel, kernel


@kernel
def pack_calls(calls: np.ndarray, codes: np.ndarray) -> None:
    """Fill `codes` with PLINK's. Only a call's low two bits count: 0, 1, 2, or 3 if missing."""
    whole, rest = divmod(calls.shape[1], 4)
    for row in range(len(calls)):
        quartets, packed = calls[row, : 4 * whole].view(np.uint32), codes[row]
        for place in range(whole):
            # The product gathers the low two bits of each byte in the top byte.
            packed[place] = _recoded(np.uint32((quartets[place] & 0x03030303) * 0x01041040) >> 24)
        if rest:
            last = 0
            for place in range(rest):
                last |= (calls[row, 4 * whole + place] & 3) << 2 * place
            packed[whole] = _recoded(last) & (1 << 2 * rest) - 1


@inner_kernel
def _recoded(four: Any) -> Any:
    """0, 1, 2 and 3 become 11, 10, 00 and 01, in each pair of bits."""
    return ~four & 0xAA | ~(four ^ four >> 1) & 0x55
