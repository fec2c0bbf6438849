"""Symmetric matrices, built one tile of the upper triangle at a time."""

from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike

from genewire.core.parallel import slices, thread_map

TILE = 512

Tile = tuple[slice, slice]


def upper_tiles(n: int, size: int = TILE) -> list[Tile]:
    """Return the tiles on and above the diagonal of an `n` x `n` matrix."""
    parts = slices(n, size)
    return [(rows, cols) for at, rows in enumerate(parts) for cols in parts[at:]]


def fill_symmetric(
    n: int, block: Callable[[slice, slice], np.ndarray], dtype: DTypeLike, size: int = TILE
) -> np.ndarray:
    """Assemble an exactly symmetric matrix from `block(rows, cols)`, on all cores."""
    out = np.empty((n, n), dtype)

    def fill(tile: Tile) -> None:
        rows, cols = tile
        values = block(rows, cols)
        if rows == cols:
            values = np.where(np.tri(len(values), dtype=bool), values.T, values)
        out[rows, cols] = values
        out[cols, rows] = values.T

    thread_map(fill, upper_tiles(n, size))
    return out


def gram(rows: np.ndarray) -> np.ndarray:
    """Return `rows @ rows.T`.

    Use this for every large symmetric product: NumPy sends `X @ X.T` to a BLAS routine (syrk)
    that crashes the process on large inputs.
    """
    return fill_symmetric(len(rows), lambda a, b: dot_rows(rows[a], rows[b]), rows.dtype)


def dot_rows(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Return `left @ right.T` by the general product, even when the two are one array."""
    if left.shape == right.shape and left.ctypes.data == right.ctypes.data:
        right = right.copy()
    return left @ right.T
