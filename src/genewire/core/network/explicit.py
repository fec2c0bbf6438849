"""Networks that hold their matrix."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike
from scipy import sparse

from genewire.core.memory import free_bytes
from genewire.core.network.base import ALL, Network, Positions
from genewire.core.parallel import slices, thread_map
from genewire.core.tiles import upper_tiles


def from_matrix(matrix: Any, nodes: pd.Index, *, directed: bool = False) -> Network:
    """Wrap a square dense or sparse matrix, without checks or copies."""
    form = SparseNetwork if sparse.issparse(matrix) else DenseNetwork
    return form(matrix, nodes, directed=directed)


def is_symmetric(matrix: Any) -> bool:
    """Whether a square matrix equals its transpose, up to rounding. NaN equals nothing."""

    def gap(upper: Any, lower: Any) -> tuple[float, float]:
        upper = upper.astype(np.result_type(upper.dtype, np.float32), copy=False)
        return abs(upper - lower.T).max(), max(upper.max(), -upper.min())

    if sparse.issparse(matrix):
        gaps = [gap(matrix, matrix)]
    else:
        tiles = upper_tiles(len(matrix), 256)
        gaps = thread_map(lambda tile: gap(matrix[tile], matrix[tile[::-1]]), tiles)
    largest_gap, largest_entry = np.max(gaps, axis=0)
    return bool(largest_gap <= 1e-6 * largest_entry)


class DenseNetwork(Network):
    """A network held as a NumPy array."""

    def __init__(self, matrix: np.ndarray, nodes: pd.Index, *, directed: bool = False):
        super().__init__(nodes, directed=directed)
        self.matrix = np.asarray(matrix)

    def block(
        self, rows: Positions, cols: Positions = ALL, dtype: DTypeLike = np.float64
    ) -> np.ndarray:
        return self.matrix[rows][:, cols].astype(dtype, copy=False)

    def dot(self, vectors: np.ndarray, *, transpose: bool = False) -> np.ndarray:
        matrix = self.matrix if transpose or not self.directed else self.matrix.T
        if matrix.dtype == vectors.dtype:
            return (vectors.T @ matrix).T  # BLAS is faster with the thin operand first
        parts = slices(len(self), 128)  # so that the matrix is never converted whole
        return np.vstack(thread_map(lambda p: matrix.T[p].astype(vectors.dtype) @ vectors, parts))

    def take(self, positions: np.ndarray) -> Network:
        matrix = self.matrix[np.ix_(positions, positions)]
        return DenseNetwork(matrix, self.nodes[positions], directed=self.directed)

    def for_products(self, dtype: DTypeLike) -> Network:
        if self.matrix.dtype == dtype or 2 * self.matrix.size * 4 > free_bytes():
            return self
        matrix = np.empty_like(self.matrix, dtype=dtype)
        thread_map(lambda p: np.copyto(matrix[p], self.matrix[p]), slices(len(self), 1024))
        return DenseNetwork(matrix, self.nodes, directed=self.directed)

    def _dense(self, dtype: DTypeLike) -> np.ndarray:
        return self.matrix.astype(dtype)


class SparseNetwork(Network):
    """A network held as a CSR array."""

    def __init__(self, matrix: Any, nodes: pd.Index, *, directed: bool = False):
        super().__init__(nodes, directed=directed)
        self.matrix = sparse.csr_array(matrix)

    def block(
        self, rows: Positions, cols: Positions = ALL, dtype: DTypeLike = np.float64
    ) -> np.ndarray:
        return self.matrix[rows][:, cols].astype(dtype).toarray()

    def dot(self, vectors: np.ndarray, *, transpose: bool = False) -> np.ndarray:
        matrix = self.matrix.T if transpose and self.directed else self.matrix
        return matrix.astype(vectors.dtype, copy=False) @ vectors

    def take(self, positions: np.ndarray) -> Network:
        matrix = self.matrix[positions][:, positions]
        return SparseNetwork(matrix, self.nodes[positions], directed=self.directed)

    def for_products(self, dtype: DTypeLike) -> Network:
        return SparseNetwork(self.matrix.astype(dtype), self.nodes, directed=self.directed)

    def diagonal(self) -> np.ndarray:
        return self.matrix.diagonal().astype(np.float64)

    def to_scipy(self) -> sparse.csr_array:
        matrix = self.matrix.astype(np.float64, copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return matrix

    def _dense(self, dtype: DTypeLike) -> np.ndarray:
        return self.matrix.astype(dtype).toarray()
