"""P-values from permutations, and their adjustment."""

import numpy as np


def adjust(pvalues: np.ndarray, n_tests: int | None = None) -> np.ndarray:
    """Return Benjamini-Hochberg adjusted p-values. NaN stays NaN and is not counted.

    `n_tests` is the full number of tests, where only the smallest p-values are given.
    """
    pvalues = np.asarray(pvalues, float)
    order = np.argsort(pvalues)[: np.count_nonzero(~np.isnan(pvalues))]
    scaled = pvalues[order] * (n_tests or len(order)) / np.arange(1, len(order) + 1)
    adjusted = np.full(len(pvalues), np.nan)
    adjusted[order] = np.minimum(np.minimum.accumulate(scaled[::-1])[::-1], 1)
    return adjusted


def tail_share(observed: np.ndarray, null: np.ndarray) -> np.ndarray:
    """Return (1 + null values at least as large) / (1 + null values), pooling all of `null`."""
    pool = np.sort(null, axis=None)
    return (1 + len(pool) - np.searchsorted(pool, observed)) / (1 + len(pool))


def standardise(statistics: np.ndarray) -> np.ndarray:
    """Turn each row of a splits x features table into z-scores against all the other rows."""
    n = len(statistics)
    centred = statistics - statistics.mean(axis=0, dtype=np.float64)
    squares = (centred**2).sum(axis=0)
    others = np.maximum(squares - centred**2 * n / (n - 1), 1e-12 * squares) / (n - 2)
    spread = np.sqrt(others)
    return np.divide(centred * n / (n - 1), spread, out=np.zeros_like(centred), where=spread > 0)


def level_splits(scores: np.ndarray) -> np.ndarray:
    """Rescale each row of a splits x features table of -log p to one typical level.

    Features are correlated, so chance raises or lowers all of a split's scores together (Efron
    2007). Only as much is taken out as chance explains: a change in most features remains.
    """
    levels = np.quantile(scores, 0.75, axis=1)
    low, typical, high = np.quantile(levels, [0.02, 0.5, 0.98], method="nearest")
    ordered = np.sort(levels)
    low, high = max(low, ordered[1]), min(high, ordered[-2])  # no one split sets its own bound
    return scores * (typical / np.clip(levels, low, high))[:, None] if low > 0 else scores
