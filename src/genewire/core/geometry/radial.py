"""Bands of similar hyperbolic radius, and the band whose springs resemble the whole network's."""

from typing import NamedTuple

import numba
import numpy as np

from genewire.core.elbow import find_elbow
from genewire.core.errors import InputError

MAX_CLUSTERS = 20


class Bands(NamedTuple):
    """Each node's band, 0 for the innermost, and the within sum of squares for k = 1, 2, ..."""

    labels: np.ndarray
    within: np.ndarray


def kmeans_1d(values: np.ndarray, n_clusters: int | None = None) -> Bands:
    """Find the best of all partitions, with `n_clusters` by the elbow if it is None.

    >>> kmeans_1d(np.array([9.0, 1.0, 1.2, 5.0]), 3).labels
    array([2, 0, 0, 1])
    """
    levels, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    if n_clusters is not None and n_clusters > len(levels):
        raise InputError(f"n_clusters is {n_clusters}, but there are only {len(levels)} radii.")
    levels = levels - values.mean()
    moments = np.pad(np.cumsum([counts * levels**p for p in range(3)], axis=1), ((0, 0), (1, 0)))
    most = min(len(levels), max(MAX_CLUSTERS, n_clusters or 0))
    within, starts = _partitions(moments, most)
    n_clusters = n_clusters or _elbow(within, len(values))
    labels, stop = np.empty(len(levels), int), len(levels)
    for band in reversed(range(n_clusters)):
        labels[starts[band, stop] : stop] = band
        stop = starts[band, stop]
    return Bands(labels[level], within)


def _elbow(within: np.ndarray, n: int) -> int:
    """Return the k at the foot of a cliff in the curve, or else at its bend."""
    within = within[: max(n // 4, 2)]  # the curve plunges as clusters shrink to single nodes
    # On a linear scale the first split dwarfs the rest, and the elbow is always 2 or 3.
    curve = np.log(np.maximum(within, 1e-6 * within[0] or 1))
    counts = np.arange(1, len(within) + 1)
    # Evenly spread values fall as 1 / k**2. Only separate bands fall much faster.
    excess = -np.diff(curve + 2 * np.log(counts))
    if excess.max(initial=0) > np.log(2):
        return int(counts[1 + excess.argmax()])
    return int(counts[find_elbow(counts, curve)])


@numba.njit(cache=True, nogil=True)
def _partitions(moments: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the least cost for each k, and where the last band of each prefix starts.

    That start never falls as the prefix grows, so prefixes solved earlier bound the search.
    """
    n = moments.shape[1] - 1
    costs, starts = np.full((most + 1, n + 1), np.inf), np.zeros((most, n + 1), np.int64)
    costs[0, 0] = 0
    for band in range(most):
        stride = 1 << int(np.log2(n))
        while stride:
            for stop in range(stride, n + 1, 2 * stride):
                high = starts[band, stop + stride] if stop + stride <= n else n
                for start in range(starts[band, stop - stride], min(high + 1, stop)):
                    count = moments[0, stop] - moments[0, start]
                    total = moments[1, stop] - moments[1, start]
                    cost = max(moments[2, stop] - moments[2, start] - total * total / count, 0)
                    if costs[band, start] + cost <= costs[band + 1, stop]:
                        costs[band + 1, stop], starts[band, stop] = costs[band, start] + cost, start
            stride //= 2
    return costs[1:, n].copy(), starts


def stiffness_mismatch(band_of_edge: np.ndarray, stiffness: np.ndarray, n_bands: int) -> np.ndarray:
    """Return the Wasserstein distance from each band's springs to all. NaN if it has none."""
    from scipy.stats import wasserstein_distance

    inside = (stiffness[band_of_edge == band] for band in range(n_bands))
    return np.array([wasserstein_distance(k, stiffness) if len(k) else np.nan for k in inside])


def driver_scores(labels: np.ndarray, radii: np.ndarray, mismatch: np.ndarray) -> np.ndarray:
    """Rank by how well a node's band matches, then from the centre out. Ties favour inner bands."""
    place = np.argsort(np.argsort(mismatch.round(9), kind="stable"))
    return (len(place) - 1 - place)[labels] + 1 / (1 + radii)


def explained_share(values: np.ndarray, labels: np.ndarray) -> float:
    """Return the between-cluster share of the sum of squares."""
    codes = np.unique(labels, return_inverse=True)[1]
    means = np.bincount(codes, values) / np.bincount(codes)
    return float(np.var(means[codes]) / (np.var(values) or 1))
