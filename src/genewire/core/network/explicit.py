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

_STRIP_ENTRIES = 2**18


def from_matrix(matrix: Any, nodes: pd.Index, *, directed: bool = False) -> Network:
    """Wrap a square dense or sparse matrix, without checks or copies."""
    form = SparseNetwork if sparse.issparse(matrix) else DenseNetwork
    return form(matrix, nodes, directed=directed)


def is_symmetric(matrix: Any) -> bool:
    """Whether a square matrix equals its transpose, up to rounding. NaN equals nothing."""

    def gap(upper: Any, lower: Any) -> tuple[float, float]:
        precision = np.result_type(upper.dtype, np.float32)
        difference = upper.astype(precision, copy=False) - lower.T
        return max(difference.max(), -difference.min()), max(upper.max(), -float(upper.min()))

    if sparse.issparse(matrix):
        gaps = [gap(matrix, matrix)]
    else:
        # Copying a tile first brings it into the cache, where reading it transposed is cheap.
        tiles = upper_tiles(len(matrix), 360)
        gaps = thread_map(lambda at: gap(matrix[at].copy(), matrix[at[::-1]].copy()), tiles)
    largest_gap, largest_entry = np.max(gaps, axis=0)
    return bool(largest_gap <= 1e-5 * largest_entry)  # single precision, raised to a power


class DenseNetwork(Network):
    """A network held as a NumPy array."""

    def __init__(self, matrix: np.ndarray, nodes: pd.Index, *, directed: bool = False):
        super().__init__(nodes, directed=directed)
        self.matrix = np.asarray(matrix)

    def block(
        self, rows: Positions, cols: Positions = ALL, dtype: DTypeLike = np.float64
    ) -> np.ndarray:
        if isinstance(rows, np.ndarray) and isinstance(cols, np.ndarray):
            return self.matrix[np.ix_(rows, cols)].astype(dtype, copy=False)
        return self.matrix[rows, cols].astype(dtype, copy=False)

    def dot(self, vectors: np.ndarray, *, transpose: bool = False) -> np.ndarray:
        matrix = self.matrix if transpose or not self.directed else self.matrix.T
        if matrix.dtype == vectors.dtype:
            return (vectors.T @ matrix).T  # BLAS is faster with the thin operand first
        rows = matrix.T if self.directed else matrix
        parts = slices(len(self), 128)  # so that the matrix is never converted whole
        return np.vstack(thread_map(lambda p: rows[p].astype(vectors.dtype) @ vectors, parts))

    def take(self, positions: np.ndarray) -> Network:
        matrix = self.matrix[np.ix_(positions, positions)]
        return DenseNetwork(matrix, self.nodes[positions], directed=self.directed)

    def for_products(self, dtype: DTypeLike) -> Network:
        ready = self.matrix.dtype == dtype and self.matrix.flags.forc
        if ready or 2 * self.matrix.size * np.dtype(dtype).itemsize > free_bytes():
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
        self._strips: dict[bool, list[sparse.csr_array]] = {}

    def block(
        self, rows: Positions, cols: Positions = ALL, dtype: DTypeLike = np.float64
    ) -> np.ndarray:
        return self.matrix[rows][:, cols].astype(dtype).toarray()

    def dot(self, vectors: np.ndarray, *, transpose: bool = False) -> np.ndarray:
        transpose = transpose and self.directed
        if self._strips and vectors.dtype == self.matrix.dtype:
            vectors = np.ascontiguousarray(vectors)
            return np.vstack(thread_map(lambda strip: strip @ vectors, self._strips[transpose]))
        matrix = self.matrix.T if transpose else self.matrix
        return matrix.astype(vectors.dtype, copy=False) @ vectors

    def take(self, positions: np.ndarray) -> Network:
        matrix = self.matrix[positions][:, positions]
        return SparseNetwork(matrix, self.nodes[positions], directed=self.directed)

    def for_products(self, dtype: DTypeLike) -> Network:
        """Cut a large matrix into strips of rows, since SciPy multiplies on one core."""
        matrix = self.matrix.astype(dtype, copy=False)
        ready = SparseNetwork(matrix, self.nodes, directed=self.directed)
        if matrix.nnz > 2 * _STRIP_ENTRIES:
            parts = slices(len(self), max(1, len(self) * _STRIP_ENTRIES // matrix.nnz))
            sides = {False: matrix, True: matrix.T.tocsr()} if self.directed else {False: matrix}
            ready._strips = {side: [rows[p] for p in parts] for side, rows in sides.items()}
        return ready

    def diagonal(self) -> np.ndarray:
        return self.matrix.diagonal().astype(np.float64)

    def linked(self, among: np.ndarray) -> np.ndarray:
        edges = self.matrix != 0
        ends = np.diff(edges.indptr) + np.bincount(edges.indices, minlength=len(self))
        return among & (ends > 2 * edges.diagonal())

    def to_scipy(self) -> sparse.csr_array:
        matrix = self.matrix.astype(np.float64, copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return matrix

    def _dense(self, dtype: DTypeLike) -> np.ndarray:
        return self.matrix.astype(dtype).toarray()
