"""Graphlet adjacency: how many induced copies of a graphlet hold both nodes of each pair."""

from typing import Any

import numba
import numpy as np
from scipy import sparse

from genewire.core.errors import InputError
from genewire.core.graphlets.edges import EdgeCounts, add_inner_edges
from genewire.core.graphlets.rows import SMALLER_DENSE, assemble, sort_reached, visit
from genewire.core.graphlets.simple import SimpleGraph
from genewire.core.network import Network, SparseNetwork, from_matrix

GRAPHLETS = {
    "G0": "edge",
    "G1": "3-path",
    "G2": "triangle",
    "G3": "4-path",
    "G4": "star",
    "G5": "4-cycle",
    "G6": "triangle with tail",
    "G7": "diamond",
    "G8": "4-clique",
}
_SIZES = (2, 3, 3, 4, 4, 4, 4, 4, 4)
_CLIQUES = (2, 8)


def graphlet_number(graphlet: Any) -> int:
    """Read 3, 3.0 or "G3"."""
    for number, name in enumerate(GRAPHLETS):
        if str(graphlet) in (name, str(number), str(float(number))):
            return number
    known = ", ".join(f"{name} ({shape})" for name, shape in GRAPHLETS.items())
    raise InputError(f"graphlet must be 0 to 8, or one of {known}; got {graphlet!r}.")


def graphlet_adjacency(
    graph: SimpleGraph, graphlet: int, dense_above: float = SMALLER_DENSE
) -> Network:
    """Return A_k: the copies that hold both nodes, over the graphlet's size less one."""
    if graphlet == 0:
        return SparseNetwork(graph.matrix.copy(), graph.nodes)
    counts, divisor = EdgeCounts(graph), _SIZES[graphlet] - 1
    adjacent = counts.copies(graphlet)
    if graphlet in _CLIQUES:
        matrix = sparse.csr_array(graph.matrix, copy=True)
        matrix.data = adjacent / divisor
        matrix.eliminate_zeros()
        return SparseNetwork(matrix, graph.nodes)

    lists, triangles = graph.lists, counts.c.copy()
    del counts
    most = graph.degrees + graph.matrix @ graph.degrees
    if graphlet == 3:
        most = graph.degrees + graph.matrix @ most

    def write(*buffers: np.ndarray) -> None:
        _write_rows(*lists, triangles, adjacent, graphlet, divisor, *buffers)

    return from_matrix(assemble(write, most, f"G{graphlet} adjacency", dense_above), graph.nodes)


@numba.njit(cache=True, nogil=True)
def _write_rows(
    starts: np.ndarray,
    neighbours: np.ndarray,
    triangles: np.ndarray,
    adjacent: np.ndarray,
    graphlet: int,
    divisor: int,
    rows: np.ndarray,
    row_starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
) -> None:
    """Count for the pairs that share no edge, and take `adjacent` for those that do.

    With C the common neighbours of u and v, each count is a sum over C (`total`), a multiple of
    the edges within C (`inner`) and a polynomial in |C| (`common`). G3 adds the 3-step walks.
    """
    n = len(starts) - 1
    common, total, inner = np.zeros(n, np.int64), np.zeros(n, np.int64), np.zeros(n, np.int64)
    bits, seen, reached = np.zeros(n, np.uint64), np.zeros(n, np.bool_), np.empty(n + 1, np.uint32)
    per_triangle = (0, 0, 0, -2, -1, 0, 1, 0)[graphlet]
    per_inner = (0, 0, 0, 6, 2, -1, -4, 1)[graphlet]
    written = np.uint64(0)
    for row, u in enumerate(rows):
        own = neighbours[starts[u] : starts[u + 1]]
        size = 0
        for edge in range(starts[u], starts[u + 1]):
            i = neighbours[edge]
            size = visit(i, seen, reached, size)
            base = np.int64(starts[i + 1] - starts[i]) - 2 if graphlet == 4 else 0
            base += per_triangle * triangles[edge]
            for at in range(starts[i], starts[i + 1]):
                v = neighbours[at]
                size = visit(v, seen, reached, size)
                common[v] += 1
                total[v] += base + per_triangle * triangles[at]
        if per_inner:
            in_triangles = own[triangles[starts[u] : starts[u + 1]] > 0]
            add_inner_edges(starts, neighbours, in_triangles, inner, bits)
        if graphlet == 3:
            size = _step_further(starts, neighbours, common, total, seen, reached, size)
        for edge in range(starts[u], starts[u + 1]):
            v = neighbours[edge]
            total[v], common[v], inner[v] = adjacent[edge], 0, 0
        total[u] = common[u] = inner[u] = 0

        sort_reached(seen, reached, size)
        for v in reached[:size]:
            degrees = len(own) + int(starts[v + 1] - starts[v])
            count = total[v] + per_inner * inner[v] + _polynomial(graphlet, common[v], degrees)
            columns[written], values[written] = v, count / divisor
            written += np.uint64(count != 0)
            total[v], common[v], inner[v], seen[v] = 0, 0, 0, False
        row_starts[row + 1] = written


@numba.njit(cache=True, nogil=True)
def _polynomial(graphlet: int, common: int, degrees: int) -> int:
    if graphlet == 1:
        return common
    if graphlet == 3:
        return common * (degrees - 2 * common)
    return common * (common - 1) // 2 if graphlet == 5 else 0


@numba.njit(cache=True, nogil=True)
def _step_further(
    starts: np.ndarray,
    neighbours: np.ndarray,
    walks: np.ndarray,
    total: np.ndarray,
    seen: np.ndarray,
    reached: np.ndarray,
    size: int,
) -> int:
    """Extend the walks to the nodes reached by one edge, and add them to `total`."""
    crowded = 32 * size > len(seen)  # then one scan costs less than noting each arrival
    for w in reached[:size]:
        count = walks[w]
        if count:
            for at in range(starts[w], starts[w + 1]):
                total[neighbours[at]] += count
                if not crowded:
                    size = visit(neighbours[at], seen, reached, size)
    if crowded:
        for v in range(len(seen)):
            if total[v]:
                size = visit(v, seen, reached, size)
    return size
