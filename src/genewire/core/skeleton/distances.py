"""How far apart two skeletons on the same genes are."""

from typing import NamedTuple

import numpy as np

from genewire.core.laplacian import laplacian

METRICS = ("hamming", "jaccard", "spectral", "weighted")


class Graph(NamedTuple):
    """Some edges, each as `i * n + j` with `i < j`, of a matrix of weights."""

    weights: np.ndarray
    edges: np.ndarray

    def adjacency(self) -> np.ndarray:
        """Return whether each pair is an edge."""
        upper = np.zeros(self.weights.shape, bool)
        upper.ravel()[self.edges] = True
        return upper | upper.T

    def kept_weights(self) -> np.ndarray:
        """Return the weights, with zero for each pair that is no edge."""
        return self.weights * self.adjacency()

    def spectral_gap(self) -> float:
        """Return the second-smallest eigenvalue of the weighted Laplacian: 0 if disconnected.

        Genes that had no weight to begin with are left out.
        """
        linked = np.ix_(*[self.weights.any(axis=0)] * 2)
        values = np.linalg.eigvalsh(laplacian(self.kept_weights()[linked]))
        return float(values[1]) if len(values) and values[1] > 1e-12 * values[-1] else 0.0


def shared_edges(a: Graph, b: Graph) -> int:
    """Count the edges in both graphs."""
    return int(a.adjacency().ravel()[b.edges].sum())


def distance(a: Graph, b: Graph, metric: str) -> float:
    """Return one of the `METRICS`.

    They are the share of pairs that differ, 1 - shared / union, the difference of the spectral
    gaps, and the root mean square difference of the pairs' kept weights.
    """
    n = len(a.weights)
    if metric == "spectral":
        return abs(a.spectral_gap() - b.spectral_gap())
    if metric == "weighted":
        change = np.linalg.norm(a.kept_weights() - b.kept_weights())
        return round(float(change / np.sqrt(n * (n - 1))), 12)
    shared = shared_edges(a, b)
    union = len(a.edges) + len(b.edges) - shared
    return (union - shared) / (n * (n - 1) / 2 if metric == "hamming" else max(union, 1))


def shared_by_chance(a: Graph, b: Graph, n_draws: int, rng: np.random.Generator) -> list[int]:
    """Count the shared edges again and again, with the genes of one graph relabelled at random.

    Genes without a weight in either take no part, or they would make any overlap look large.
    """
    linked = np.flatnonzero(a.weights.any(axis=0) | b.weights.any(axis=0))
    adjacency = a.adjacency()[np.ix_(linked, linked)]
    first, second = np.searchsorted(linked, np.divmod(b.edges, len(b.weights)))
    relabellings = (rng.permutation(len(linked)) for _ in range(n_draws))
    return [int(adjacency[to[first], to[second]].sum()) for to in relabellings]
