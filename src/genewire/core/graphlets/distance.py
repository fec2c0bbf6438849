"""Distances between the shapes of networks (Yaveroglu et al. 2014)."""

from dataclasses import dataclass

import numba
import numpy as np
from scipy.sparse import csgraph

from genewire.core.graphlets.edges import orbit_counts
from genewire.core.graphlets.simple import SimpleGraph
from genewire.core.parallel import slices

# The other four follow from these.
INDEPENDENT_ORBITS = [0, 1, 2, 4, 5, 6, 7, 8, 9, 10, 11]
DISTANCES = ("gcd11", "degree_distribution", "diameter", "clustering")


@dataclass(frozen=True)
class Shape:
    """What the distances need to know of one network."""

    correlations: np.ndarray
    degree_distribution: np.ndarray
    diameter: int
    clustering: float


def describe(graph: SimpleGraph) -> Shape:
    """Measure a graph on its nodes with edges.

    The others may be there only because another group has them, and their rows of zeros would
    drive every correlation towards 1.
    """
    joined = graph.degrees > 0
    orbits, degrees = orbit_counts(graph)[joined], graph.degrees[joined]
    scaled = np.bincount(degrees, minlength=len(graph))[1:] / np.arange(1, len(graph))
    clustering = np.sum(orbits[:, 3] / np.maximum(degrees * (degrees - 1) // 2, 1))
    distribution = scaled / (scaled.sum() or 1)
    return Shape(
        correlation_matrix(orbits), distribution, diameter(graph), clustering / max(len(orbits), 1)
    )


def distances(first: Shape, second: Shape) -> dict[str, float]:
    """Return GCD-11 and the three simpler distances."""
    gaps = (
        np.triu(first.correlations - second.correlations, 1),
        first.degree_distribution - second.degree_distribution,
        first.diameter - second.diameter,
        first.clustering - second.clustering,
    )
    return {name: float(np.linalg.norm(gap)) for name, gap in zip(DISTANCES, gaps, strict=True)}


def correlation_matrix(orbits: np.ndarray) -> np.ndarray:
    """Return Spearman's correlations of the 11 orbits, with the authors' extra node of ones."""
    from scipy.stats import rankdata

    counts = np.vstack([orbits[:, INDEPENDENT_ORBITS], np.ones(len(INDEPENDENT_ORBITS), int)])
    ranks = rankdata(counts, axis=0) - (len(counts) + 1) / 2
    products = np.einsum("ni,nj->ij", ranks, ranks)
    lengths = np.sqrt(np.where(products.diagonal(), products.diagonal(), 1))
    correlations = products / np.outer(lengths, lengths)
    np.fill_diagonal(correlations, 1)
    return correlations


def diameter(graph: SimpleGraph) -> int:
    """Return the longest shortest path within any component.

    Two nodes within k steps of a hub are at most 2k apart. So the search starts from the nodes
    farthest from their component's hub, and seldom has to visit the rest.
    """
    component = csgraph.connected_components(graph.matrix, directed=False)[1]
    by_degree = np.argsort(-graph.degrees)
    hubs = by_degree[np.unique(component[by_degree], return_index=True)[1]]
    depth = csgraph.dijkstra(graph.matrix, indices=hubs, unweighted=True, min_only=True)
    outermost, lists, longest = np.argsort(-depth), graph.lists, 0
    for part in slices(len(graph), 64):
        if longest >= 2 * depth[outermost[part.start]]:
            break
        longest = max(longest, _farthest(*lists, outermost[part]))
    return longest


@numba.njit(cache=True, nogil=True)
def _farthest(starts: np.ndarray, neighbours: np.ndarray, sources: np.ndarray) -> int:
    """Search from up to 64 nodes at once, one bit for each, and count the steps."""
    reached = np.zeros(len(starts) - 1, np.uint64)
    for bit, source in enumerate(sources):
        reached[source] = np.uint64(1) << np.uint64(bit)
    fresh, steps = reached.copy(), -1
    while fresh.any():
        arriving = np.zeros_like(reached)
        for v in range(len(reached)):
            if fresh[v]:
                for at in range(starts[v], starts[v + 1]):
                    arriving[neighbours[at]] |= fresh[v]
        fresh = arriving & ~reached
        reached |= fresh
        steps += 1
    return steps
