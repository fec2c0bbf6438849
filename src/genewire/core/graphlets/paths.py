"""k-path adjacency (Estrada 2012): the pairs whose shortest path has exactly k edges."""

import numba
import numpy as np

from genewire.core.graphlets.rows import SMALLER_DENSE, assemble, sort_reached, visit
from genewire.core.graphlets.simple import SimpleGraph
from genewire.core.network import Network, from_matrix


def path_adjacency(graph: SimpleGraph, length: int, dense_above: float = SMALLER_DENSE) -> Network:
    """Return 1 for the pairs at distance `length`, and 0 for the others."""
    lists, walks = graph.lists, np.ones(len(graph))
    for _ in range(length):
        walks = graph.matrix @ walks

    def write(*buffers: np.ndarray) -> None:
        _write_rows(*lists, length, *buffers)

    return from_matrix(assemble(write, walks, f"{length}-path adjacency", dense_above), graph.nodes)


@numba.njit(cache=True, nogil=True)
def _write_rows(
    starts: np.ndarray,
    neighbours: np.ndarray,
    length: int,
    rows: np.ndarray,
    row_starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
) -> None:
    n = len(starts) - 1
    seen, reached = np.zeros(n, np.bool_), np.empty(n + 1, np.uint32)
    for row, u in enumerate(rows):
        nearer, size = 0, visit(u, seen, reached, 0)
        for _ in range(length):
            frontier, nearer = reached[nearer:size], size
            for w in frontier:
                if size == n:
                    break
                for at in range(starts[w], starts[w + 1]):
                    size = visit(neighbours[at], seen, reached, size)
        for w in reached[:nearer]:
            seen[w] = False
        sort_reached(seen, reached[nearer:], size - nearer)
        written = row_starts[row]
        for w in reached[nearer:size]:
            columns[written], values[written], seen[w] = w, 1, False
            written += 1
        row_starts[row + 1] = written
