"""Samples so unlike the rest of their group that they would set its correlations alone."""

import numpy as np
from scipy import linalg

# A sample may lie this many times as far from its fit as the median sample of its group.
_LIMIT = 1.5
# With few genes, or one strong module, chance goes further: this many standard deviations.
_CHANCE = 4.5
_ROUNDS = 5


def shrinkage(
    terms: np.ndarray, values: np.ndarray, groups: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Return the factor, mostly 1, that draws each row in to the limit.

    Permutations cannot excuse such a row: it also sets its group's mean and scale, which the
    other rows keep wherever they go. For that reason it seems closer at first, hence the rounds.
    """
    factors, members = np.ones(len(values)), groups == np.arange(groups.max() + 1)[:, None]
    for _ in range(_ROUNDS):
        distances = _distances(terms * factors[:, None], values * factors[:, None], members)
        usual = np.array([_median(distances[own], weights[own]) for own in members])
        ratios = distances / np.maximum(usual, 1e-3 * distances.mean())[groups]
        limit = max(_LIMIT, 1 + _CHANCE * 1.4826 * _median(np.abs(ratios - 1), weights))
        if not (beyond := ratios > 1.01 * limit).any():
            break
        factors[beyond] *= limit / ratios[beyond]
    return factors


def _median(values: np.ndarray, weights: np.ndarray) -> float:
    return np.quantile(values, 0.5, weights=weights, method="inverted_cdf")


def _distances(terms: np.ndarray, values: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Return the length of each row's studentised residuals, on its group's scale of each gene."""
    basis = linalg.orth(terms, 1e-6)
    squares = (values - basis @ (basis.T @ values)) ** 2
    scales = 1 / np.maximum(members @ squares, 1e-300)
    lengths = (squares @ scales.T)[members.T]
    return np.sqrt(lengths / np.maximum(1 - (basis**2).sum(axis=1), 1e-6))
