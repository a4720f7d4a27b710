"""Principal components of the samples."""

import numpy as np
from scipy.linalg import eigh

from harness.stats.correlation import standardised


def leading_components(centred: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Their scores, in rows of length 1, and their shares of the variance.

    Variables are in rows. The smaller of the two Gram matrices is decomposed.
    """
    wide = len(centred) >= centred.shape[1]
    gram = centred.T @ centred if wide else centred @ centred.T
    variances, vectors = eigh(gram, subset_by_index=(len(gram) - count, len(gram) - 1))
    scores = vectors.T[::-1] if wide else vectors.T[::-1] @ centred
    return standardised(np.ascontiguousarray(scores)), variances[::-1] / gram.trace()
