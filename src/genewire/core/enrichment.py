"""Tests of gene sets that treat genes as independent draws.

A cluster or a set is an array of positions among the genes tested, which are the background.
"""

import math
import warnings
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numba
import numpy as np
import pandas as pd
from scipy import sparse, special

from genewire.core.errors import InputError
from genewire.core.memory import require_memory
from genewire.core.significance.pvalues import adjust

Sets = Sequence[np.ndarray]

DECOUPLER_METHODS = ("ulm", "mlm", "zscore", "waggr", "viper")

_PERMUTED_SIZES = 8
_SMALLEST_P = np.finfo(float).tiny


class OverRepresentation(NamedTuple):
    """Clusters x sets tables. `fold` is the overlap over its expectation."""

    overlap: np.ndarray
    fold: np.ndarray
    pval: np.ndarray
    padj: np.ndarray


def over_representation(
    clusters: Sets, members: Sets, n_genes: int, *, annotated_only: bool = False
) -> OverRepresentation:
    """Test every cluster against every set by the upper tail of the hypergeometric distribution.

    The correction runs over all pairs, those with no overlap included. With `annotated_only`,
    genes that are in no set leave the background and the clusters.

    >>> found = over_representation([np.array([0, 1])], [np.array([0, 1]), np.array([2])], 5)
    >>> found.pval.round(3).tolist()
    [[0.1, 1.0]]
    """
    what = f"Testing {len(clusters):,} clusters against {len(members):,} sets"
    require_memory(80.0 * len(clusters) * len(members), what, "Use fewer of either.")
    in_cluster, in_set = incidence(clusters, n_genes), incidence(members, n_genes)
    counted = in_set.sum(axis=0) > 0 if annotated_only else np.ones(n_genes, bool)
    total, drawn, marked = int(counted.sum()), in_cluster @ counted.astype(int), in_set.sum(axis=1)
    overlap = (in_cluster @ in_set.T).toarray()
    pval = _hypergeometric_tails(overlap, drawn, marked, _log_factorials(total))
    pval = pval.clip(_SMALLEST_P, 1)
    fold = overlap * total / np.outer(drawn, marked).clip(min=1)
    return OverRepresentation(overlap, fold, pval, adjust(pval.ravel()).reshape(pval.shape))


def incidence(sets: Sets, n_genes: int) -> sparse.csr_array:
    """Return the sets x genes matrix with a 1 for each member."""
    genes = np.concatenate([np.empty(0, int), *sets])
    starts = np.cumsum([0, *map(len, sets)])
    return sparse.csr_array((np.ones(len(genes), int), genes, starts), (len(sets), n_genes))


def rows_of(matrix: sparse.csr_array, genes: np.ndarray) -> list[np.ndarray]:
    """Undo `incidence`, for a matrix with a column for each of `genes`."""
    members = genes[matrix.indices]
    return [members[start:stop] for start, stop in pairwise(matrix.indptr.tolist())]


def shared_genes(cluster: np.ndarray, members: Sets, n_genes: int) -> list[np.ndarray]:
    """Return the genes that each set shares with a cluster, in the cluster's order."""
    shared = incidence(members, n_genes)[:, cluster].sorted_indices()
    return rows_of(shared, cluster)


def top_share_test(
    scores: np.ndarray, members: Sets, share: float, *, annotated_only: bool = False
) -> dict[str, Any]:
    """Test the best `share` of genes for over-representation.

    Genes tied with the last of them are taken too, unless theirs is the lowest score.
    """
    cutoff = np.sort(scores)[-max(round(share * len(scores)), 1)]
    top = np.flatnonzero((scores >= cutoff) & (scores > scores.min()))
    found = over_representation([top], members, len(scores), annotated_only=annotated_only)
    leading = shared_genes(top[np.argsort(-scores[top], kind="stable")], members, len(scores))
    return {"score": found.fold[0], "pval": found.pval[0], "leading": leading}


def preranked_test(
    scores: np.ndarray, members: Sets, n_permutations: int, seed: int
) -> dict[str, Any]:
    """Run unweighted preranked GSEA, asking only for the top of the ranking.

    The enrichment score is then a one-sided Kolmogorov-Smirnov statistic, whose p-value is exact.
    """
    n, sizes = len(scores), np.array([len(genes) for genes in members])
    depths = _depths(scores)
    peaks, leading = zip(*(_running_sum_peak(depths, genes) for genes in members), strict=True)
    readings, log_factorials = np.union1d(0, depths), _log_factorials(n)
    pval = [_peak_tail(*pair, readings, log_factorials) for pair in zip(peaks, sizes, strict=True)]
    es = np.array(peaks) / (sizes * (n - sizes))
    return {
        "score": es / _chance_scores(sizes, n, n_permutations, seed),
        "pval": np.clip(pval, _SMALLEST_P, 1),
        "es": es,
        "leading": list(leading),
    }


def decoupler_test(scores: np.ndarray, members: Sets, method: str) -> dict[str, Any]:
    """Score sets with one of decoupler's methods, and take the upper tail of its statistic.

    The methods expect centred, bell-shaped input, so they get the normal quantiles of the ranks.
    On skewed scores, one outlying gene would make each of its sets significant.
    """
    import decoupler
    from scipy import stats

    n, n_sets = len(scores), len(members)
    depths = _depths(scores)
    leading = [_running_sum_peak(depths, genes)[1] for genes in members]
    if scores.min() == scores.max():
        return {"score": np.zeros(n_sets), "pval": np.ones(n_sets), "leading": leading}
    require_memory(32.0 * n * n_sets, f"decoupler's {method}", 'Use fewer sets or method="gsea".')
    in_set = incidence(members, n)
    if method == "mlm":
        _require_separable(in_set)
    quantiles = special.ndtri((stats.rankdata(scores) - 0.5) / n)
    data = pd.DataFrame([quantiles - quantiles.mean()]).rename(columns=str)
    sources, targets = in_set.nonzero()
    net = pd.DataFrame({"source": sources.astype(str), "target": targets.astype(str)})
    # decoupler's own p-values are two-sided and already adjusted.
    found, _ = getattr(decoupler.mt, method)(data, net, tmin=1, empty=False)
    statistic = found.iloc[0][[str(at) for at in range(n_sets)]].to_numpy(float)
    freedom = {"ulm": n - 2, "mlm": n - n_sets - 1}.get(method, np.inf)
    pval = stats.t.sf(statistic, freedom).clip(_SMALLEST_P, 1)
    return {"score": statistic, "pval": pval, "leading": leading}


def _require_separable(in_set: sparse.csr_array) -> None:
    n_sets, n = in_set.shape
    if n_sets < n - 1:
        design = sparse.vstack([in_set, np.ones((1, n))])
        if np.linalg.matrix_rank((design @ design.T).toarray(), hermitian=True) > n_sets:
            return
    raise InputError(
        f"mlm fits all {n_sets:,} sets at once, but on these {n:,} genes some sets are "
        'combinations of others. Use fewer sets, or method="ulm".'
    )


def _depths(scores: np.ndarray) -> np.ndarray:
    """Count, for each gene, the genes that score at least as high."""
    return len(scores) - np.searchsorted(np.sort(scores), scores)


def _running_sum_peak(depths: np.ndarray, genes: np.ndarray) -> tuple[int, np.ndarray]:
    """Return the peak of GSEA's running sum, times hits x misses, and the genes up to it.

    The sum is read only at the end of a run of ties, so their order has no say.
    """
    genes = genes[np.argsort(depths[genes], kind="stable")]
    sums = np.arange(len(genes) + 1) * len(depths) - np.append(0, depths[genes]) * len(genes)
    return int(sums.max()), genes[: sums.argmax()]


def _chance_scores(sizes: np.ndarray, n: int, n_permutations: int, seed: int) -> np.ndarray:
    """Return the mean positive score of random sets, by which gseapy normalises.

    Without weights it depends on a set's size alone, alike for a set and its complement, and is
    nearly proportional to `scale`. So gseapy permutes a few sizes, and the rest are interpolated.
    """
    import gseapy

    def scale(size: np.ndarray) -> np.ndarray:
        return np.sqrt(1 / size + 1 / (n - size))

    sizes = np.minimum(sizes, n - sizes)
    grid = np.unique(np.geomspace(sizes.min(), sizes.max(), _PERMUTED_SIZES).round().astype(int))
    genes = [f"G{at}" for at in range(n)]
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # its use of pandas
        found = gseapy.prerank(
            pd.Series(np.arange(n, 0.0, -1), genes),
            {str(size): genes[:size] for size in grid},
            weight=0,
            min_size=1,
            max_size=n,
            permutation_num=n_permutations,
            seed=seed,
            no_plot=True,
        ).res2d.set_index("Term")
    means = (found["ES"] / found["NES"])[grid.astype(str)].to_numpy(float)
    return scale(sizes) * np.interp(sizes, grid, means / scale(grid))


def _log_factorials(n: int) -> np.ndarray:
    return special.gammaln(np.arange(1, n + 2))


@numba.njit(cache=True, nogil=True)
def _log_paths(hits: int, misses: int, log_factorials: np.ndarray) -> float:
    """Count the orders of `hits` and `misses`, as a logarithm."""
    return log_factorials[hits + misses] - log_factorials[hits] - log_factorials[misses]


@numba.njit(cache=True, nogil=True)
def _hypergeometric_tails(
    overlap: np.ndarray, drawn: np.ndarray, marked: np.ndarray, log_factorials: np.ndarray
) -> np.ndarray:
    """Sum the tails directly; SciPy's takes tens of microseconds for each."""
    total = len(log_factorials) - 1
    tails = np.ones(overlap.shape)
    for row, draws in enumerate(drawn):
        every_draw = _log_paths(draws, total - draws, log_factorials)
        for column, marks in enumerate(marked):
            if overlap[row, column] > max(0, draws + marks - total):
                tail = 0.0
                for hits in range(overlap[row, column], min(draws, marks) + 1):
                    ways = _log_paths(hits, marks - hits, log_factorials)
                    ways += _log_paths(draws - hits, total - marks - draws + hits, log_factorials)
                    tail += math.exp(ways - every_draw)
                tails[row, column] = tail
    return tails


@numba.njit(cache=True, nogil=True)
def _peak_tail(peak: int, size: int, readings: np.ndarray, log_factorials: np.ndarray) -> float:
    """Return the chance that a random set's running sum, read at these depths, reaches `peak`.

    A set is a path of hits and misses. It reaches the peak if it passes a corner: a number of hits
    with the most misses that they allow. Paths are counted by the first corner that they pass.
    """
    if peak == 0:
        return 1.0
    n = len(log_factorials) - 1
    misses = np.full(size + 1, -1)
    log_first = np.full(size + 1, -np.inf)  # paths to a corner that pass no earlier one
    every_path = _log_paths(size, n - size, log_factorials)
    tail, reading = 0.0, 0
    for hits in range(1, size + 1):
        while readings[reading + 1] * size <= hits * n - peak:
            reading += 1
        misses[hits] = max(misses[hits - 1], readings[reading] - hits)
        if misses[hits] < 0:
            continue
        arriving, fresh = _log_paths(hits, misses[hits], log_factorials), 1.0
        for before in range(1, hits):
            onward = _log_paths(hits - before, misses[hits] - misses[before], log_factorials)
            fresh -= math.exp(log_first[before] + onward - arriving)
        if fresh > 0:
            log_first[hits] = arriving + math.log(fresh)
            onward = _log_paths(size - hits, n - size - misses[hits], log_factorials)
            tail += math.exp(log_first[hits] + onward - every_path)
    return tail
