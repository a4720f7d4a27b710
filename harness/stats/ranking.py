"""Areas under ROC and precision-recall curves."""

import numpy as np

from harness.stats.jit import kernel


@kernel
def ranking_areas(scores: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """AUROC and average precision. Tied scores enter together; NaN without both classes.

    Only the positives are sorted, since they are few.
    """
    positives = np.empty(len(scores))
    count = 0
    for i in range(len(scores)):
        if labels[i]:
            positives[count] = scores[i]
            count += 1
    negatives = len(scores) - count
    if count == 0 or negatives == 0:
        return np.nan, np.nan
    positives = positives[np.argsort(positives[:count], kind="mergesort")]

    # By the number of positives that score no higher: the negatives, and those that tie with one.
    passed, tied = np.zeros(count + 1), np.zeros(count + 1)
    for i in range(len(scores)):
        if not labels[i]:
            low, high = 0, count if scores[i] >= positives[0] else 0
            while low < high:
                middle = (low + high) // 2
                if positives[middle] <= scores[i]:
                    low = middle + 1
                else:
                    high = middle
            passed[low] += 1
            tied[low] += low > 0 and positives[low - 1] == scores[i]

    wins = precision = false = 0.0
    top = count
    while top > 0:
        bottom = top - 1
        while bottom > 0 and positives[bottom - 1] == positives[top - 1]:
            bottom -= 1
        false += passed[top]
        true = count - bottom
        wins += (top - bottom) * (negatives - false + tied[top] / 2)
        precision += (top - bottom) * true / (true + false)
        top = bottom
    return wins / count / negatives, precision / count
