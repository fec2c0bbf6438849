"""Shortest paths over edges of length 1/2 to 1, several times as fast as a heap finds them."""

import numba
import numpy as np
from scipy import sparse

# A path that is being extended lies in one of this many consecutive buckets.
_OPEN = 4


def path_lengths(lengths: sparse.csr_array, sources: np.ndarray) -> np.ndarray:
    """Return the distances from each source to all nodes."""
    offsets, targets = lengths.indptr.astype(np.int64), lengths.indices.astype(np.uint32)
    return _dial(offsets, targets, lengths.data, sources)


@numba.njit(cache=True, nogil=True)
def _dial(
    offsets: np.ndarray, targets: np.ndarray, lengths: np.ndarray, sources: np.ndarray
) -> np.ndarray:
    """Run Dijkstra with buckets as wide as the shortest edge: within one, order is immaterial."""
    n = len(offsets) - 1
    found = np.full((len(sources), n), np.inf)
    buckets, sizes = np.empty((_OPEN, n), np.int64), np.zeros(_OPEN, np.int64)
    for row in range(len(sources)):
        best, filed = found[row], np.full(n, -1)
        best[sources[row]] = filed[sources[row]] = level = 0
        buckets[0, 0], sizes[0] = sources[row], 1
        while sizes.any():
            for node in buckets[level % _OPEN, : sizes[level % _OPEN]]:
                if filed[node] != level:  # a shorter path has filed it anew
                    continue
                for edge in range(offsets[node], offsets[node + 1]):
                    target, length = targets[np.uint64(edge)], best[node] + lengths[np.uint64(edge)]
                    if length < best[target]:
                        best[target], due = length, int(2 * length)
                        if filed[target] != due:
                            filed[target] = due
                            buckets[due % _OPEN, sizes[due % _OPEN]] = target
                            sizes[due % _OPEN] += 1
            sizes[level % _OPEN] = 0
            level += 1
    return found
