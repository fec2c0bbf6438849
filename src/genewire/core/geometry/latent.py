"""From a connected graph to its embeddings, and to those of its rewired copies."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import sparse

from genewire.core.geometry.embedding import (
    MIN_NODES,
    Dissimilarities,
    Embedding,
    HyperbolicFit,
    embed,
    read_rows,
)
from genewire.core.geometry.graphs import components, rewired
from genewire.core.geometry.paths import path_lengths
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
    """Return a function that gives the dissimilarities from some nodes to all.

    Stiffness must lie between 0 and 1.
    """
    if kind != "literal":
        stiffness = springs.stiffness * (kind == "paths")
        return partial(path_lengths, springs.matrix(1 / (1 + stiffness)))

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
    spaces = settings.spaces[::-1]  # the slowest first, so that cores finish together
    fits = parallel_map(_embed, spaces, matrix, settings, n_jobs=n_jobs, label="Embedding")
    return list(fits)[::-1]


def rewired_stress(
    weights: sparse.csr_array, settings: Settings, n_rewired: int, n_jobs: int | None
) -> np.ndarray:
    """Return the relative stress of each rewired copy (rows) in each space (columns)."""
    copies = list(parallel_map(_rewired_sample, range(n_rewired), weights, settings, n_jobs=n_jobs))
    jobs = list(product(copies, settings.spaces))
    found = parallel_map(_relative_stress, jobs, settings, n_jobs=n_jobs, label="Random copies")
    return np.reshape(list(found), (n_rewired, len(settings.spaces)))


def _embed(space: tuple[str, int], matrix: Dissimilarities, settings: Settings) -> Embedding:
    return embed(matrix, *space, settings.curvature, settings.seed, settings.hyperbolic)


def _relative_stress(
    job: tuple[Dissimilarities | None, tuple[str, int]], settings: Settings
) -> float:
    matrix, space = job
    return np.nan if matrix is None else _embed(space, matrix, settings).relative_stress


def _rewired_sample(
    copy: int, weights: sparse.csr_array, settings: Settings
) -> Dissimilarities | None:
    """Only a mean over pairs is wanted, so rough springs and a sample of the nodes will do."""
    rng = np.random.default_rng([settings.seed, copy + 1])
    weights = rewired(weights, rng)
    nodes = components(weights)[0]
    if len(nodes) < max(MIN_NODES, max(settings.dims) + 2):
        return None
    springs = equilibrium(weights[nodes][:, nodes], settings.seed, exact_nodes=1200, probes=128)
    sample = rng.permutation(len(nodes))[:_BASELINE_NODES]
    distances = dissimilarity_rows(springs.rescaled(), settings.dissimilarity)(sample)[:, sample]
    return read_rows(distances.__getitem__, np.arange(len(sample)), None)
