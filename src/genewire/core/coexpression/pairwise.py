"""Correlation with missing values: each pair of genes over the samples that both have."""

import numba
import numpy as np
from scipy import sparse

from genewire.core.groups import MIN_OBSERVATIONS
from genewire.core.tiles import dot_rows, fill_symmetric

# A gene whose spread is below this share of its size differs only by rounding.
ROUNDING = 1e-12


def pairwise_correlation(rows: np.ndarray, centred: np.ndarray, method: str) -> np.ndarray:
    """Correlate genes x samples `rows`, which hold NaN. A pair that shares too little gets 0.

    `centred` is the same with each gene centred, of length 1 (0 if constant), and 0 for NaN.
    """
    if method == "pearson":
        matrix = _pearson(centred, sparse.csr_array(np.isnan(rows), dtype=np.float64))
    else:
        rows = np.ascontiguousarray(np.where(centred.any(axis=1, keepdims=True), rows, np.nan))
        order, ranked = np.argsort(rows, axis=1), method == "spearman"
        matrix = fill_symmetric(
            len(rows),
            lambda a, b: _rescored(rows[a], order[a], rows[b], order[b], ranked),
            np.float64,
            size=128,
        )
    np.fill_diagonal(matrix, 0)
    return matrix


def _pearson(centred: np.ndarray, absent: sparse.csr_array) -> np.ndarray:
    """Take what a partner lacks out of each gene's count, sum and sum of squares."""
    moments = np.stack([1 - absent.toarray().T, centred.T, centred.T**2], axis=1)
    totals = moments.sum(axis=0)

    def shared(genes: slice, partners: slice) -> np.ndarray:
        own = moments[:, :, genes]
        lacking = (absent[partners] @ own.reshape(len(own), -1)).reshape(-1, *own.shape[1:])
        return np.subtract(totals[:, genes], lacking, out=lacking)

    def block(a: slice, b: slice) -> np.ndarray:
        return _from_moments(dot_rows(centred[a], centred[b]), shared(a, b), shared(b, a))

    return fill_symmetric(len(centred), block, np.float64, size=128)


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _from_moments(products: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    for i in range(products.shape[0]):
        for j in range(products.shape[1]):
            n, sum_a, sum_b = second[i, 0, j], first[j, 1, i], second[i, 1, j]
            spread_a, spread_b = first[j, 2, i] - sum_a**2 / n, second[i, 2, j] - sum_b**2 / n
            known = n >= MIN_OBSERVATIONS and min(spread_a, spread_b) > ROUNDING
            r = (products[i, j] - sum_a * sum_b / n) / np.sqrt(spread_a * spread_b)
            products[i, j] = min(max(r, -1.0), 1.0) if known else 0.0
    return products


@numba.njit(cache=True, nogil=True)
def _rescored(
    a: np.ndarray, order_a: np.ndarray, b: np.ndarray, order_b: np.ndarray, ranked: bool
) -> np.ndarray:
    """Take ranks, or medians, afresh wherever a partner lacks some of a gene's samples."""
    n = a.shape[1]
    out, values, places = np.empty((len(a), len(b))), np.empty(n), np.empty(n, np.int64)
    own_a, fresh_a, fresh_b, own_b = np.empty(n), np.empty(n), np.empty(n), np.empty_like(b)
    gaps_b = np.empty(len(b), np.bool_)
    for j in range(len(b)):
        gaps_b[j] = _score(b[j], order_b[j], b[j], ranked, values, places, own_b[j]) < n
    for i in range(len(a)):
        gaps_a = _score(a[i], order_a[i], a[i], ranked, values, places, own_a) < n
        for j in range(len(b)):
            if gaps_b[j]:
                _score(a[i], order_a[i], b[j], ranked, values, places, fresh_a)
            if gaps_a:
                _score(b[j], order_b[j], a[i], ranked, values, places, fresh_b)
            out[i, j] = _cosine(fresh_a if gaps_b[j] else own_a, fresh_b if gaps_a else own_b[j])
    return out


@numba.njit(cache=True, nogil=True, fastmath=True)
def _cosine(a: np.ndarray, b: np.ndarray) -> float:
    ab = aa = bb = 0.0
    for k in range(len(a)):
        ab, aa, bb = ab + a[k] * b[k], aa + a[k] * a[k], bb + b[k] * b[k]
    return min(max(ab / np.sqrt(aa * bb), -1.0), 1.0) if aa * bb > 0 else 0.0


@numba.njit(cache=True, nogil=True)
def _score(
    row: np.ndarray,
    order: np.ndarray,
    partner: np.ndarray,
    ranked: bool,
    values: np.ndarray,
    places: np.ndarray,
    out: np.ndarray,
) -> int:
    """Write centred ranks or biweighted values for the shared samples, and count those."""
    n = 0
    for at in order:
        if not np.isnan(row[at] + partner[at]):
            values[n], places[n] = row[at], at
            n += 1
    out[:] = 0
    if n < MIN_OBSERVATIONS or values[0] == values[n - 1]:
        return n
    if ranked:
        start = 0
        for stop in range(1, n + 1):
            if stop == n or values[stop] != values[start]:
                for k in range(start, stop):
                    out[places[k]] = (start + stop - n) / 2
                start = stop
        return n
    centre = (values[(n - 1) // 2] + values[n // 2]) / 2
    spread = 4.5 * (_deviation(values, n, (n + 1) // 2) + _deviation(values, n, n // 2 + 1))
    centre, scale = (centre, 1 / spread) if spread > 0 else (values[:n].mean(), 0.0)
    for k in range(n):
        gap = values[k] - centre
        out[places[k]] = gap * max(1 - (gap * scale) ** 2, 0.0) ** 2
    return n


@numba.njit(cache=True, nogil=True)
def _deviation(values: np.ndarray, n: int, k: int) -> float:
    """Return the k-th smallest distance of `n` sorted values from their median."""
    centre = (values[(n - 1) // 2] + values[n // 2]) / 2
    low, high = 0, n - k
    while low < high:  # the k nearest values are neighbours, so search for where they start
        middle = (low + high) // 2
        if centre - values[middle] > values[middle + k] - centre:
            low = middle + 1
        else:
            high = middle
    return max(centre - values[low], values[low + k - 1] - centre)
