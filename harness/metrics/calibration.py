"""Curves from the rows of calibration.parquet, for one method in one cell.

Each has a column `nominal`, which a calibrated method follows.
"""

import numpy as np
import pandas as pd

EXPECTED, OBSERVED = "Expected −log₁₀ p", "Observed −log₁₀ p"
LEVEL, REJECTED = "Level of the test", "Share of null pairs rejected"
NOMINAL_FDR, REALISED_FDR = "Nominal false discovery rate", "Realised false discovery rate"
STATED, TRUE = "Stated probability", "Share that is true"
LARGEST_LEVEL, BANDS = 0.2, 10


def qq_curve(rows: pd.DataFrame) -> pd.DataFrame:
    """Of the p-values of pairs without an effect."""
    levels, shares = _null_distribution(rows)
    expected = -np.log10(shares)
    return pd.DataFrame({EXPECTED: expected, OBSERVED: -np.log10(levels), "nominal": expected})


def level_curve(rows: pd.DataFrame) -> pd.DataFrame:
    """The type I error at each level, and not at 0.05 alone."""
    levels, shares = _null_distribution(rows)
    curve = pd.DataFrame({LEVEL: levels, REJECTED: shares, "nominal": levels})
    return curve[levels <= LARGEST_LEVEL]


def fdr_curve(rows: pd.DataFrame) -> pd.DataFrame:
    """From p-values if the method has them, and otherwise from its probabilities."""
    rows = rows[rows["measure"] == ("fdr" if "fdr" in {*rows["measure"]} else "expected_fdr")]
    realised = rows["false"] / (rows["true"] + rows["false"])
    nominal = rows["value"]
    return pd.DataFrame({NOMINAL_FDR: nominal, REALISED_FDR: realised, "nominal": nominal})


def probability_curve(rows: pd.DataFrame) -> pd.DataFrame:
    """In bands of probability, with the binomial standard error."""
    rows = rows[rows["measure"] == "probability"]
    pairs = rows["true"] + rows["false"]
    parts = pd.DataFrame({"pairs": pairs, "true": rows["true"], "stated": pairs * rows["value"]})
    sums = parts.groupby(np.floor(rows["value"] * BANDS)).sum()
    stated, true = sums["stated"] / sums["pairs"], sums["true"] / sums["pairs"]
    se = np.sqrt(true * (1 - true) / sums["pairs"])
    return pd.DataFrame({STATED: stated, TRUE: true, "se": se, "nominal": stated})


def _null_distribution(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each bin's largest p-value, and the share of the null p-values that are no larger."""
    rows = rows[(rows["measure"] == "p") & (rows["false"] > 0)].sort_values("value")
    counts = rows["false"].to_numpy()
    return rows["value"].to_numpy(), counts.cumsum() / max(counts.sum(), 1)
