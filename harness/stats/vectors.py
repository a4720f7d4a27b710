"""Vector arithmetic for kernels, where a call to BLAS costs more than the sum."""

import numpy as np

from harness.stats.jit import vector_kernel


@vector_kernel
def dot(a: np.ndarray, b: np.ndarray) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total
