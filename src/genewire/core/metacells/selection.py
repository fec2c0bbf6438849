"""Choose each metacell's cells as hdWGCNA does (Morabito et al. 2023)."""

import numpy as np
from scipy import sparse

from genewire.core.parallel import slices

_BATCH = 512


def choose_cells(
    points: np.ndarray, seeds: np.ndarray, k: int, max_shared: int, target: int
) -> np.ndarray:
    """Return the `k` cells of each metacell, seed first.

    Each seed in turn offers itself and its nearest cells. The offer is accepted if it shares at
    most `max_shared` cells with every metacell so far. Only the seeds visited need neighbours.

    If none may be shared, seeds choose among the unused cells. Otherwise the first metacell
    would take the central cells that every other neighbourhood includes.
    """
    chosen, free = np.empty((0, k), int), np.ones(len(points), bool)
    while len(seeds) and len(chosen) < target and free.sum() >= k:
        offers = _neighbourhoods(points, seeds[:_BATCH], np.flatnonzero(free), k)
        chosen = np.vstack([chosen, _accept(offers, chosen, len(points), max_shared)])
        if max_shared:
            seeds = seeds[_BATCH:]
        else:
            free[chosen] = False
            seeds = seeds[free[seeds]]
    return chosen[:target]


def membership(cells: np.ndarray, n_cells: int) -> sparse.csr_array:
    """Return the metacells x cells matrix with a 1 for each member."""
    starts = np.arange(0, cells.size + 1, cells.shape[1])
    ones = np.ones(cells.size, np.int32)
    return sparse.csr_array((ones, np.sort(cells).ravel(), starts), (len(cells), n_cells))


def neighbour_graph(points: np.ndarray, k: int) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Return distances to each point's `k` - 1 nearest, and weights: 1 if mutual, else 0.5."""
    everyone = np.arange(len(points))
    parts = [_neighbourhoods(points, everyone[p], everyone, k) for p in slices(len(points), 2**14)]
    links = membership(np.vstack(parts)[:, 1:], len(points)).astype(np.float32)
    distances = links.copy()
    ends = links.indices.reshape(len(points), -1).T
    distances.data[:] = np.ravel(
        [np.linalg.norm(points[end] - points, axis=1) for end in ends], "F"
    )
    return distances, (links + links.T) / 2


def _neighbourhoods(points: np.ndarray, seeds: np.ndarray, pool: np.ndarray, k: int) -> np.ndarray:
    """Return each seed and its `k` - 1 nearest in the pool, by exact Euclidean distance."""
    from sklearn.neighbors import NearestNeighbors

    search = NearestNeighbors(n_neighbors=k, algorithm="brute")
    search.fit(points if len(pool) == len(points) else points[pool])
    nearest = pool[search.kneighbors(points[seeds], return_distance=False)]
    # Among identical cells, a seed need not be its own nearest.
    others_first = np.argsort(nearest == seeds[:, None], axis=1, kind="stable")
    return np.column_stack([seeds, np.take_along_axis(nearest, others_first[:, :-1], axis=1)])


def _accept(offers: np.ndarray, chosen: np.ndarray, n_cells: int, max_shared: int) -> np.ndarray:
    shared = membership(offers, n_cells) @ membership(np.vstack([offers, chosen]), n_cells).T
    clashes = (shared > max_shared).toarray()
    refused, accepted = clashes[:, len(offers) :].any(axis=1), []
    for at in range(len(offers)):
        if not refused[at]:
            accepted.append(at)
            refused |= clashes[at, : len(offers)]
    return offers[accepted]
