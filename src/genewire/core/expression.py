"""An expression matrix, read in blocks of rows wherever it lives."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from genewire.core.memory import require_memory
from genewire.core.parallel import slices

TARGET_SUM = 1e4

_BLOCK_ENTRIES = 2**24


@dataclass(frozen=True)
class Expression:
    """Chosen rows and columns of a matrix: in memory, backed by a file, or a Dask array.

    Attributes
    ----------
    matrix
        Observations x genes. It is never changed, and on disk only read by consecutive rows.
    rows
        The chosen rows, in rising order.
    columns
        The chosen columns, in any order.
    decode
        Changes each block of whole rows, before its columns are chosen.
    """

    matrix: Any
    rows: np.ndarray
    columns: np.ndarray
    decode: Callable[[Any], Any] | None = None

    @classmethod
    def of(cls, matrix: Any) -> Expression:
        """Choose the whole matrix."""
        if sparse.issparse(matrix):
            matrix = matrix.tocsr()
        return cls(matrix, np.arange(matrix.shape[0]), np.arange(matrix.shape[1]))

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of chosen rows and columns."""
        return len(self.rows), len(self.columns)

    def take(self, rows: Any = slice(None), columns: Any = slice(None)) -> Expression:
        """Narrow the choice by masks, or by positions (rising, for rows)."""
        return replace(self, rows=self.rows[rows], columns=self.columns[columns])

    def blocks(self) -> Iterator[tuple[slice, Any]]:
        """Yield positions among the chosen rows, and those rows as an array or CSR array.

        The cuts depend on the shape alone, so sums round alike in memory and from disk.
        """
        n_rows, n_columns = self.matrix.shape
        every_column = np.array_equal(self.columns, np.arange(n_columns))
        source: Any = _DaskRows(self.matrix) if hasattr(self.matrix, "compute") else self.matrix
        for span in slices(n_rows, max(2048, _BLOCK_ENTRIES // max(n_columns, 1))):
            part = slice(*np.searchsorted(self.rows, [span.start, span.stop]))
            if part.start == part.stop:
                continue
            # SciPy copies listed rows several times as fast as a slice of them.
            block = source[self.rows[part] if sparse.issparse(source) else span]
            block = _canonical(block)
            if part.stop - part.start < block.shape[0]:
                block = block[self.rows[part] - span.start]
            if self.decode:
                block = self.decode(block)
            yield part, block if every_column else block[:, self.columns]

    def dense_blocks(self) -> Iterator[tuple[slice, np.ndarray]]:
        """Yield the same blocks as new float64 arrays."""
        for part, block in self.blocks():
            yield part, (block.toarray() if sparse.issparse(block) else block).astype(np.float64)

    def to_numpy(self) -> np.ndarray:
        """Return the choice as one new float64 array, if it fits."""
        what = f"A dense matrix of {self.shape[0]:,} rows x {self.shape[1]:,} genes"
        remedy = "Choose fewer genes with mask_var=, or merge cells with pp.metacells."
        require_memory(8.0 * self.shape[0] * self.shape[1], what, remedy)
        out = np.empty(self.shape)
        for part, block in self.dense_blocks():
            out[part] = block
        return out

    def holds_counts(self) -> bool:
        """Whether the first block with any value holds only whole, non-negative numbers."""
        for _, block in self.blocks():
            values = block.data if sparse.issparse(block) else block
            if values.any():
                return are_counts(values)
        return True


class _DaskRows:
    """Rising spans of a Dask array. A chunk of whole rows is kept, as Dask would remake it."""

    def __init__(self, array: Any):
        self.array, self.start, self.stop = array, 0, 0
        self.held: Any = None
        self.chunk_ends = np.cumsum(array.chunks[0]) if len(array.chunks[1]) == 1 else None

    def __getitem__(self, span: slice) -> Any:
        if span.stop > self.stop:
            self.start, self.stop, self.held = span.start, span.stop, None
            if self.chunk_ends is not None:
                self.stop = int(self.chunk_ends[np.searchsorted(self.chunk_ends, span.stop)])
            self.held = self.array[self.start : self.stop].compute()
            self.held = self.held.tocsr() if sparse.issparse(self.held) else self.held
        return self.held[span.start - self.start : span.stop - self.start]


def _canonical(block: Any) -> Any:
    """Return a block in a form that SciPy and numba take, with each entry once."""
    if not sparse.issparse(block):
        block = np.asarray(block)
        return block.astype(np.float32) if block.dtype == np.float16 else block
    block = sparse.csr_array(block)
    block.sum_duplicates()
    return block


def log_normalised(block: sparse.csr_array) -> sparse.csr_array:
    """Turn a block of counts, held as floats, into log(1 + counts per 10,000), in place."""
    block.data *= np.repeat(TARGET_SUM / block.sum(axis=1).clip(min=1), np.diff(block.indptr))
    np.log1p(block.data, out=block.data)
    return block


def floor_share(values: np.ndarray) -> float:
    """Return the share of values that repeat their column's lowest, as zero counts do."""
    return float((values == values.min(axis=0)).mean() - 1 / len(values))


def are_counts(values: np.ndarray) -> bool:
    """Whether all values are whole, finite and not negative."""
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        return False
    whole = values.dtype.kind != "f" or (values == np.rint(values)).all()
    return bool(whole and values.min(initial=0) >= 0)
