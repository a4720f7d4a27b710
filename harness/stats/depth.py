"""Library sizes by the trimmed mean of M values (TMM), after Robinson and Oshlack (2010)."""

import numpy as np

RATIO_TRIM, LEVEL_TRIM = 0.3, 0.05  # from each end of the log ratios, and of the mean log levels


def tmm_sizes(values: np.ndarray, weighted: bool) -> np.ndarray:
    """Each column's total, times its TMM factor. Genes are in rows, and zeros are passed over.

    With `weighted`, the values are counts, and a gene counts by its precision.
    """
    totals = values.sum(axis=0)
    shares = np.ascontiguousarray(values.T) / totals[:, None]
    quartiles = np.quantile(shares, 0.75, axis=1)
    reference = int(np.argmin(abs(quartiles - quartiles.mean())))
    factors = np.zeros(len(totals))
    for sample, own in enumerate(shares):
        shared = (own > 0) & (shares[reference] > 0)
        own, other = own[shared], shares[reference, shared]
        ratios = np.log2(own / other)
        kept = _central(ratios, RATIO_TRIM) & _central(own * other, LEVEL_TRIM)
        if kept.any():
            own, other = own[kept], other[kept]
            variances = (1 / own - 1) / totals[sample] + (1 / other - 1) / totals[reference]
            factors[sample] = np.average(ratios[kept], weights=1 / variances if weighted else None)
    return totals * np.exp2(factors - factors.mean())


def _central(values: np.ndarray, trim: float) -> np.ndarray:
    """Flags for the values left after trimming each end. Ties stay or go by their mean rank."""
    if not len(values):
        return np.zeros(0, bool)
    cut, ordered = int(len(values) * trim), np.sort(values)
    last = len(values) - 1 - cut
    ends = ordered[[cut, last]]
    ranks = (ordered.searchsorted(ends, "left") + ordered.searchsorted(ends, "right") - 1) / 2
    above = values >= ends[0] if ranks[0] >= cut else values > ends[0]
    return above & (values <= ends[1] if ranks[1] <= last else values < ends[1])
