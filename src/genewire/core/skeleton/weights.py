"""Edge weights from expression: absolute correlation or mutual information."""

import numba
import numpy as np

from genewire.core.coexpression.correlation import unit_factor
from genewire.core.tiles import dot_rows

METHODS = ("pearson", "spearman", "mutual_information")

# An association below this is zero but for rounding, and so is no edge.
_ROUNDING = 1e-12


def to_scores(values: np.ndarray, method: str) -> np.ndarray:
    """Turn samples x genes values into z-scores, z-scored ranks or bins. Constants become 0."""
    if method != "mutual_information":
        return np.ascontiguousarray(unit_factor(values, method).T) * np.sqrt(len(values) - 1)
    from scipy.stats import rankdata

    # Ties share the bin of their lowest rank, so the zeros of sparse data are always bin 0.
    n_bins = int(np.clip(round(len(values) ** (1 / 3)), 2, 10))
    return ((rankdata(values, "min", axis=0) - 1) * n_bins // len(values)).astype(np.uint8)


def to_weights(scores: np.ndarray) -> np.ndarray:
    """Return the weights between the columns of scores, with a zero diagonal."""
    if scores.dtype == np.uint8:
        return _mutual_information(np.ascontiguousarray(scores.T), int(scores.max()) + 1)
    return absolute_cosines(dot_rows(scores.T, scores.T))


@numba.njit(cache=True, nogil=True)
def absolute_cosines(products: np.ndarray) -> np.ndarray:
    """Turn the cross-products of scores into weights."""
    n = len(products)
    scale, weights = np.zeros(n), np.zeros((n, n))
    for i in range(n):
        scale[i] = products[i, i] ** -0.5 if products[i, i] > _ROUNDING else 0.0
        for j in range(i):
            weight = abs(products[i, j]) * scale[i] * scale[j]
            weights[i, j] = weights[j, i] = weight if weight > _ROUNDING else 0.0
    return weights


@numba.njit(cache=True, nogil=True)
def _mutual_information(bins: np.ndarray, n_bins: int) -> np.ndarray:
    """Return H(i) + H(j) - H(i, j) in nats, from the counts of each pair of bins."""
    n, s = bins.shape
    surprise = np.zeros(s + 1)
    for count in range(1, s + 1):
        surprise[count] = -count / s * np.log(count / s)
    entropy, weights = np.zeros(n), np.zeros((n, n))
    counts = np.zeros(n_bins * n_bins, np.int64)
    for i in range(n):
        for j in range(i, -1, -1):
            for k in range(s):
                counts[bins[i, k] * n_bins + bins[j, k]] += 1
            joint = 0.0
            for cell in range(len(counts)):
                joint += surprise[counts[cell]]
                counts[cell] = 0
            if i == j:
                entropy[i] = joint
            elif entropy[i] + entropy[j] - joint > _ROUNDING:
                weights[i, j] = weights[j, i] = entropy[i] + entropy[j] - joint
    return weights
