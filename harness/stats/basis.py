"""The space that some covariates span."""

import numpy as np


def centred_basis(covariates: np.ndarray) -> np.ndarray:
    """Orthonormal columns that span the centred covariates, whatever their units."""
    varying = covariates[:, np.ptp(covariates, axis=0) > 0] if covariates.size else covariates
    centred = varying - varying.mean(axis=0)
    vectors, sizes, _ = np.linalg.svd(centred / np.linalg.norm(centred, axis=0), False)
    return vectors[:, sizes > 1e-8]
