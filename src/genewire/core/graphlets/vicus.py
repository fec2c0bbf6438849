"""Vicus (Wang et al. 2017): label diffusion within each node's neighbourhood."""

from typing import Any

import numpy as np
from scipy import sparse

from genewire.core.errors import TooLargeError
from genewire.core.network import DenseNetwork, Network, SparseNetwork
from genewire.core.parallel import slices, thread_map

ALPHA = 0.9
NEIGHBOURS = 10
MAX_STEPS = 1e12


def local_diffusion(network: Network) -> sparse.csr_array:
    """Return B, whose row i predicts node i from its patch. Vicus is (I - B)'(I - B)."""
    explicit = isinstance(network, SparseNetwork | DenseNetwork)
    weights = network.matrix if explicit else network.to_numpy()  # type: ignore[attr-defined]
    patches = _strongest(network)
    sizes = np.diff(patches.indptr)
    if np.sum(sizes.astype(float) ** 3) > MAX_STEPS:
        raise TooLargeError(
            f"Vicus solves a system for each neighbourhood, and these have up to {sizes.max():,} "
            "nodes. Keep fewer edges with gw.pp.transform, or choose another operator."
        )

    def fill(centres: np.ndarray) -> None:
        entries = patches.indptr[centres, None] + np.arange(sizes[centres[0]])
        members = np.column_stack([centres, patches.indices[entries]])
        patches.data[entries] = _predictors(weights, members)

    alike = (np.flatnonzero(sizes == size) for size in np.unique(sizes[sizes > 0]))
    batch = 2**20 // (sizes.astype(np.int64) + 1) ** 2 + 1
    thread_map(fill, [same[p] for same in alike for p in slices(len(same), batch[same[0]])])
    return patches


def _strongest(network: Network) -> sparse.csr_array:
    """Keep each node's strongest neighbours and all that tie with them, so all if unweighted."""
    if isinstance(network, SparseNetwork):
        return _strongest_in(network.to_scipy(), 0)
    blocks = []
    for rows, block in network.row_blocks():
        place = max(len(network) - NEIGHBOURS - 1, 0)  # one more, which may be the node itself
        least = np.partition(block, place, axis=1)[:, place, None]
        blocks.append(_strongest_in(sparse.csr_array(block * (block >= least)), rows.start))
    return sparse.vstack(blocks, format="csr")


def _strongest_in(rows: sparse.csr_array, first: int) -> sparse.csr_array:
    row = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
    rows.data[row + first == rows.indices] = 0
    falling = rows.data[np.lexsort((-rows.data, row))]
    least = falling[np.minimum(rows.indptr[row] + NEIGHBOURS, rows.indptr[row + 1]) - 1]
    rows.data[rows.data < least] = 0
    rows.eliminate_zeros()
    return rows


def _predictors(weights: Any, members: np.ndarray) -> np.ndarray:
    """Return the rows of B for patches of one size, each listed with its centre first."""
    count, size = members.shape
    rows, cols = np.repeat(members, size), np.tile(members, size).ravel()
    steps = weights[rows, cols].reshape(count, size, size) * (1 - np.eye(size))
    steps /= steps.sum(axis=2, keepdims=True)
    visits = np.linalg.solve(np.eye(size) - ALPHA * steps.mT, np.eye(size, 1))[:, 1:, 0]
    return visits / visits.sum(axis=1, keepdims=True)
