"""The graphlets round each edge, and from them the orbit counts of each node.

For an edge (u, v) the other nodes fall into C (adjacent to both), X (only to u), Y (only to v)
and O (neither). The sizes of these sets and the edges between them fix every count.
"""

from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic
from scipy import sparse

from genewire.core.errors import TooLargeError
from genewire.core.graphlets.rows import balanced_slices
from genewire.core.graphlets.simple import SimpleGraph
from genewire.core.parallel import thread_map

N_ORBITS = 15
MAX_STEPS = 1e12

# How many of a node's edges find the same copy, by orbit.
_TIMES_FOUND = (1, 1, 2, 2, 1, 1, 1, 3, 2, 1, 1, 1, 2, 1, 3)


class EdgeCounts:
    """Set sizes (`c`, `x`, `y`) and edges between sets (`cc`, `xy`, ...), for each CSR entry."""

    def __init__(self, graph: SimpleGraph):
        matrix, degrees = graph.matrix, graph.degrees
        u, v = np.repeat(np.arange(len(graph)), degrees), matrix.indices
        c, cc, c_degrees, c_triangles, walks = _edge_sums(graph)
        back = _on_edges(graph, np.arange(matrix.nnz)).tocsc().data
        triangles = _node_sums(graph, c) // 2
        neighbour_degrees = _node_sums(graph, degrees[v])
        du, dv = degrees[u], degrees[v]

        self.c, self.cc = c, cc
        self.x, self.y = du - 1 - c, dv - 1 - c
        self.cx = c_triangles - 2 * cc - c
        self.cy = self.cx[back]
        self.xx = triangles[u] - cc - self.cx - c
        self.yy = self.xx[back]
        touching_c = 2 * cc + self.cx + self.cy
        self.xy = walks - touching_c - (du + dv - 1)
        self.co = c_degrees - 2 * c - touching_c
        x_degrees = neighbour_degrees[u] - dv - c_degrees
        self.xo = x_degrees - self.x - self.cx - 2 * self.xx - self.xy
        self.yo = self.xo[back]

    def copies(self, graphlet: int) -> np.ndarray:
        """Count the copies of G1 to G8 that hold both ends of each edge."""
        c, x, y = self.c, self.x, self.y
        match graphlet:
            case 1:
                return x + y
            case 2:
                return c
            case 3:
                return x * y - self.xy + self.xo + self.yo
            case 4:
                return _pairs(x) + _pairs(y) - self.xx - self.yy
            case 5:
                return self.xy
            case 6:
                return c * (x + y) - self.cx - self.cy + self.xx + self.yy + self.co
            case 7:
                return _pairs(c) - self.cc + self.cx + self.cy
        return self.cc


def orbit_counts(graph: SimpleGraph) -> np.ndarray:
    """Return how often each node touches each of the orbits 0 to 14."""
    e = EdgeCounts(graph)
    found = [
        np.ones_like(e.c),  # G0
        *(e.y, e.x),  # G1: end, middle
        e.c,  # G2
        *(e.yo, e.x * e.y - e.xy),  # G3: end, middle
        *(_pairs(e.y) - e.yy, _pairs(e.x) - e.xx),  # G4: leaf, centre
        e.xy,  # G5
        *(e.yy, e.co, e.xx),  # G6: tail, corner, joint
        *(e.cy, _pairs(e.c) - e.cc),  # G7: tip, spine
        e.cc,  # G8
    ]
    return np.column_stack([_node_sums(graph, values) for values in found]) // _TIMES_FOUND


def _pairs(size: np.ndarray) -> np.ndarray:
    return size * (size - 1) // 2


def _on_edges(graph: SimpleGraph, values: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((values, graph.matrix.indices, graph.matrix.indptr), graph.matrix.shape)


def _node_sums(graph: SimpleGraph, values: np.ndarray) -> np.ndarray:
    return _on_edges(graph, values) @ np.ones(len(graph), np.int64)


def _edge_sums(graph: SimpleGraph) -> np.ndarray:
    degrees, lists = graph.degrees, graph.lists
    wedges = graph.matrix @ degrees
    if (steps := wedges @ (1 + degrees / 128)) > MAX_STEPS:
        raise TooLargeError(
            f"Counting graphlets here takes {steps:.0e} steps, and the limit is {MAX_STEPS:.0e}. "
            "Keep fewer edges with gw.pp.transform, or reduce the network with gw.tl.skeletons."
        )
    sums = np.empty((5, graph.matrix.nnz), np.int64)
    parts = balanced_slices(wedges, max(wedges.sum() / 16, 2**17))
    thread_map(lambda rows: _fill_edge_sums(*lists, rows.start, rows.stop, sums), parts)
    return sums


@numba.njit(cache=True, nogil=True)
def _fill_edge_sums(
    starts: np.ndarray, neighbours: np.ndarray, first: int, stop: int, sums: np.ndarray
) -> None:
    """For each edge: |C|, edges in C, C's degrees, C's triangles with u, and 3-step walks."""
    n = len(starts) - 1
    common, slots = np.zeros(n, np.uint32), np.zeros(n, np.uint32)
    # The graph among u's neighbours, which are numbered from 1.
    near_starts, near = np.zeros(n + 2, np.uint32), np.empty(len(neighbours) + 1, np.uint32)
    numbers = np.arange(1, n + 1).astype(np.uint32)
    inner, bits = np.zeros(n + 1, np.int64), np.zeros(n + 1, np.uint64)
    for u in range(first, stop):
        own, wedges = neighbours[starts[u] : starts[u + 1]], 0
        for slot, v in enumerate(own):
            slots[v] = slot + 1
            wedges += starts[v + 1] - starts[v]
            for at in range(starts[v], starts[v + 1]):
                common[neighbours[at]] += 1
        size = np.uint64(0)
        for slot, v in enumerate(own):
            walks = 0
            for at in range(starts[v], starts[v + 1]):
                walks += common[neighbours[at]]
                near[size] = slots[neighbours[at]]
                size += np.uint64(slots[neighbours[at]] > 0)
            near_starts[slot + 2], sums[4, starts[u] + slot] = size, walks
        add_inner_edges(near_starts, near, numbers[: len(own)], inner, bits)
        for slot, v in enumerate(own):
            edge, degrees, triangles = starts[u] + slot, 0, 0
            for at in range(near_starts[slot + 1], near_starts[slot + 2]):
                w = own[near[at] - 1]
                degrees += starts[w + 1] - starts[w]
                triangles += common[w]
            sums[0, edge], sums[1, edge] = common[v], inner[slot + 1]
            sums[2, edge], sums[3, edge] = degrees, triangles
            slots[v] = inner[slot + 1] = 0
        if 16 * wedges > n:
            common.fill(0)
        else:
            for v in own:
                for at in range(starts[v], starts[v + 1]):
                    common[neighbours[at]] = 0


@numba.njit(cache=True, nogil=True)
def add_inner_edges(
    starts: np.ndarray, neighbours: np.ndarray, own: np.ndarray, inner: np.ndarray, bits: np.ndarray
) -> None:
    """Add to `inner[v]` the edges among those nodes of `own` that are adjacent to v.

    `bits[v]` marks v's neighbours among 64 of `own` at a time, so one AND tests 64 edges.
    It must be zero, and is left so.
    """
    for first in range(0, len(own), 64):
        for slot in range(first, len(own)):
            i = own[slot]
            earlier = bits[i]
            if earlier:
                for at in range(starts[i], starts[i + 1]):
                    v = neighbours[at]
                    inner[v] += _count_bits(earlier & bits[v])  # type: ignore[call-arg]
            if slot < first + 64:
                bit = np.uint64(1) << np.uint64(slot - first)
                for at in range(starts[i], starts[i + 1]):
                    bits[neighbours[at]] |= bit
        for i in own[first : first + 64]:
            for at in range(starts[i], starts[i + 1]):
                bits[neighbours[at]] = 0


@intrinsic
def _count_bits(context: Any, word: Any) -> Any:
    return numba.int64(numba.uint64), lambda _, builder, __, args: builder.ctpop(args[0])
