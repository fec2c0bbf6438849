"""Each sample's depth, and the genes that a gap in depth leaves untestable."""

import numpy as np

_ENOUGH_GENES = 100
_COUNTS_PER_POOL = 10
_LEAST_MEAN = 0.5


def size_factors(counts: np.ndarray) -> tuple[np.ndarray, str]:
    """Return the factors of samples x genes counts, and "ratio" or "pooled" for how they came.

    If too few genes are counted in every sample, genes are pooled. Skipping the zeros instead, as
    DESeq2's "poscounts" does, makes a shallow sample seem several times deeper than it is.
    """
    complete, expressed = counts.all(axis=0).sum(), counts.any(axis=0).sum()
    if complete >= min(_ENOUGH_GENES, expressed / 10):
        return _median_of_ratios(counts), "ratio"
    return _median_of_ratios(_pooled(counts)), "pooled"


def least_base_mean(factors: np.ndarray, design: np.ndarray, contrast: np.ndarray) -> float:
    """Return the mean normalised count below which depth would pass for a change, or 0.

    DESeq2 raises every fitted count to 0.5, so a rare gene seems higher in shallow samples, even
    with no counts there. That matters once it moves the Wald statistic by more than 1.
    """
    weights, logs = contrast @ np.linalg.pinv(design), np.log(factors)
    shift = weights @ logs * np.sqrt(_LEAST_MEAN) / np.linalg.norm(weights)
    if abs(shift) <= 1:
        return 0.0
    shallow_side = np.maximum(-np.sign(shift) * weights, 0)
    return float(_LEAST_MEAN / np.exp(np.average(logs, weights=shallow_side)))


def _median_of_ratios(counts: np.ndarray) -> np.ndarray:
    logs = np.log(counts[:, counts.all(axis=0)])
    return np.exp(np.median(logs - logs.mean(axis=0), axis=1))


def _pooled(counts: np.ndarray) -> np.ndarray:
    """Sum genes of like abundance into pools of like size. The last, of all genes, has no zero."""
    depths, totals = counts.sum(axis=1), counts.sum(axis=0)
    n_pools = np.clip(depths.min() // _COUNTS_PER_POOL, 1, _ENOUGH_GENES)
    order = np.argsort(-totals, kind="stable")
    before = np.cumsum(totals[order]) - totals[order]
    starts = np.unique(before * n_pools // totals.sum(), return_index=True)[1]
    return np.column_stack([np.add.reduceat(counts[:, order], starts, axis=1), depths])
