"""Fill in missing values by chained equations."""

import numpy as np

ROUNDS = 5  # as in R's mice
MOST_PREDICTORS = 25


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
