"""Points in a space of constant curvature.

A point is held in normal coordinates: its direction from the origin, times its distance from it.
These mean the same at every curvature, so the curvature can change under a configuration.
"""

from typing import NamedTuple

import numpy as np

SIGNS = {"euclidean": 0, "spherical": 1, "hyperbolic": -1}
GEOMETRIES = tuple(SIGNS)

_TINY = 1e-150


class Points(NamedTuple):
    """Normal coordinates, one row for each node, and the signed curvature."""

    normal: np.ndarray
    curvature: float

    @property
    def radii(self) -> np.ndarray:
        """Each point's distance from the origin."""
        return np.linalg.norm(self.normal, axis=1)

    def scaled(self, factor: float) -> "Points":
        """Return the same shape with all distances multiplied by `factor`."""
        return Points(self.normal * factor, self.curvature / factor**2)

    def coordinates(self) -> np.ndarray:
        """Return Cartesian coordinates: flat, on the sphere, or in the unit Poincare ball."""
        scale = abs(self.curvature) ** 0.5
        angles = scale * self.radii[:, None]
        if self.curvature < 0:
            return unit(self.normal) * np.tanh(angles / 2)
        if self.curvature > 0:
            return np.hstack([np.cos(angles), unit(self.normal) * np.sin(angles)]) / scale
        return self.normal

    def distances(self, rows: slice, cols: slice) -> np.ndarray:
        """Return the geodesic distances between two ranges of the points."""
        from scipy.spatial.distance import cdist

        if self.curvature == 0:
            return cdist(self.normal[rows], self.normal[cols])
        scale = abs(self.curvature) ** 0.5
        sine = np.sin if self.curvature > 0 else np.sinh
        reach, outward = scale * self.radii, unit(self.normal)
        turn = cdist(outward[rows], outward[cols], "sqeuclidean") / 4
        haversine = sine((reach[rows, None] - reach[cols]) / 2) ** 2
        haversine += np.outer(sine(reach[rows]), sine(reach[cols])) * turn
        if self.curvature > 0:
            return 2 / scale * np.arcsin(np.sqrt(haversine.clip(0, 1)))
        return 2 / scale * np.arcsinh(np.sqrt(haversine))


def unit(rows: np.ndarray) -> np.ndarray:
    """Scale each row to length 1. A zero row stays zero."""
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), _TINY)


def from_ball(ball: np.ndarray, curvature: float) -> Points:
    """Read coordinates in the unit Poincare ball. `curvature` is negative."""
    lengths = np.minimum(np.linalg.norm(ball, axis=1, keepdims=True), np.nextafter(1, 0))
    return Points(unit(ball) * 2 * np.arctanh(lengths) / (-curvature) ** 0.5, curvature)


def from_sphere(vectors: np.ndarray, curvature: float) -> Points:
    """Read directions from the centre of a sphere, with the first axis as the origin."""
    angles = np.arctan2(np.linalg.norm(vectors[:, 1:], axis=1), vectors[:, 0])
    return Points(unit(vectors[:, 1:]) * angles[:, None] / curvature**0.5, curvature)


def geodesics(starts: np.ndarray, ends: np.ndarray, n_points: int = 24) -> np.ndarray:
    """Trace the shortest path between each pair of points of the Poincare disc."""
    a, b = (points @ np.array([[1], [1j]]) for points in (starts, ends))
    straight = (b - a) / (1 - a.conj() * b) * np.linspace(0, 1, n_points)  # as seen from a
    curve = (straight + a) / (1 + a.conj() * straight)
    return np.stack([curve.real, curve.imag], axis=-1)


def centred(points: Points) -> Points:
    """Move the origin of flat or hyperbolic points to their Frechet mean.

    Stress does not fix the origin, so a radius means nothing until this is done.
    """
    if points.curvature == 0:
        return Points(points.normal - points.normal.mean(axis=0), 0.0)
    if points.curvature > 0:
        return points
    scale = (-points.curvature) ** 0.5
    for _ in range(100):
        reach = np.maximum(scale * points.radii, _TINY)
        outward, across = unit(points.normal), reach / np.tanh(reach)
        hessian = across.sum() * np.eye(outward.shape[1]) + (outward.T * (1 - across)) @ outward
        step = np.linalg.solve(hessian, scale * points.normal.sum(axis=0))
        if (length := float(np.linalg.norm(step))) < 1e-9:
            break
        points = _translated(points, step / length, min(length, 1.0))
    return points


def _translated(points: Points, axis: np.ndarray, length: float) -> Points:
    """Move the origin along a unit vector: a Lorentz boost of the hyperboloid."""
    scale = (-points.curvature) ** 0.5
    reach = scale * points.radii
    space = unit(points.normal) * np.sinh(reach)[:, None]
    shift = (np.cosh(length) - 1) * (space @ axis) - np.sinh(length) * np.cosh(reach)
    space += shift[:, None] * axis
    reach = np.arcsinh(np.linalg.norm(space, axis=1, keepdims=True))
    return Points(unit(space) * reach / scale, points.curvature)
