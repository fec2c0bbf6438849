"""Stress, and its minimisation over positions and curvature, alike in all three geometries.

`distances` holds the rows of the first nodes, the landmarks, against all nodes. Only those pairs
count, so a square matrix means all pairs. Otherwise the landmarks stay put: left free, they would
draw together in the middle with all other nodes on a shell, which suits those pairs and no others.
"""

import numpy as np

from genewire.core.geometry.lbfgs import Evaluation, minimise
from genewire.core.geometry.pairs import pair_sums
from genewire.core.geometry.space import Points
from genewire.core.parallel import thread_map

# Bounds on sqrt(|curvature|) times the largest distance. A tree would bend without limit, and
# past MAX_BEND its points round to the edge of the Poincare ball.
FLAT_BEND, MAX_BEND = 0.01, 64.0
_FREE_BEND = {1: 2 * np.pi, -1: 40.0}
_PAIRS_PER_THREAD = 750_000


def squared_error(distances: np.ndarray, points: Points) -> float:
    """Return the sum of squared residuals, each pair counted once."""
    return _Chart(points.normal.T, points.curvature).sums(distances)[1]


def minimise_stress(
    distances: np.ndarray, start: Points, *, free_curvature: bool, tolerance: float
) -> tuple[Points, float]:
    """Return the local minimum below `start`, and its squared error. Curvature keeps its sign."""
    objective = _Objective(distances, start, free_curvature)

    def enough(value: float) -> float:
        # A close fit may stop when it only creeps, but an exact one is followed to the end.
        creeping = min(1e-3 * tolerance * objective.size, 0.05 * value)
        return max(tolerance * value, creeping, 1e-15 * objective.size)

    found = minimise(objective, objective.start, enough)
    normal, curvature = objective.unpack(found.point)
    return Points(normal.T, curvature), 2 * found.value


class _Chart:
    """Stereographic coordinates of points, which are columns here."""

    def __init__(self, normal: np.ndarray, curvature: float):
        self.curvature = float(curvature)
        self.radii = np.sqrt(np.einsum("ij,ij->j", normal, normal)) + 1e-100
        self.outward = normal / self.radii
        angles = np.sqrt(abs(curvature)) / 2 * self.radii
        if curvature < 0:
            angles = np.minimum(angles, MAX_BEND)  # a trial step may overshoot
            self.cosine, self.shrink = np.cosh(angles), np.tanh(angles) / angles
        elif curvature > 0:
            self.cosine, self.shrink = np.abs(np.cos(angles)), np.tan(angles) / angles
        else:
            self.cosine = self.shrink = np.ones_like(angles)
        self.x = np.ascontiguousarray(normal * self.shrink)

    def sums(self, distances: np.ndarray) -> tuple[np.ndarray, float, float]:
        # The split depends on the size alone, so that rounding is the same on any number of cores.
        n_parts = 2 ** int(np.clip(np.log2(distances.size / _PAIRS_PER_THREAD), 0, 3))
        parts = thread_map(
            lambda part: pair_sums(self.x, self.cosine, self.curvature, distances, part, n_parts),
            range(n_parts),
        )
        sums, errors, stretches = zip(*parts, strict=True)
        return sum(sums[1:], sums[0]), sum(errors), sum(stretches)

    def along(self, vectors: np.ndarray) -> np.ndarray:
        return np.einsum("ij,ij->j", vectors, self.outward)

    def scaled(self, vectors: np.ndarray, radial: np.ndarray, across: np.ndarray) -> np.ndarray:
        return vectors * across + self.outward * (self.along(vectors) * (radial - across))


class _Objective:
    """Half the squared error, as a function of the coordinates and then one curvature parameter.

    That parameter is linear in the curvature near flat space, and logarithmic far from it.
    """

    def __init__(self, distances: np.ndarray, start: Points, free_curvature: bool):
        self.distances = distances
        rows, n = distances.shape
        self.partners = np.where(np.arange(n) < rows, n - 1.0, rows)
        self.landmarks = slice(rows if rows < n else 0)
        sample = distances[:256]
        mean_square = float(np.vdot(sample, sample)) / sample.size
        self.size = mean_square * self.partners.sum() / 2
        self.sign = int(np.sign(start.curvature))
        self.unit = 4 / mean_square
        self.fixed = None if free_curvature and self.sign else start.curvature
        # A start fitted to fewer nodes may be past the bound, and unbending it would undo that fit.
        extent = sample.max()
        reached = min(abs(start.curvature) ** 0.5 * extent, MAX_BEND)
        bends = np.array([FLAT_BEND, max(_FREE_BEND.get(self.sign, FLAT_BEND), reached)])
        self.low, self.high = np.log1p((bends / extent) ** 2 / self.unit)
        self.start = np.append(start.normal.T, np.log1p(abs(start.curvature) / self.unit))

    def unpack(self, point: np.ndarray) -> tuple[np.ndarray, float]:
        free = self.sign * self.unit * float(np.expm1(point[-1]))
        normal = point[:-1].reshape(-1, len(self.partners))
        return normal, free if self.fixed is None else self.fixed

    def __call__(self, point: np.ndarray) -> Evaluation:
        point[-1] = min(max(point[-1], self.low), self.high)
        normal, curvature = self.unpack(point)
        chart = _Chart(normal, curvature)
        sums, error, stretch = chart.sums(self.distances)
        gradient = chart.scaled(sums[:-2], chart.cosine**-2, chart.shrink)
        gradient -= chart.x * (curvature / 4 * sums[-2])
        gradient[:, self.landmarks] = 0

        by_curvature = 0.0
        if self.fixed is None:
            # Scaling the space is the same as scaling the points and shrinking the result.
            by_scale = float(np.vdot(normal, gradient)) - stretch
            by_curvature = by_scale / 2 * (1 + self.unit / abs(curvature))
            if point[-1] == (self.low if by_curvature > 0 else self.high):
                by_curvature = 0.0

        # Far out in hyperbolic space, a turn about the origin is stiffer than a radial move by
        # many orders of magnitude, and by a different amount for each point.
        if curvature > 0:
            turning = self.partners * np.maximum((chart.shrink * chart.cosine**2) ** 2, 1e-3)
        else:
            turning = sums[-1] * chart.shrink**2 + 1e-3 * self.partners
        radial, across = 1 / self.partners, 1 / turning

        def precondition(vector: np.ndarray) -> np.ndarray:
            moves = chart.scaled(vector[:-1].reshape(normal.shape), radial, across)
            return np.append(moves, vector[-1] * 30 / self.size if by_curvature else 0.0)

        return Evaluation(point, error / 2, np.append(gradient, by_curvature), precondition)
