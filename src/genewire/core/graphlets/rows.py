"""Build a matrix of unknown density from its rows, without ever holding it twice."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numba
import numpy as np
from scipy import sparse

from genewire.core.memory import require_memory
from genewire.core.parallel import progress, slices, thread_map

# Writes the given rows into CSR buffers: (rows, row starts, columns, values).
RowWriter = Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray], None]
Piece = tuple[np.ndarray, np.ndarray, np.ndarray]  # values, columns, row starts

SMALLER_DENSE = 2 / 3  # a dense entry takes 8 bytes, a sparse one 12
_PIECE = 2**17
_PIECES_AT_ONCE = 16
_SAMPLE = 64


def balanced_slices(work: np.ndarray, size: float) -> list[slice]:
    """Cut the rows into runs of about `size` work each."""
    piece = (np.cumsum(work) - work) // size
    cuts = [0, *(np.flatnonzero(np.diff(piece)) + 1).tolist(), len(work)]
    return [slice(*ends) for ends in pairwise(cuts)]


def assemble(write: RowWriter, most: np.ndarray, what: str, dense_above: float) -> Any:
    """Return a square matrix, dense if its share of entries is above `dense_above`.

    `most` bounds the entries of each row. A sample of rows gives the density beforehand.
    """
    n = len(most)
    most = np.minimum(most, n).astype(np.int64)

    def piece(rows: np.ndarray) -> Piece:
        room = most[rows].sum() + 1
        starts = np.zeros(len(rows) + 1, np.int32)
        columns, values = np.empty(room, np.int32), np.empty(room)
        write(rows, starts, columns, values)
        return values[: starts[-1]], columns[: starts[-1]], starts

    # Rows are drawn in proportion to their bound, so that a few hubs cannot mislead.
    marks = (np.arange(_SAMPLE) + 0.5) * most.sum() / _SAMPLE
    sample = np.searchsorted(np.cumsum(most), marks)
    entries = most.sum() * np.mean(np.diff(piece(sample)[2]) / np.maximum(most[sample], 1))
    dense = entries > dense_above * n**2
    remedy = "Keep fewer edges with gw.pp.transform, or choose a rarer graphlet."
    require_memory(8 * n**2 if dense else 12 * entries, f"{what} of {n:,} nodes", remedy)

    parts = [np.arange(p.start, p.stop) for p in balanced_slices(most, max(_PIECE, 8 * n))]
    waves = progress([parts[wave] for wave in slices(len(parts), _PIECES_AT_ONCE)], what)
    if dense:
        matrix = np.empty((n, n))

        def fill(rows: np.ndarray) -> None:
            sparse.csr_array(piece(rows), (len(rows), n)).toarray(
                out=matrix[rows[0] : rows[-1] + 1]
            )

        for wave in waves:
            thread_map(fill, wave)
        return matrix

    room = int(min(1.5 * entries, most.sum()))  # pages that stay unwritten cost nothing
    values, columns = np.empty(room), np.empty(room, np.int32)
    ends = np.zeros(n + 1, np.int64)

    def place(job: tuple[np.ndarray, Piece]) -> None:
        rows, found = job
        span = slice(ends[rows[0]], ends[rows[-1] + 1])
        values[span], columns[span] = found[:2]

    for wave in waves:
        jobs = list(zip(wave, thread_map(piece, wave), strict=True))
        for rows, (_, _, starts) in jobs:
            ends[rows + 1] = ends[rows[0]] + starts[1:]
        if (used := ends[rows[-1] + 1]) > len(values):
            _resize(used, values, columns)
        thread_map(place, jobs)
    _resize(ends[-1], values, columns)
    ends = ends.astype(sparse.get_index_dtype(maxval=ends[-1]))
    return sparse.csr_array((values, columns, ends), (n, n))


def _resize(size: int, *arrays: np.ndarray) -> None:
    for array in arrays:
        array.resize(size, refcheck=False)  # in place, so without a second copy


@numba.njit(inline="always")
def visit(node: int, seen: np.ndarray, reached: np.ndarray, size: int) -> int:
    """Append a node to `reached` unless it was seen, without a branch. Return the new size."""
    reached[size] = node
    new = not seen[node]
    seen[node] = True
    return size + new


@numba.njit(cache=True, nogil=True)
def sort_reached(seen: np.ndarray, reached: np.ndarray, size: int) -> None:
    """Sort the nodes reached. Unless they are few, a scan of all nodes is the faster way."""
    if 64 * size < len(seen):
        reached[:size].sort()
    else:
        size = 0
        for node in range(len(seen)):
            reached[size] = node
            size += seen[node]
