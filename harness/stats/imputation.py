"""Fill in missing values, with means or by chained equations."""

import numpy as np

ROUNDS = 5  # as in R's mice
MOST_PREDICTORS = 25


def mean_filled(variables: np.ndarray) -> np.ndarray:
    """Each row's gaps hold its mean. A constant row stays exactly constant."""
    missing = np.isnan(variables)
    if not missing.any():
        return variables
    filled = np.where(missing, 0, variables)
    means = filled.sum(axis=1) / np.maximum((~missing).sum(axis=1), 1)
    means = np.fmax(means, np.fmin.reduce(variables, axis=1))
    means = np.fmin(means, np.fmax.reduce(variables, axis=1))
    np.copyto(filled, means[:, None], where=missing)
    return filled


def imputed(variables: np.ndarray) -> np.ndarray:
    """Each gap is drawn from a Bayesian regression on the other rows, with a fixed seed.

    A draw keeps the residual variance, where a prediction would inflate the correlations.
    """
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401
    from sklearn.impute import IterativeImputer

    lowest = np.nanmin(variables, axis=1, keepdims=True)
    varying = np.nanmax(variables, axis=1) > lowest[:, 0]
    filled = np.where(np.isnan(variables), lowest, variables)
    values = variables[varying].T
    mean, sd = np.nanmean(values, axis=0), np.nanstd(values, axis=0)
    if values.size:
        imputer = IterativeImputer(
            sample_posterior=True,
            max_iter=ROUNDS,
            n_nearest_features=MOST_PREDICTORS,
            skip_complete=True,
            random_state=0,
        )
        draws = imputer.fit_transform((values - mean) / sd) * sd + mean
        filled[varying] = np.where(np.isnan(values), draws, values).T
    return filled


def centred_in(variables: np.ndarray, samples: np.ndarray | slice) -> np.ndarray:
    """Each row less its mean in these samples. A missing value becomes zero."""
    missing = np.isnan(variables)
    if not missing.any():
        return np.asarray(variables - variables[:, samples].mean(axis=1, keepdims=True))
    values = np.where(missing, 0, variables)
    called = np.maximum((~missing[:, samples]).sum(axis=1, dtype=values.dtype), 1)
    values -= (values[:, samples].sum(axis=1) / called)[:, None]
    values[missing] = 0
    return values
