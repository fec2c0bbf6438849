"""Covariates that describe samples more than rows, such as batch or age."""

import numpy as np
from scipy import sparse


def are_traits(terms: np.ndarray, units: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Mark the terms that vary more between the units than within them."""
    means = unit_means(terms, units, weights)[units]
    between = means - weights @ terms / weights.sum()
    return weights @ between**2 > weights @ (terms - means) ** 2


def unit_means(terms: np.ndarray, units: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return units x terms: the weighted means of each unit's rows."""
    shares = weights / np.bincount(units, weights)[units]
    return sparse.csr_array((shares, (units, np.arange(len(units))))) @ terms


def lean_to_test(terms: np.ndarray, fixed: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Return how far the terms suggest the test side, beyond the fixed strata. Often all 0."""
    centred = terms - unit_means(terms, fixed, np.ones(len(fixed)))[fixed]
    centred = centred[:, np.abs(centred).max(axis=0, initial=0) > 1e-9]
    return centred @ np.linalg.lstsq(centred, test.astype(float))[0]
