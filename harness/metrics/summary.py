"""Means and Monte Carlo errors, accumulated block by block."""

import numpy as np

Z95 = 1.96  # standard errors on each side of a 95% interval


def root_of(mean_square: np.ndarray, spread: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A root mean square and its spread, from those of the squares, by the delta method."""
    root = np.sqrt(mean_square)
    return root, spread / np.where(root > 0, 2 * root, 1)


class Moments:
    """The count, mean and spread of each column, ignoring NaN."""

    def __init__(self, columns: int) -> None:
        self.count = np.zeros(columns, np.int64)
        self._mean, self._squares = np.zeros(columns), np.zeros(columns)

    def add(self, block: np.ndarray) -> None:
        count = (~np.isnan(block)).sum(axis=0)
        total = np.maximum(self.count + count, 1)
        with np.errstate(invalid="ignore"):  # a user's metric may be infinite
            mean = np.nansum(block, axis=0) / np.maximum(count, 1)
            shift = mean - self._mean
            between = shift**2 * self.count * count / total
            self._squares += np.nansum((block - mean) ** 2, axis=0) + between
            self._mean += shift * (count / total)
        self.count += count

    @property
    def mean(self) -> np.ndarray:
        return np.where(self.count > 0, self._mean, np.nan)

    @property
    def sd(self) -> np.ndarray:
        return np.sqrt(self._squares / np.where(self.count > 1, self.count - 1, np.nan))
