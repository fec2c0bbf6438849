"""Embed dissimilarities, on all pairs or by landmarks, and measure the stress."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genewire.core.errors import InputError
from genewire.core.geometry import closed_form
from genewire.core.geometry.fit import fit_native
from genewire.core.geometry.space import SIGNS, Points, centred
from genewire.core.geometry.stress import MAX_BEND, squared_error
from genewire.core.memory import require_memory

MIN_NODES = 4
ALL_PAIRS_NODES = 3000
LANDMARKS = 500
_HELD_OUT = 250

# (distances, dim, negative curvature or None to optimise it, seed) -> points
HyperbolicFit = Callable[[np.ndarray, int, float | None, int], Points]


@dataclass(frozen=True)
class Embedding:
    """Points in a space of constant curvature.

    Attributes
    ----------
    geometry
        "euclidean", "spherical" or "hyperbolic".
    points
        The configuration, with flat and hyperbolic points centred on their mean.
    stress
        The root of the summed squared error of the distances, over all i != j.
    relative_stress
        Stress divided by the root of the summed squared dissimilarities.
    """

    geometry: str
    points: Points
    stress: float
    relative_stress: float

    @property
    def dim(self) -> int:
        """The dimension of the space."""
        return self.points.normal.shape[1]

    @property
    def curvature(self) -> float:
        """The curvature: negative in hyperbolic space, and 1 / r**2 on a sphere."""
        return self.points.curvature

    @property
    def coordinates(self) -> np.ndarray:
        """One row for each point: flat, on a sphere in `dim + 1` axes, or in the Poincare ball."""
        return self.points.coordinates()

    def distances(self) -> np.ndarray:
        """Return the geodesic distances between all points."""
        return self.points.distances(slice(None), slice(None))


class Dissimilarities(NamedTuple):
    """Rows of a symmetric matrix whose nodes are in the random `order`.

    `fitted` holds all rows, or the landmarks'. `held_out` holds the next rows, without the
    landmarks' columns, and stands for the pairs that a fit never sees.
    """

    order: np.ndarray
    fitted: np.ndarray
    held_out: np.ndarray

    def total(self, pair_sum: Callable[[np.ndarray, int], float]) -> float:
        """Extend `pair_sum(rows, first node)`, a sum over i < j, to all i != j."""
        total = pair_sum(self.fitted, 0)
        rows, rest = self.held_out.shape
        if rest > 1:
            share = rows * (2 * rest - rows - 1) / (rest * (rest - 1))
            total += pair_sum(self.held_out, len(self.fitted)) / share
        return 2 * total


def read_rows(
    rows: Callable[[np.ndarray], np.ndarray], order: np.ndarray, n_landmarks: int | None
) -> Dissimilarities:
    """Ask `rows(nodes)` for as much of the matrix as an embedding needs."""
    n = len(order)
    m = min(n, n_landmarks or (n if n <= ALL_PAIRS_NODES else LANDMARKS))
    require_memory(32.0 * n * (m + _HELD_OUT), f"Embedding {n:,} nodes", "Lower n_landmarks=.")
    matrix = np.take(rows(order[: m + _HELD_OUT]), order, axis=1)
    return Dissimilarities(order, matrix[:m], np.ascontiguousarray(matrix[m:, m:]))


def fit_hyperbolic(distances: np.ndarray, dim: int, curvature: float | None, seed: int) -> Points:
    """Run hydra and minimise stress. This is the call that another back end replaces."""
    return fit_native(distances, "hyperbolic", dim, curvature, seed)


def embed(
    matrix: Dissimilarities,
    geometry: str,
    dim: int,
    curvature: float | None,
    seed: int,
    hyperbolic: HyperbolicFit = fit_hyperbolic,
) -> Embedding:
    """Minimise stress at a curvature of this size, or at the best one."""
    curvature = _signed(matrix, geometry, curvature)
    if geometry == "hyperbolic":
        points = hyperbolic(matrix.fitted, dim, curvature, seed)
    else:
        points = fit_native(matrix.fitted, geometry, dim, curvature, seed)
    return _measured(matrix, geometry, centred(points))


def embed_closed_form(
    matrix: Dissimilarities,
    geometry: str,
    dim: int,
    curvature: float | None,
    hydra: Callable[[np.ndarray, int, float], Points] = closed_form.hydra,
) -> Embedding:
    """Run classical scaling, Wilson's method or hydra as published, on all pairs."""
    distances = matrix.fitted
    if geometry == "euclidean":
        points = closed_form.classical_mds(distances, dim)
    elif geometry == "spherical":
        curvature = curvature or closed_form.wilson_curvature(distances[:LANDMARKS, :LANDMARKS])
        points = closed_form.wilson(distances, dim, curvature)
    else:
        points = hydra(distances, dim, _signed(matrix, geometry, curvature or 1) or 0)
    return _measured(matrix, geometry, points)


def _signed(matrix: Dissimilarities, geometry: str, curvature: float | None) -> float | None:
    if curvature is None:
        return None
    if geometry == "hyperbolic" and curvature > (most := (MAX_BEND / matrix.fitted.max()) ** 2):
        raise InputError(
            f"At curvature {curvature:g}, distances of up to {matrix.fitted.max():g} put points "
            f"on the very edge of the Poincare ball. Use at most {0.99 * most:.3g}, or None."
        )
    return SIGNS[geometry] * curvature


def _measured(matrix: Dissimilarities, geometry: str, points: Points) -> Embedding:
    normal, curvature = points
    error = matrix.total(lambda rows, at: squared_error(rows, Points(normal[at:], curvature)))
    size = matrix.total(lambda rows, _: _upper_squares(rows))
    points = Points(normal[np.argsort(matrix.order)], curvature)
    return Embedding(geometry, points, error**0.5, (error / size) ** 0.5)


def _upper_squares(rows: np.ndarray) -> float:
    twice = rows[:, : len(rows)]
    return float(np.einsum("ij,ij", rows, rows) - np.einsum("ij,ij", twice, twice) / 2)
