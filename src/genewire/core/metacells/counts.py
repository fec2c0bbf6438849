"""Passes over a count matrix, one block of cells at a time."""

from collections.abc import Iterator

import numba
import numpy as np
from scipy import sparse

from genewire.core.errors import InputError
from genewire.core.expression import TARGET_SUM, Expression, are_counts, log_normalised
from genewire.core.parallel import progress
from genewire.core.spectral import random_start, top_eigenpairs
from genewire.core.tiles import gram

_FITTED_CELLS = 10_000
_FITTED_GENES = 2_000


def principal_components(
    counts: Expression, name_order: np.ndarray, n_pcs: int, rng: np.random.Generator
) -> np.ndarray:
    """Place every cell on the main axes of log-normalised expression.

    The axes are those of the most variable genes in a random sample of the cells.
    """
    n_cells = counts.shape[0]
    chosen = np.sort(rng.choice(n_cells, min(n_cells, _FITTED_CELLS), replace=False))
    sample = sparse.vstack([log_normalised(block) for _, block in _blocks(counts.take(chosen))])
    means = sample.sum(axis=0) / len(chosen)
    variances = sample.power(2).sum(axis=0) / len(chosen) - means**2
    genes = name_order[np.argsort(-variances[name_order], kind="stable")[:_FITTED_GENES]]
    if variances[genes[0]] < 1e-10:
        raise InputError("All cells have the same profile, so none has nearer neighbours.")
    centred = sample[:, genes].toarray()
    centred -= means[genes]
    start = random_start(np.arange(len(genes)), n_pcs, np.float64)
    axes = top_eigenpairs(gram(centred.T).dot, start, min(n_pcs, len(genes)), 1e-4).vectors
    loadings = np.zeros((counts.shape[1], axes.shape[1]))
    loadings[genes] = axes
    if len(chosen) == n_cells:
        return centred @ axes
    del sample, centred
    coordinates, centre = np.empty((n_cells, axes.shape[1])), means @ loadings
    for part, block in _blocks(counts, "Principal components"):
        coordinates[part] = log_normalised(block) @ loadings - centre
    return coordinates


def sum_members(counts: Expression, membership: sparse.csr_array) -> np.ndarray:
    """Return the summed counts of each metacell's cells."""
    by_cell = membership.T.tocsr()
    used = np.flatnonzero(np.diff(by_cell.indptr))
    sums = np.zeros((membership.shape[0], counts.shape[1]), np.int64)
    for part, block in _blocks(counts.take(used), "Metacells"):
        homes = by_cell[used[part]]
        _add_cells(sums, homes.indptr, homes.indices, block.indptr, block.indices, block.data)
    return sums.astype(np.int32) if sums.max() < 2**31 else sums


def log_normalise(sums: np.ndarray) -> np.ndarray:
    """Return log(1 + counts per 10,000), in single precision."""
    scale = TARGET_SUM / sums.sum(axis=1, keepdims=True).clip(min=1)
    values = np.multiply(sums, scale, dtype=np.float32)
    return np.log1p(values, out=values)


def _blocks(
    counts: Expression, label: str | None = None
) -> Iterator[tuple[slice, sparse.csr_array]]:
    """Yield checked blocks in one form, so that the result does not depend on the storage."""
    for part, block in progress(counts.blocks(), label):
        block = sparse.csr_array(block)
        if not are_counts(block.data):
            first, last = counts.rows[part][[0, -1]]
            raise InputError(
                f"Rows {first:,} to {last:,} hold values that are not raw counts (whole numbers, "
                "none negative or missing). Remove those cells, or pass a layer= of counts."
            )
        values = block.data.astype(np.float64)
        yield part, sparse.csr_array((values, block.indices, block.indptr), block.shape)


@numba.njit(cache=True, nogil=True)
def _add_cells(
    sums: np.ndarray,
    home_starts: np.ndarray,
    homes: np.ndarray,
    starts: np.ndarray,
    genes: np.ndarray,
    values: np.ndarray,
) -> None:
    for cell in range(len(starts) - 1):
        for home in homes[home_starts[cell] : home_starts[cell + 1]]:
            for at in range(starts[cell], starts[cell + 1]):
                sums[home, genes[at]] += np.int64(values[at])
