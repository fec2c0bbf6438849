"""Louvain coarsening: a graph's hierarchy of communities."""

from typing import Any, NamedTuple

import numba
import numpy as np
from scipy import sparse

from genewire.core.iherd.graphs import flat_rows, has_no_edges, members, quotient, strengths, unit

# Few nodes move after this many sweeps, and a bound keeps the cost in step with the edges.
_SWEEPS = 8
# A gain below this share of a node's strength is rounding.
_LEAST_GAIN = 1e-5


class Hierarchy(NamedTuple):
    """Graphs from the finest to the coarsest, and how each is tied to the next.

    Attributes
    ----------
    graphs
        The graph of each level. Level 0 is the genes.
    parents
        Each node's community, which is a node of the next graph.
    moves
        Each node's shared community, and how far it has gone from there to its parent, 0 to 1.
    """

    graphs: list[Any]
    parents: list[np.ndarray]
    moves: list[tuple[np.ndarray, np.ndarray]]

    def inherit(self, level: int, coarser: np.ndarray) -> np.ndarray:
        """Give each node of `level` its community's vector."""
        home, progress = self.moves[level]
        return unit((1 - progress) * coarser[home] + progress * coarser[self.parents[level]])

    def communities(self) -> list[np.ndarray]:
        """Return the node that stands for each gene in each graph."""
        found = [np.arange(len(self.parents[0]))]
        for parent in self.parents:
            found.append(parent[found[-1]])
        return found


def coarsen(graph: Any, levels: int, resolution: float, rng: Any = 0) -> Hierarchy:
    """Merge a symmetric graph's nodes `levels` times, or until modularity no longer gains.

    `rng` draws the order in which nodes are visited. Nodes without edges share a community.
    """
    graphs, parents, orders = [graph], [], np.random.default_rng(rng)
    for level in range(levels):
        n = graph.shape[0]
        alone = has_no_edges(graph) if level == 0 else np.zeros(n, bool)
        start = np.where(alone, alone.argmax(), np.arange(n))
        parent = merge(graph, start, orders.permutation(n), resolution)
        size = parent.max() + 1
        if level and size == n:
            break
        graph = contract(graph, parent, size)
        graphs.append(graph)
        parents.append(parent)
    return Hierarchy(graphs, parents, [])


def merge(graph: Any, start: np.ndarray, order: np.ndarray, resolution: float) -> np.ndarray:
    """Return the communities of one level of Louvain, numbered from 0."""
    moved = move_nodes(graph, start, order, resolution, np.zeros(len(start)), _SWEEPS)[0]
    return np.unique(moved, return_inverse=True)[1]


def symmetric(graph: Any, directed: bool) -> Any:
    """Forget the direction of the edges."""
    return (graph + graph.T) / 2 if directed else graph


def contract(graph: Any, parent: np.ndarray, size: int) -> Any:
    """Return the graph of communities, `M' W M`, in which inner edges are self-loops."""
    inside = members(parent, size)
    if sparse.issparse(graph):
        return (inside @ graph @ inside.T).sorted_indices()
    return np.ascontiguousarray((inside @ (inside @ graph).T).T)


def modularity(graph: Any, resolution: float = 1) -> float:
    """Return the modularity of the partition whose communities are a symmetric graph's nodes."""
    degrees = strengths(graph).astype(np.float64)
    inside, shares = (quotient(part, degrees.sum()) for part in (graph.diagonal(), degrees))
    return float(inside.sum() - resolution * shares @ shares)


def move_nodes(
    graph: Any,
    start: np.ndarray,
    order: np.ndarray,
    resolution: float,
    margins: np.ndarray,
    sweeps: int = 1,
) -> tuple[np.ndarray, np.ndarray]:
    """Move each node of a symmetric graph in turn to the community where modularity gains most.

    Returns the communities, and what each node gained in the last sweep beyond its margin.
    """
    degrees, labels = strengths(graph).astype(np.float64), start.copy()
    rows = flat_rows(graph)
    penalty = resolution / (degrees.sum() or 1.0)
    for _ in range(sweeps):
        surplus = _sweep(*rows, degrees, labels, order, penalty, margins)
        if not surplus.any():
            break
    return labels, surplus


@numba.njit(cache=True, nogil=True)
def _sweep(
    weights: np.ndarray,
    offsets: np.ndarray,
    columns: np.ndarray | None,
    degrees: np.ndarray,
    labels: np.ndarray,
    order: np.ndarray,
    penalty: float,
    margins: np.ndarray,
) -> np.ndarray:
    """Update `labels` and return each node's surplus. Rows without `columns` are dense."""
    n = len(labels)
    totals, ties = np.zeros(n), np.zeros(n)
    for i in range(n):
        totals[labels[i]] += degrees[i]
    in_use = np.flatnonzero(totals)
    surplus = np.zeros(n)
    for i in order:
        row = weights[offsets[i] : offsets[i + 1]]
        if columns is None:
            candidates, loop = in_use, row[i]
            for j in range(n):
                ties[np.uint64(labels[j])] += row[j]  # unsigned spares the check for a negative
        else:
            neighbours = columns[offsets[i] : offsets[i + 1]]
            candidates, loop = np.empty(len(row), np.int64), 0.0
            for j in range(len(row)):
                candidates[j] = labels[neighbours[j]]
                ties[candidates[j]] += row[j]
                loop += row[j] * (neighbours[j] == i)
        best = own = labels[i]
        totals[own] -= degrees[i]
        cost, least = penalty * degrees[i], _LEAST_GAIN * degrees[i]
        record = staying = ties[own] - loop - cost * totals[own] + margins[i]
        ties[own] = 0
        for c in candidates:
            gain = ties[c] - cost * totals[c]
            # Of equal gains the lowest community wins, in whatever order they are met.
            if gain > record + (-least if best != own and c < best else least) and gain > 0:
                best, record = c, gain
            ties[c] = 0
        labels[i] = best
        totals[best] += degrees[i]
        surplus[i] = record - staying
    return surplus
