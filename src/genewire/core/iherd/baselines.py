"""The rankers with which the iHerd paper compares itself, besides the change in degree."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from genewire.core.baselines import signed_change
from genewire.core.comparisons import Comparison
from genewire.core.iherd.adam import minimise
from genewire.core.iherd.coarsen import coarsen, symmetric
from genewire.core.iherd.graphs import has_no_edges, quotient, sorted_graphs, strengths, subgraph
from genewire.core.network import Network
from genewire.core.parallel import slices, thread_map
from genewire.core.tiles import dot_rows, gram

Rankings = list[dict[str, np.ndarray]]


def clustering_difference(
    networks: Sequence[Network], comparisons: Sequence[Comparison]
) -> Rankings:
    """Rank by the change in clustering coefficient, with weights relative to the largest."""
    graphs = sorted_graphs(networks, np.float64)
    edges = [_simple(matrix, graphs.directed) for matrix in graphs.matrices]
    largest = max(matrix.max() for matrix in edges)
    values = [quotient(clustering(matrix), largest)[graphs.rows] for matrix in edges]
    return [signed_change(values, comparison) for comparison in comparisons]


def clustering(graph: Any) -> np.ndarray:
    """Return the mean weight between a node's neighbours (Zhang and Horvath 2005).

    The graph is symmetric, with no self-loop.
    """
    paths = None if sparse.issparse(graph) else gram(graph)  # symmetry halves a dense product

    def of_rows(rows: slice) -> np.ndarray:
        edges = graph[rows]
        closed = ((edges @ graph if paths is None else paths[rows]) * edges).sum(axis=1)
        square = edges.sum(axis=1) ** 2
        pairs = square - (edges * edges).sum(axis=1)
        return quotient(closed, pairs * (pairs > 1e-9 * square))  # else one edge, or rounding

    return np.concatenate(thread_map(of_rows, slices(graph.shape[0], 256)))


def _simple(graph: Any, directed: bool) -> Any:
    """Drop self-loops, and join two nodes by the heavier of their edges."""
    if sparse.issparse(graph):
        return graph.maximum(graph.T) - sparse.diags_array(graph.diagonal())
    np.fill_diagonal(graph, 0)
    return np.maximum(graph, graph.T) if directed else graph


def pagerank_difference(
    networks: Sequence[Network], comparisons: Sequence[Comparison], *, damping: float = 0.85
) -> Rankings:
    """Rank by the change in PageRank."""
    graphs = sorted_graphs(networks, np.float64)
    values = [pagerank(matrix, damping)[graphs.rows] for matrix in graphs.matrices]
    return [signed_change(values, comparison) for comparison in comparisons]


def pagerank(graph: Any, damping: float) -> np.ndarray:
    """Return PageRank. A walker with no edge to follow jumps to any node."""
    n, out = graph.shape[0], strengths(graph)
    rank, step = np.full(n, 1 / n), np.inf
    while step > 1e-10:
        followed = damping * (graph.T @ quotient(rank, out))
        rank, before = followed + (1 - followed.sum()) / n, rank
        step = np.abs(rank - before).sum()
    return rank


def contrastive_difference(
    networks: Sequence[Network], comparisons: Sequence[Comparison], *, dim: int = 32, rng: Any = 0
) -> Rankings:
    """Rank by the distance between embeddings that contract each network's Louvain communities."""
    graphs = sorted_graphs(networks, np.float32)
    start = np.random.default_rng(rng).normal(size=(len(graphs.rows), dim)) / np.sqrt(dim)
    positions = [_contrast(m, graphs.directed, start)[graphs.rows] for m in graphs.matrices]
    gaps = (np.subtract(*comparison.sides(positions)) for comparison in comparisons)
    return [{"score": np.linalg.norm(gap, axis=1).round(9)} for gap in gaps]


def _contrast(graph: Any, directed: bool, start: np.ndarray) -> np.ndarray:
    """Embed one graph. Nodes without edges stay at the start, and push no community away."""
    linked, positions = np.flatnonzero(~has_no_edges(graph)), start.copy()
    if n := len(linked):
        hierarchy = coarsen(symmetric(subgraph(graph, linked), directed), 10, 1.0)
        community = hierarchy.communities()[-1]
        members = sparse.csr_array((np.ones(n), (community, np.arange(n))))
        loss = partial(contrastive_loss, members, community)
        positions[linked] = minimise(loss, start[linked], 50, 0.01)
    return positions


def contrastive_loss(
    members: sparse.csr_array, community: np.ndarray, positions: np.ndarray
) -> tuple[float, np.ndarray]:
    """Return a loss and its gradient.

    Each node pays its squared distance from its community's centre, and `(1 - d^2)^2 / 2` for
    each other centre at a distance d below 1 from that one.
    """
    sizes = np.bincount(community)
    centres = members @ positions / sizes[:, None]
    offsets = positions - centres[community]
    squares = (centres**2).sum(axis=1)
    near = np.maximum(1 + 2 * dot_rows(centres, centres) - squares - squares[:, None], 0)
    np.fill_diagonal(near, 0)
    penalty = np.vdot(near, near * sizes) / 2
    near *= sizes + sizes[:, None]
    push = (near @ centres - near.sum(axis=1, keepdims=True) * centres) / sizes[:, None]
    return np.vdot(offsets, offsets) + penalty, 2 * (offsets + push[community])
