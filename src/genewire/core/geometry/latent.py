"""From a connected graph to its embeddings, and to those of its rewired copies."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from genewire.core.geometry.embedding import (
    MIN_NODES,
    Dissimilarities,
    Embedding,
    HyperbolicFit,
    embed,
    read_rows,
)
from genewire.core.geometry.graphs import components, rewired
from genewire.core.geometry.space import GEOMETRIES
from genewire.core.geometry.springs import Springs, equilibrium
from genewire.core.parallel import parallel_map

DISSIMILARITIES = ("paths", "hops", "literal")
_BASELINE_NODES = 400


class Settings(NamedTuple):
    """What is the same for a graph and its rewired copies."""

    dims: list[int]
    dissimilarity: str
    curvature: float | None
    seed: int
    hyperbolic: HyperbolicFit

    @property
    def spaces(self) -> list[tuple[str, int]]:
        """Each geometry in each dimension."""
        return [(geometry, dim) for geometry in GEOMETRIES for dim in self.dims]


def dissimilarity_rows(springs: Springs, kind: str) -> Callable[[np.ndarray], np.ndarray]:
    """Return a function that gives the dissimilarities from some nodes to all."""
    if kind != "literal":
        lengths = springs.matrix(1 / (1 + springs.stiffness))
        return lambda nodes: dijkstra(lengths, indices=nodes, unweighted=kind == "hops")

    def literal(nodes: np.ndarray) -> np.ndarray:
        rows = 1 / (1 + springs.matrix()[nodes].toarray())
        rows[np.arange(len(nodes)), nodes] = 0
        return rows

    return literal


def embed_springs(
    springs: Springs, settings: Settings, n_landmarks: int | None, n_jobs: int | None
) -> list[Embedding]:
    """Embed a connected graph in each of the spaces."""
    order = np.random.default_rng(settings.seed).permutation(len(springs.vibration))
    matrix = read_rows(dissimilarity_rows(springs, settings.dissimilarity), order, n_landmarks)
    spaces = settings.spaces
    return list(parallel_map(_embed, spaces, matrix, settings, n_jobs=n_jobs, label="Embedding"))


def rewired_stress(
    weights: sparse.csr_array, settings: Settings, n_rewired: int, n_jobs: int | None
) -> np.ndarray:
    """Return the relative stress of each rewired copy (rows) in each space (columns)."""
    copies = parallel_map(
        _rewired_stress, range(n_rewired), weights, settings, n_jobs=n_jobs, label="Rewiring"
    )
    return np.reshape(list(copies), (n_rewired, len(settings.spaces)))


def _embed(space: tuple[str, int], matrix: Dissimilarities, settings: Settings) -> Embedding:
    return embed(matrix, *space, settings.curvature, settings.seed, settings.hyperbolic)


def _rewired_stress(copy: int, weights: sparse.csr_array, settings: Settings) -> list[float]:
    """Only a mean over pairs is wanted, so rough springs and a sample of the nodes will do."""
    rng = np.random.default_rng([settings.seed, copy + 1])
    weights = rewired(weights, rng)
    nodes = components(weights)[0]
    if len(nodes) < max(MIN_NODES, max(settings.dims) + 2):
        return [np.nan] * len(settings.spaces)
    springs = equilibrium(weights[nodes][:, nodes], settings.seed, exact_nodes=2000, probes=128)
    sample = rng.permutation(len(nodes))[:_BASELINE_NODES]
    distances = dissimilarity_rows(springs.rescaled(), settings.dissimilarity)(sample)[:, sample]
    matrix = read_rows(distances.__getitem__, np.arange(len(sample)), None)
    return [_embed(space, matrix, settings).relative_stress for space in settings.spaces]
