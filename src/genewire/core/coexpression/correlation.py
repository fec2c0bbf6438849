"""Correlation between genes: Pearson, Spearman and biweight midcorrelation."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from genewire.core.coexpression.pairwise import ROUNDING, pairwise_correlation
from genewire.core.errors import InputError, preview
from genewire.core.expression import Expression
from genewire.core.groups import MIN_OBSERVATIONS
from genewire.core.memory import require_memory, require_square
from genewire.core.network import DenseNetwork, FactoredNetwork, Link, Network
from genewire.core.parallel import slices, thread_map
from genewire.core.tiles import TILE, Tile, dot_rows, upper_tiles

METHODS = ("pearson", "spearman", "bicor")


class Correlation(NamedTuple):
    """Correlations as a network with a zero diagonal, and the genes that do not vary."""

    network: Network
    constant: np.ndarray


def correlate(expression: Expression, genes: pd.Index, method: str) -> Correlation:
    """Correlate the columns, in whichever of the factored and dense forms is smaller."""
    if expression.shape[0] > expression.shape[1]:
        require_square(len(genes), 8, "A correlation matrix")
        pearson = method == "pearson"
        products = _stream_pearson(expression) if pearson else _stream_robust(expression, method)
        if products is not None:
            return _from_products(products, genes)
    values = expression.to_numpy()
    if (infinite := np.isinf(values).any(axis=0)).any():
        raise InputError(
            f"These genes have infinite values: {preview(genes[infinite])}. "
            "Take logarithms with log1p, or set those values to NaN."
        )
    if (absent := np.isnan(values)).any():
        require_square(len(genes), 8, "Correlation with missing values")
        n_seen = len(values) - absent.sum(axis=0)
        means = np.nansum(values, axis=0) / np.maximum(n_seen, 1)
        centred = unit_factor(np.where(absent, means, values)) * ~absent.T
        constant = ~centred.any(axis=1) | (n_seen < MIN_OBSERVATIONS)
        centred[constant] = 0
        matrix = pairwise_correlation(values.T, centred, method)
        return Correlation(DenseNetwork(matrix, genes), constant)
    factor = unit_factor(values, method)
    return Correlation(
        FactoredNetwork(factor, genes, Link()), np.count_nonzero(factor, axis=1) == 0
    )


def unit_factor(values: np.ndarray, method: str = "pearson") -> np.ndarray:
    """Turn complete samples x genes values into rows whose products are the correlations."""
    rows = np.array(values.T, np.float64, order="C")
    varies = np.ptp(rows, axis=1) > ROUNDING * np.abs(rows).max(axis=1)
    if method == "spearman":
        from scipy.stats import rankdata

        rows = rankdata(rows, axis=1)
    rows = _biweighted(rows) if method == "bicor" else rows - rows.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.divide(rows, lengths, out=np.zeros_like(rows), where=varies[:, None])


def _biweighted(rows: np.ndarray) -> np.ndarray:
    """Down-weight outliers. A gene with no spread round its median falls back on Pearson."""
    centred = rows - np.median(rows, axis=1, keepdims=True)
    spread = 9 * np.median(np.abs(centred), axis=1, keepdims=True)
    weights = np.maximum(1 - (centred / np.where(spread > 0, spread, np.inf)) ** 2, 0) ** 2
    return np.where(spread > 0, centred * weights, rows - rows.mean(axis=1, keepdims=True))


def _stream_pearson(expression: Expression) -> np.ndarray | None:
    """Return the centred cross-products, from one pass. None if a value is not finite."""
    n_rows, n_genes = expression.shape
    products, (origin, sums) = np.zeros((n_genes, n_genes)), np.zeros((2, n_genes))
    low, high = np.full(n_genes, np.inf), np.full(n_genes, -np.inf)
    for rows, block in expression.dense_blocks():
        low, high = np.minimum(low, block.min(axis=0)), np.maximum(high, block.max(axis=0))
        if not (np.isfinite(low) & np.isfinite(high)).all():
            return None
        if not rows.start:
            origin = block.mean(axis=0)  # near the mean of all rows, so the sums do not cancel
        block -= origin
        sums += block.sum(axis=0)
        _add_products(products, block)
    for rows in slices(n_genes, TILE):
        products[rows] -= np.outer(sums[rows], sums / n_rows)
    constant = high - low <= ROUNDING * np.maximum(high, -low)
    products[constant, constant] = 0
    return products


def _stream_robust(expression: Expression, method: str) -> np.ndarray | None:
    """Return the cross-products of `unit_factor`'s rows. None if a value is not finite.

    Ranks and medians need a gene's values all at once, so the non-zero ones are held in memory.
    All zeros of a gene get one score, which is taken out to keep the matrix sparse.
    """
    matrix = _nonzero_by_gene(expression, method)
    if not np.isfinite(matrix.data).all():
        return None
    n_rows, n_genes = matrix.shape
    zero_scores = np.zeros(n_genes)

    def score(genes: slice) -> None:
        values = matrix[:, genes].toarray(order="F")
        scores, zero = unit_factor(values, method), values.T == 0
        zero_scores[genes] = scores[np.arange(len(scores)), zero.argmax(axis=1)]
        scores -= zero_scores[genes, None]
        matrix.data[matrix.indptr[genes.start] : matrix.indptr[genes.stop]] = scores[~zero]

    thread_map(score, slices(n_genes, max(1, 2**19 // n_rows)))
    products = np.zeros((n_genes, n_genes))
    for _, block in Expression.of(matrix).dense_blocks():
        _add_products(products, np.add(block, zero_scores, out=block))
    return products


def _nonzero_by_gene(expression: Expression, method: str) -> sparse.csc_array:
    n_rows, n_genes = expression.shape
    parts, held = [], 0
    for rows, block in expression.blocks():
        parts.append(sparse.csr_array(block, dtype=np.float64, copy=True))
        held += parts[-1].nnz
        require_memory(
            12.0 * held * (2 * n_rows / rows.stop - 1),  # projected, so that a refusal is quick
            f"The {method} correlation of {n_rows:,} rows x {n_genes:,} genes",
            'Use method="pearson", fewer genes with mask_var=, or pp.metacells.',
        )
    stacked = sparse.vstack(parts, format="csr")
    parts.clear()
    matrix = stacked.tocsc()
    matrix.eliminate_zeros()
    return matrix


def _add_products(products: np.ndarray, block: np.ndarray) -> None:
    """Add `B'B` to the tiles on and above the diagonal."""

    def add(tile: Tile) -> None:
        products[tile] += dot_rows(block.T[tile[0]], block.T[tile[1]])

    thread_map(add, upper_tiles(len(products)))


def _from_products(products: np.ndarray, genes: pd.Index) -> Correlation:
    """Scale the upper triangle to correlations and mirror it, in place."""
    lengths = np.sqrt(products.diagonal())
    scale = 1 / np.where(lengths > 0, lengths, np.inf)

    def finish(tile: Tile) -> None:
        rows, cols = tile
        values = np.clip(products[tile] * np.outer(scale[rows], scale[cols]), -1, 1)
        if rows == cols:
            values = np.triu(values, 1) + np.triu(values, 1).T
        products[rows, cols], products[cols, rows] = values, values.T

    thread_map(finish, upper_tiles(len(genes)))
    return Correlation(DenseNetwork(products, genes), lengths == 0)
