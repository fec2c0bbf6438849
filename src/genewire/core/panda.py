"""PANDA (Glass et al. 2013): refine a TF x gene prior by passing messages between networks."""

from collections.abc import Callable

import numba
import numpy as np
from numpy.typing import DTypeLike

from genewire.core.errors import InputError
from genewire.core.network import Network
from genewire.core.parallel import progress, slices, thread_map
from genewire.core.tiles import TILE, Tile, dot_rows, upper_tiles


def panda(
    prior: np.ndarray,
    interactions: np.ndarray,
    correlation: Network,
    *,
    alpha: float = 0.1,
    tolerance: float = 1e-3,
    max_steps: int = 200,
    dtype: DTypeLike = np.float32,
) -> tuple[np.ndarray, int]:
    """Return the genes x TFs weights, and the number of steps taken.

    `prior` is genes x TFs, `interactions` is TFs x TFs and symmetric, and `correlation` has a
    zero diagonal.
    """

    def correlations(tile: Tile) -> np.ndarray:
        values = np.array(correlation.block(*tile))
        return values + np.eye(len(values)) if tile[0] == tile[1] else values

    weights = normalise(prior, dtype)
    cooperation = normalise(interactions, np.float64)
    tfs = _Similarity(len(interactions), lambda tile: cooperation[tile], dtype)
    genes = _Similarity(len(prior), _normalised_tiles(correlations, len(prior)), dtype)
    for step in progress(iter(range(max_steps)), "PANDA"):  # no total: most stop early
        move = genes.agreement(weights)
        move += tfs.agreement(weights.T).T
        move /= 2
        move -= weights
        weights += alpha * move
        change = np.abs(move, out=move).mean(dtype=np.float64)
        if change <= tolerance:
            return weights, step + 1
        if not np.isfinite(change):
            break
        growth = np.exp(min(2 * alpha * step, 100))
        tfs.update(weights.T, alpha, growth)
        genes.update(weights, alpha, growth)
    raise InputError(
        f"PANDA did not converge: after {step + 1} steps the mean change is {change:.2g}, above "
        f"{tolerance:g}. Raise max_steps, or check that the prior's TFs differ in their targets."
    )


def normalise(matrix: np.ndarray, dtype: DTypeLike) -> np.ndarray:
    """Add the z-scores within rows and within columns, over the square root of 2."""
    overall = matrix.mean(dtype=np.float64), matrix.std(dtype=np.float64, ddof=1)

    def moments(axis: int) -> tuple[np.ndarray, np.ndarray]:
        varies = np.ptp(matrix, axis) > 0  # a constant line is scored against the whole matrix
        own = matrix.mean(axis, np.float64), matrix.std(axis, np.float64)
        return np.where(varies, own[0], overall[0]), np.where(varies, own[1], overall[1])

    (row_mean, row_spread), by_column = moments(1), moments(0)
    out = np.empty(matrix.shape, dtype)
    for rows in slices(len(matrix), TILE):
        out[rows] = _z_scores(matrix[rows], (row_mean[rows], row_spread[rows]), by_column)
    return out


def _z_scores(values: np.ndarray, by_row: tuple, by_column: tuple) -> np.ndarray:
    within_rows = (values - by_row[0][:, None]) / by_row[1][:, None]
    return (within_rows + (values - by_column[0]) / by_column[1]) / np.sqrt(2)


def _normalised_tiles(block: Callable[[Tile], np.ndarray], n: int) -> Callable[[Tile], np.ndarray]:
    """Do as `normalise` does, for a correlation matrix that is read in tiles."""

    def sums(tile: Tile) -> list[np.ndarray]:
        values = block(tile)
        return [np.array([values.sum(axis), (values**2).sum(axis)]) for axis in (1, 0)]

    mean, square = _row_totals(sums, n) / n
    spread = np.sqrt(np.maximum(square - mean**2, 0))
    if spread.min() < 1e-6:
        raise InputError("All genes are perfectly correlated. Check the expression values.")
    return lambda tile: _z_scores(block(tile), *((mean[part], spread[part]) for part in tile))


def _tile_size(n: int) -> int:
    """Cut even a few hundred TFs into several tiles, so that the cores share them."""
    return int(np.clip(-(-n // 4), 32, TILE))


def _row_totals(sums: Callable[[Tile], list[np.ndarray]], n: int) -> np.ndarray:
    """Add up a symmetric matrix's row statistics from those of each tile's rows and columns."""
    tiles = upper_tiles(n, _tile_size(n))
    found = thread_map(sums, tiles)
    totals = np.zeros((len(found[0][0]), n))
    for (rows, cols), (by_row, by_column) in zip(tiles, found, strict=True):
        totals[:, rows] += by_row
        if rows != cols:
            totals[:, cols] += by_column
    return totals


class _Similarity:
    """A symmetric matrix, as the tiles of its upper triangle.

    The diagonal grows exponentially and would swamp single precision, so it is kept apart.
    """

    def __init__(self, n: int, block: Callable[[Tile], np.ndarray], dtype: DTypeLike):
        self.diagonal = np.empty(n)
        self.tiles: dict[tuple[int, int], np.ndarray] = {}

        def keep(tile: Tile) -> list[np.ndarray]:
            rows, cols = tile
            values = self.tiles[rows.start, cols.start] = np.array(block(tile), dtype, order="C")
            if rows == cols:
                self.diagonal[rows] = values.diagonal()
                np.fill_diagonal(values, 0)
            return [(values**2).sum(axis, np.float64)[None] for axis in (1, 0)]

        (self.squares,) = _row_totals(keep, n)

    def agreement(self, weights: np.ndarray) -> np.ndarray:
        """Return the similarity of each of this matrix's rows with each column of `weights`."""
        out = np.empty_like(weights)
        parts = slices(len(weights), _tile_size(len(weights)))
        lengths = np.einsum("ij,ij->j", weights, weights, dtype=np.float64)

        def fill(rows: slice) -> None:
            products = np.zeros(weights[rows].shape, weights.dtype)
            for cols in parts:
                upper = self.tiles.get((rows.start, cols.start))
                tile = self.tiles[cols.start, rows.start].T if upper is None else upper
                products += tile @ weights[cols]
            own = np.ascontiguousarray(weights[rows])
            out[rows] = _tanimoto(products, own, self.diagonal[rows], self.squares[rows], lengths)

        thread_map(fill, parts)
        return out

    def update(self, weights: np.ndarray, alpha: float, growth: float) -> None:
        """Move towards the similarities among the rows of `weights`."""
        n = len(weights)
        lengths = np.einsum("ij,ij->i", weights, weights, dtype=np.float64).astype(weights.dtype)

        def blend(tile: Tile) -> list[np.ndarray]:
            rows, cols = tile
            products = dot_rows(weights[rows], weights[cols])
            if rows == cols:
                np.fill_diagonal(products, 0)
            kept = self.tiles[rows.start, cols.start]
            return list(_blend(kept, products, lengths[rows], lengths[cols], alpha))

        total, square, self.squares = _row_totals(blend, n)
        spread = np.sqrt(np.maximum(square / (n - 1) - (total / (n - 1)) ** 2, 0))
        self.diagonal += alpha * (n * growth * spread - self.diagonal)


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _tanimoto(
    products: np.ndarray,
    weights: np.ndarray,
    diagonal: np.ndarray,
    squares: np.ndarray,
    lengths: np.ndarray,
) -> np.ndarray:
    """Add the diagonal's part to the products, and scale them, in place."""
    for i in range(products.shape[0]):
        own, length = diagonal[i], squares[i] + diagonal[i] ** 2 + 1e-30
        for j in range(products.shape[1]):
            product = products[i, j] + own * weights[i, j]
            products[i, j] = product / np.sqrt(length + lengths[j] - abs(product))
    return products


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _blend(
    kept: np.ndarray, products: np.ndarray, left: np.ndarray, right: np.ndarray, alpha: float
) -> tuple[np.ndarray, np.ndarray]:
    """Update a tile. Sum the similarities, their squares and the tile's squares, both ways."""
    number = kept.dtype.type
    by_row, by_column = np.zeros((3, len(left)), kept.dtype), np.zeros((3, len(right)), kept.dtype)
    totals, squares, kept_squares = by_column[0], by_column[1], by_column[2]
    rate = number(alpha)
    for i in range(len(left)):
        row, new, length = kept[i], products[i], left[i] + number(1e-30)
        for j in range(len(right)):
            new[j] /= np.sqrt(length + right[j] - abs(new[j]))
            row[j] += rate * (new[j] - row[j])
        total = square = kept_square = number(0)
        for j in range(len(right)):
            total, square = total + new[j], square + new[j] * new[j]
            kept_square += row[j] * row[j]
        for j in range(len(right)):
            totals[j] += new[j]
            squares[j] += new[j] * new[j]
            kept_squares[j] += row[j] * row[j]
        by_row[0, i], by_row[1, i], by_row[2, i] = total, square, kept_square
    return by_row, by_column
