"""How many edges to keep: the elbow of the prediction error, held to what beats noise."""

import numba
import numpy as np
from scipy.linalg import lapack

from genewire.core.elbow import find_elbow
from genewire.core.parallel import thread_map
from genewire.core.significance.pvalues import adjust, tail_share
from genewire.core.skeleton.overlap import Overlap
from genewire.core.skeleton.weights import to_weights
from genewire.core.tiles import dot_rows

RULES = ("auto", "elbow")

_FDR = 0.05
_MIN_SHUFFLED_PAIRS = 4000
# Stands in for a minimum-norm fit where neighbours are collinear or outnumber the samples.
_RIDGE = 1e-8


def edge_counts(n: int, total: int) -> np.ndarray:
    """Return the falling edge counts at which the error is taken: each 1% of pairs, and a tree."""
    counts = np.rint(np.linspace(0, n * (n - 1) // 2, 101)).astype(int)
    return np.unique(np.clip(counts, min(n - 1, total), total))[::-1]


def prediction_errors(scores: np.ndarray, order: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return the median error of regressing each z-scored gene on its neighbours, at each count.

    `scores` holds samples x genes z-scores. Constant genes take no part.
    """
    n = scores.shape[1]
    covariance = dot_rows(scores.T, scores.T) / (len(scores) - 1) + _RIDGE * np.eye(n)
    root = lapack.dtrtri(np.linalg.cholesky(covariance).T)[0]  # keeps the inverse definite
    needed = np.full((n, n), len(order) + 1)  # the count from which each pair is an edge
    first, second = np.divmod(order, n)
    needed[first, second] = needed[second, first] = np.arange(len(order), 0, -1)
    np.fill_diagonal(needed, len(order) + 2)
    neighbours = np.argsort(needed, axis=1).astype(np.uint32)
    precision, genes = dot_rows(root, root), np.array_split(np.arange(n), 1 + n // 64)
    errors = np.vstack(
        thread_map(lambda some: _nested_errors(covariance, precision, neighbours, some), genes)
    )
    at_counts = [
        errors[gene, np.searchsorted(needed[gene, neighbours[gene]], counts, "right")]
        for gene in np.flatnonzero(scores.any(axis=0))
    ]
    return np.median(at_counts, axis=0)


def pairs_above_noise(scores: np.ndarray, overlap: Overlap | None, rng: np.random.Generator) -> int:
    """Count the pairs that outweigh those of data shuffled gene by gene, at an FDR of 5%.

    `scores` holds the genes that vary, and `overlap` is None if the rows are independent.
    """
    pairs = np.triu_indices(scores.shape[1], 1)
    ordered = np.sort(scores, axis=0)  # so that the order of the rows has no say
    shuffles = range(min(-(-_MIN_SHUFFLED_PAIRS // len(pairs[0])), 200))
    if overlap is None:
        shuffled = (rng.permuted(ordered, axis=0) for _ in shuffles)
    else:
        scores = overlap.decorrelated(scores)
        shuffled = (overlap.decorrelated(overlap.shuffled(ordered, rng)) for _ in shuffles)
    noise = np.array([to_weights(copy)[pairs] for copy in shuffled])
    observed = np.sort(to_weights(scores)[pairs]) * (1 - 1e-9)  # ties are not above
    return int((adjust(tail_share(observed, noise)) <= _FDR).sum())


def elbow_of(rule: str, counts: np.ndarray, errors: np.ndarray) -> int:
    """Return where the error curve bends.

    With equal weights, as in the paper, the fit flips between the sharp bend near the tree and a
    slight one in the long, dense part. "auto" gives each doubling of the edges the same weight.
    """
    return find_elbow(-counts, errors, None if rule == "elbow" else 1 / counts)


def choose_count(
    rule: str, counts: np.ndarray, errors: np.ndarray, above_noise: int, n: int, n_samples: int
) -> tuple[int, str]:
    """Return the number of edges to keep among `n` varying genes, and what decided it.

    A gene with as many neighbours as samples is fitted exactly, so with no more samples than
    genes the elbow tells the number of samples. "auto" ignores it there.
    """
    elbow = int(counts[elbow_of(rule, counts, errors)])
    if rule == "elbow":
        return elbow, "elbow"
    if not above_noise:
        return n - 1, "no structure"
    most, reason = (elbow, "elbow") if n_samples > n else (n * (n - 1) // 4, "half")
    count, reason = (most, reason) if most <= above_noise else (above_noise, "noise floor")
    return (count, reason) if count >= n - 1 else (n - 1, "tree")


@numba.njit(cache=True, nogil=True)
def _nested_errors(
    covariance: np.ndarray, precision: np.ndarray, neighbours: np.ndarray, genes: np.ndarray
) -> np.ndarray:
    """Return each gene's error given its first 0, 1, ..., n - 1 neighbours.

    One Cholesky factor gives a whole series of nested regressions. Adding half the neighbours
    to none, and taking the other half from all, costs a quarter of one factor of full size.
    """
    n = len(covariance)
    errors, half = np.empty((len(genes), n)), (n - 1) // 2
    for at, gene in enumerate(genes):
        added = _residuals(covariance, neighbours[gene, :half].copy(), gene)
        taken = _residuals(precision, neighbours[gene, n - 2 : half : -1].copy(), gene)
        for k in range(n):
            errors[at, k] = added[k] if k <= half else 1 / taken[n - 1 - k]
    return errors


@numba.njit(cache=True, nogil=True)
def _residuals(matrix: np.ndarray, others: np.ndarray, gene: int) -> np.ndarray:
    """Return what is left of a diagonal entry as none, one, ..., all others are eliminated."""
    k = len(others)
    block = np.empty((k + 1, k + 1))
    for a in range(k):
        row = matrix[others[a]]
        for b in range(k):
            block[a, b] = row[others[b]]
        block[a, k] = block[k, a] = matrix[gene, others[a]]
    block[k, k] = matrix[gene, gene]
    last = np.linalg.cholesky(block.T)[k]
    left = np.zeros(k + 2)
    for a in range(k, -1, -1):
        left[a] = left[a + 1] + last[a] ** 2
    return left
